"""The `train` and `evaluate` commands. They import the models only when they run."""

import json
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from triplemill.schemas.errors import ModelError
from triplemill.schemas.settings import load_settings

Data = Annotated[Path, typer.Argument(help="The data folder; docs/training.md gives its layout.")]
Limit = Annotated[
    int | None, typer.Option(min=1, help="Use only this many documents of each set, for a trial.")
]


class HeadName(StrEnum):
    MENTIONS = "mentions"
    COREFERENCE = "coreference"
    RELATIONS = "relations"


def train(
    data: Data,
    output: Annotated[Path, typer.Option(help="Receives the heads.")] = Path("triplemill-heads"),
    head: Annotated[
        list[HeadName] | None, typer.Option(help="Train only this head. May be repeated.")
    ] = None,
    trunk: Annotated[str | None, typer.Option(help="Another trunk: a hub id or a folder.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Instead of each head's own.")] = None,
    limit: Limit = None,
) -> None:
    """Train the heads. Run it again to resume."""
    if not find_spec("torch"):
        raise ModelError("Training needs torch. Install triplemill with its `train` extra.")
    from triplemill.models.heads import locate_heads
    from triplemill.models.training.trainer import Trainer
    from triplemill.models.trunk.spec import TrunkSpec

    settings = load_settings()
    spec = TrunkSpec.of(trunk) if trunk else TrunkSpec()
    trainer = Trainer(data, output, spec, settings.cache, settings.threads, epochs, limit)
    trainer.run([name.value for name in head or HeadName], locate_heads(settings.heads))
    print(f"The heads are in {output}. To use them, set TRIPLEMILL_HEADS to that folder.")


def evaluate(
    data: Data,
    tuning: Annotated[
        bool, typer.Option("--tuning", help="Score the held-out training slice, not redocred_dev.")
    ] = False,
    limit: Limit = None,
) -> None:
    """Score the heads on Re-DocRED and print the figures as JSON. Run it again to resume."""
    from triplemill.models.extractor import Extractor
    from triplemill.models.heads import locate_heads
    from triplemill.models.scoring import evaluate as scoring
    from triplemill.models.trunk.cache import CachingTrunk

    settings = load_settings()
    extractor = Extractor(locate_heads(settings.heads), settings.cache, CachingTrunk)
    print(json.dumps(scoring.evaluate(extractor, data, settings.threads, tuning, limit), indent=1))
