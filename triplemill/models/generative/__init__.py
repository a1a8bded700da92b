"""Relations written out by a fine-tuned seq2seq model, after Heo et al. It needs transformers."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from triplemill.schemas.errors import ModelError

if TYPE_CHECKING:
    from triplemill.models.generative.second_opinion import SecondOpinion


def require_transformers() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise ModelError(
            "A fine-tuned generative model needs torch and transformers. "
            "Install triplemill with its `train` extra."
        )


def load_second_opinion(folder: Path, cache: Path) -> "SecondOpinion":
    require_transformers()
    from triplemill.models.generative.second_opinion import SecondOpinion

    return SecondOpinion(folder, cache)
