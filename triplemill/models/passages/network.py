"""Pools the trunk's outputs into a vector like a sentence-embedding model's."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize

from triplemill.models.training.layers import Dropout, TrunkProjection
from triplemill.schemas.passages import MEANING_WIDTH

WIDTH = 640
POOLS = 4


class PassageNetwork(nn.Module):
    def __init__(self, trunk_width: int) -> None:
        super().__init__()
        self.projection = TrunkProjection(trunk_width, WIDTH, dropout=0.1)
        self.attention = nn.Linear(WIDTH, POOLS)
        self.dropout = Dropout(0.05)
        self.mix = nn.Linear(WIDTH, WIDTH // 2)
        self.output = nn.Linear(WIDTH + WIDTH // 2, MEANING_WIDTH)

    def forward(self, features: Tensor, members: Tensor) -> dict[str, Tensor]:
        """`members` (vectors, tokens) is 1 for the tokens that each vector is of."""
        states = gelu(self.projection(features))
        weights = self.attention(states).clamp(-10, 10).exp()
        weighted = (states.reshape(-1, POOLS, WIDTH // POOLS) * weights[..., None]).flatten(1)
        sums = (members @ weighted).reshape(-1, POOLS, WIDTH // POOLS)
        pooled = self.dropout((sums / (members @ weights)[..., None]).flatten(1))
        mixed = self.output(torch.cat([pooled, gelu(self.mix(pooled))], -1))
        return {"vectors": normalize(mixed, dim=-1)}
