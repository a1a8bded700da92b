"""Moves networks to the chosen device. Whatever calls them stays on the CPU."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import nn

from triplemill.schemas.errors import ModelError
from triplemill.schemas.settings import load_settings

CPU = torch.device("cpu")


def chosen_device() -> torch.device:
    name = load_settings().device
    if not name.startswith("cuda"):
        return CPU
    device = torch.device(name)
    if (device.index or 0) >= (count := torch.cuda.device_count()):
        raise ModelError(
            f"torch finds {count or 'no'} GPU{'s' * (count > 1)}, so it cannot use {name}. "
            "Check the driver and that torch is a CUDA build, or use --device cpu."
        )
    torch.backends.cudnn.allow_tf32 = False  # LSTMs would otherwise round to 10 bits.
    return device


@contextmanager
def moved(network: nn.Module, device: torch.device) -> Iterator[None]:
    """Inside, it takes and gives tensors on the CPU, and gradients flow across."""

    def enter(_: nn.Module, args: Any, named: Any) -> Any:
        return tuple(each.to(device) for each in args), {k: v.to(device) for k, v in named.items()}

    def leave(_: nn.Module, __: Any, outputs: Any) -> Any:
        return {name: value.to(CPU) for name, value in outputs.items()}

    # One without a `forward` only holds the networks that are called.
    called = [network] if "forward" in vars(type(network)) else network.children()
    with ExitStack() as hooks:
        for each in called if device != CPU else ():
            hooks.enter_context(each.register_forward_pre_hook(enter, with_kwargs=True))
            hooks.enter_context(each.register_forward_hook(leave))
        network.to(device)
        yield
    network.to(CPU)
