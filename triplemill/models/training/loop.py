"""The training loop. It saves as it goes and resumes where it stopped."""

import hashlib
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from triplemill.models.arrays import Inputs
from triplemill.models.eager.devices import CPU, chosen_device, moved
from triplemill.models.training.optimizer import Optimizer

Example = TypeVar("Example")
SAVE_EVERY_SECONDS = 30
WARM_UP = 0.04


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int = 8
    rate: float = 2e-3
    weight_decay: float = 0.1
    is_pretrained: bool = False
    """Then AdamW moves every weight: on matrices that large, Muon's steps cost too much."""


def tensors(inputs: Inputs) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array) for name, array in inputs.items()}


def fit(
    network: nn.Module,
    draw_epoch: Callable[[random.Random], Sequence[Example]],
    loss: Callable[[Example], Tensor],
    schedule: Schedule,
    checkpoint: Path,
    threads: int,
) -> None:
    """Trains `network` in place. Each thread takes whole documents: they are too small to split."""
    # A pretrained model is called from many places, which all stay on the CPU.
    with moved(network, CPU if schedule.is_pretrained else chosen_device()):
        _fit(network, _batches(draw_epoch, schedule), loss, schedule, checkpoint, threads)


def _fit(
    network: nn.Module,
    batches: Sequence[Sequence[Example]],
    loss: Callable[[Example], Tensor],
    schedule: Schedule,
    checkpoint: Path,
    threads: int,
) -> None:
    optimizer = Optimizer(network, schedule.weight_decay, schedule.is_pretrained)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, CPU)
        network.load_state_dict(saved["network"])
        optimizer.restore(saved["optimizer"])
        done = saved["steps"]
    weights = [weight for weight in network.parameters() if weight.requires_grad]

    def gradients(example: Example) -> tuple[float, tuple[Tensor, ...]]:
        value = loss(example)
        return value.item(), torch.autograd.grad(value, weights, materialize_grads=True)

    network.train()
    saved_at = time.monotonic()
    progress = tqdm(desc=f"Training {checkpoint.stem}", total=len(batches), initial=done)
    with progress, ThreadPoolExecutor(threads, initializer=_use_one_core) as pool:
        _use_one_core()
        for step in range(done, len(batches)):
            random.seed(step)
            losses, parts = zip(*pool.map(gradients, batches[step]), strict=True)
            for weight, (first, *others) in zip(weights, zip(*parts, strict=True), strict=True):
                weight.grad = first.clone(memory_format=torch.contiguous_format)
                for other in others:
                    weight.grad += other
            nn.utils.clip_grad_norm_(weights, 1.0)
            elapsed = (step + 0.5) / len(batches)
            rate = schedule.rate * min(elapsed / WARM_UP, (1 - elapsed) / (1 - WARM_UP))
            optimizer.step(rate, pool)
            progress.set_postfix(loss=f"{sum(losses) / len(losses):.3f}", refresh=False)
            progress.update()
            if step + 1 == len(batches) or time.monotonic() - saved_at > SAVE_EVERY_SECONDS:
                state = {"network": network.state_dict(), "optimizer": optimizer.state()}
                _save({**state, "steps": step + 1}, checkpoint)
                saved_at = time.monotonic()
    network.eval()


def checkpoint_path(output: Path, name: str, *run: object) -> Path:
    """A run resumes only from a checkpoint of the same network, data and schedule."""
    digest = hashlib.sha256(repr(run).encode()).hexdigest()[:12]
    return output / "checkpoints" / digest / f"{name}.pt"


def _batches(
    draw_epoch: Callable[[random.Random], Sequence[Example]], schedule: Schedule
) -> list[list[Example]]:
    order = random.Random(0)
    examples: list[Example] = []
    for _ in range(schedule.epochs):
        epoch = draw_epoch(order)
        examples += order.sample(epoch, len(epoch))
    return [examples[at : at + schedule.batch] for at in range(0, len(examples), schedule.batch)]


def _use_one_core() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Rare labels' gradients underflow, and denormals are slow.


def _save(state: dict[str, object], checkpoint: Path) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    draft = checkpoint.with_suffix(".partial")
    torch.save(state, draft)
    draft.replace(checkpoint)
