"""Scores every span of up to LONGEST_MENTION tokens as each type, or as no mention."""

import torch
from torch import Tensor, nn

from triplemill.models.annotations import ENTITY_TYPES
from triplemill.models.mentions.inputs import LONGEST_MENTION, SHAPES
from triplemill.models.training.layers import ContextLayers, Dropout, TrunkProjection, embedding

WIDTH = 256
SPAN_WIDTH = 96


class MentionNetwork(nn.Module):
    def __init__(
        self, trunk_width: int, labels: int = len(ENTITY_TYPES), shapes: int = SHAPES
    ) -> None:
        super().__init__()
        self.projection = TrunkProjection(trunk_width, WIDTH, dropout=0.25)
        self.shape = embedding(shapes, WIDTH)
        self.context = ContextLayers(WIDTH, dropout=0.25)
        self.dropout = Dropout(0.15)
        self.span_parts = nn.Linear(WIDTH, 3 * SPAN_WIDTH)
        self.length = embedding(LONGEST_MENTION, SPAN_WIDTH)
        self.output = nn.Linear(SPAN_WIDTH, labels)
        self.inside = nn.Linear(WIDTH, labels + 1)
        nn.init.constant_(self.output.bias, -6.0)

    def forward(
        self, features: Tensor, shapes: Tensor, repeats: Tensor, span_ends: Tensor
    ) -> dict[str, Tensor]:
        """`spans` is (first token, length - 1, type), as log odds against no mention."""
        looks = self.shape(shapes) if shapes.ndim == 1 else self.shape(shapes).sum(1)
        states = self.dropout(self.context(self.projection(features) + looks, repeats))
        opening, closing, inner = self.span_parts(states).split(SPAN_WIDTH, dim=-1)
        lengths = torch.arange(1, LONGEST_MENTION + 1, dtype=torch.float32, device=features.device)[
            :, None
        ]
        inner_mean = nn.functional.embedding(span_ends, inner).cumsum(1) / lengths
        ends = opening[:, None] + nn.functional.embedding(span_ends, closing)
        spans = self.output(torch.relu(ends + inner_mean + self.length.weight))
        return {"spans": spans, "inside": self.inside(states)}
