"""The trunk and the heads in eager fp32 torch: on a GPU, or on the CPU as a baseline."""

from collections.abc import Callable, Mapping
from importlib.util import find_spec

from triplemill.models.arrays import Floats, Ints, Network
from triplemill.models.trunk.spec import TrunkSpec
from triplemill.schemas.errors import ModelError
from triplemill.schemas.settings import load_settings


def is_chosen() -> bool:
    """The device is one for the whole process."""
    device = load_settings().device
    if device != "cpu" and not (find_spec("torch") and find_spec("transformers")):
        raise ModelError(
            f"The device {device} needs torch and transformers. "
            "Install triplemill with its `train` extra."
        )
    return device != "cpu"


def open_encoder(spec: TrunkSpec, longest: int) -> Callable[[Ints], Floats]:
    from triplemill.models.eager import encoder

    return encoder.open_encoder(spec, longest)


def open_network(weights: Mapping[str, Floats]) -> Network | None:
    from triplemill.models.eager import heads

    return heads.open_network(weights)
