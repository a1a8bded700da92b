"""Muon for the weight matrices and AdamW for the rest."""

from concurrent.futures import Executor
from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM = 0.9
SMALLEST_MATRIX = 48


def orthogonalise(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, in fp32: torch's own Muon uses bf16, which many CPUs emulate."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix


class Optimizer:
    def __init__(self, network: nn.Module, weight_decay: float, adam_only: bool) -> None:
        self._matrices = [
            weight
            for module in network.modules()
            if isinstance(module, nn.Linear | nn.LSTM) and not adam_only
            for weight in module.parameters()
            if weight.ndim == 2 and min(weight.shape) >= SMALLEST_MATRIX
        ]
        taken = set(map(id, self._matrices))
        others = [
            weight
            for weight in network.parameters()
            if weight.requires_grad and id(weight) not in taken
        ]
        self._adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.0, fused=True)
        self._momenta = [torch.zeros_like(matrix) for matrix in self._matrices]
        self._weight_decay = weight_decay

    def step(self, rate: float, pool: Executor) -> None:
        @torch.no_grad()
        def move(matrix: Tensor, momentum: Tensor) -> None:
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 1 - MOMENTUM)
            update = orthogonalise(matrix.grad.lerp(momentum, MOMENTUM))
            matrix.mul_(1 - rate * self._weight_decay)
            # The factor gives the update AdamW's size, so one rate serves both.
            matrix.sub_(update, alpha=rate * 0.2 * max(matrix.shape) ** 0.5)

        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        list(pool.map(move, self._matrices, self._momenta))

    def state(self) -> dict[str, Any]:
        return {"adam": self._adam.state_dict(), "momenta": self._momenta}

    def restore(self, state: dict[str, Any]) -> None:
        self._adam.load_state_dict(state["adam"])
        for own, saved in zip(self._momenta, state["momenta"], strict=True):
            own.copy_(saved)
