"""Scores whether two names in a document name one thing."""

import torch
from torch import Tensor, nn

from triplemill.models.annotations import ENTITY_TYPES
from triplemill.models.coreference.inputs import GAPS, LEADING_NAMES
from triplemill.models.names import LIKENESS_FEATURES
from triplemill.models.training.layers import Dropout, TrunkProjection, embedding

WIDTH = 96


class CoreferenceNetwork(nn.Module):
    def __init__(self, trunk_width: int) -> None:
        super().__init__()
        self.projection = TrunkProjection(trunk_width, WIDTH, dropout=0.3)
        self.rank = embedding(LEADING_NAMES + 1, WIDTH)
        self.types = embedding(len(ENTITY_TYPES) ** 2, WIDTH)
        self.gap = embedding(GAPS, WIDTH)
        self.likeness = nn.Linear(LIKENESS_FEATURES, WIDTH)
        self.dropout = Dropout(0.25)
        self.pair = nn.Linear(5 * WIDTH, WIDTH)
        self.output = nn.Sequential(
            nn.GELU(), nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, 1)
        )

    def forward(self, **inputs: Tensor) -> dict[str, Tensor]:
        names = self.projection(inputs["names"]) + self.rank(inputs["ranks"])
        earlier, later = names[inputs["earlier"]], names[inputs["later"]]
        lead_in = self.projection(inputs["lead_ins"])[inputs["later"]]
        parts = torch.cat([earlier, later, earlier * later, (earlier - later).abs(), lead_in], 1)
        hidden = self.pair(self.dropout(parts)) + 3 * self.likeness(inputs["likeness"])
        hidden = hidden + self.types(inputs["types"]) + self.gap(inputs["gaps"])
        return {"same": self.output(hidden).squeeze(-1) - 3}
