"""Layers that several heads use. Every head takes one document a call, with no padding."""

import random
from collections.abc import Iterable
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from triplemill.models.arrays import Floats

MASK_POOL = 1 << 22


@cache
def _mask_pool(rate: float, device: torch.device) -> Tensor:
    draws = torch.rand(MASK_POOL, generator=torch.Generator().manual_seed(0))
    return ((draws >= rate) / (1 - rate)).to(device)


class Dropout(nn.Module):
    """Cuts its masks from one drawn in advance. On a CPU, fresh ones cost more than the layers."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        if values.numel() >= MASK_POOL:
            return nn.functional.dropout(values, self.rate)
        start = random.randrange(MASK_POOL - values.numel())
        mask = _mask_pool(self.rate, values.device)[start : start + values.numel()]
        return values * mask.view(values.shape)


class TrunkProjection(nn.Module):
    """Standardises the trunk's features, a few of which dwarf the rest, and narrows them."""

    mean: Tensor
    spread: Tensor

    def __init__(self, trunk_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(trunk_width))
        self.register_buffer("spread", torch.ones(trunk_width))
        self.dropout = Dropout(dropout)
        self.linear = nn.Linear(trunk_width, width)

    def measure(self, samples: Iterable[Floats]) -> None:
        features = torch.from_numpy(np.concatenate(list(samples))).float()
        self.mean.copy_(features.mean(0))
        self.spread.copy_(features.std(0).clamp(min=1e-2))

    def forward(self, features: Tensor) -> Tensor:
        projected: Tensor = self.linear(self.dropout((features.float() - self.mean) / self.spread))
        return projected


class ContextLayers(nn.Module):
    """Two BiLSTMs. Between them each token reads the tokens that `kin` (tokens, tokens) marks."""

    def __init__(self, width: int, dropout: float, has_kin: bool = True) -> None:
        super().__init__()
        self.lstms = nn.ModuleList(nn.LSTM(width, width // 2, bidirectional=True) for _ in range(2))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))
        self.kin = nn.Linear(width, width, bias=False) if has_kin else None
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, kin: Tensor | None = None) -> Tensor:
        states = self._step(0, states)
        if self.kin and kin is not None:
            states = states + self.kin(kin @ states / kin.sum(1, keepdim=True).clamp(min=1))
        normalised: Tensor = self.norms[2](self._step(1, states))
        return normalised

    def _step(self, index: int, states: Tensor) -> Tensor:
        read: Tensor = self.lstms[index](self.dropout(self.norms[index](states))[:, None])[0]
        # An LSTM's outputs are small beside a normalised input.
        return states + 2 * read.squeeze(1)


def embedding(count: int, width: int, scale: float = 0.3) -> nn.Embedding:
    table = nn.Embedding(count, width)
    nn.init.normal_(table.weight, std=scale)
    return table
