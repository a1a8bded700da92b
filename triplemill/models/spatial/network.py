"""Tags elements jointly with their roles, then links them from the same states."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding as rows

from triplemill.models.spatial.annotations import ELEMENT_TYPES, FILLED_ROLES, KINDS, ROLES
from triplemill.models.spatial.inputs import LOOKS, PLACINGS
from triplemill.models.training.layers import ContextLayers, Dropout, TrunkProjection, embedding

WIDTH = 256
PAIR_WIDTH = 96
ELEMENT_WIDTH = 192
TAGS = 1 + 2 * len(ELEMENT_TYPES)
PAIR_ROLES = 1 + len(FILLED_ROLES) + 1
"""None, each filled role, and an event's participant."""


class ElementNetwork(nn.Module):
    to_english: Tensor

    def __init__(self, trunk_width: int) -> None:
        super().__init__()
        self.register_buffer("to_english", torch.zeros(trunk_width))
        self.projection = TrunkProjection(trunk_width, WIDTH, dropout=0.4)
        self.shape = embedding(LOOKS, WIDTH)
        self.context = ContextLayers(WIDTH, dropout=0.3, has_kin=False)
        self.dropout = Dropout(0.15)
        self.tags = nn.Linear(WIDTH, TAGS)
        self.roles = nn.Linear(WIDTH, len(ROLES))
        nn.init.constant_(self.roles.bias, -4.0)

    def forward(self, features: Tensor, looks: Tensor, korean: Tensor) -> dict[str, Tensor]:
        """`tags` is (token, O then B and I of each type)."""
        projected = self.projection(features.float() + korean * self.to_english)
        states = self.context(projected + self.shape(looks).sum(1))
        dropped = self.dropout(states)
        return {"tags": self.tags(dropped), "roles": self.roles(dropped), "states": states}


class LinkNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.dropout = Dropout(0.15)
        self.gap = nn.Linear(WIDTH, PAIR_WIDTH)
        self.element = nn.Linear(WIDTH + 2 * PAIR_WIDTH, ELEMENT_WIDTH)
        self.kind = embedding(len(ELEMENT_TYPES), ELEMENT_WIDTH)
        self.context = ContextLayers(ELEMENT_WIDTH, dropout=0.2, has_kin=False)
        self.ends = nn.Linear(ELEMENT_WIDTH, 4 * PAIR_WIDTH)
        self.placing = embedding(PLACINGS, PAIR_WIDTH)
        self.pair = nn.Linear(PAIR_WIDTH, 2 * PAIR_WIDTH)
        self.rivals = nn.Linear(2 * PAIR_WIDTH, 2 * PAIR_WIDTH)
        self.roles = nn.Linear(PAIR_WIDTH, PAIR_ROLES)
        self.bare = nn.Linear(PAIR_WIDTH, len(KINDS))
        self.anchored = nn.Linear(ELEMENT_WIDTH + PAIR_WIDTH, len(KINDS))
        nn.init.constant_(self.bare.bias, -6.0)

    def forward(
        self,
        states: Tensor,
        types: Tensor,
        edges: Tensor,
        others: Tensor,
        between: Tensor,
        mirrors: Tensor,
        placings: Tensor,
        paired: Tensor,
    ) -> dict[str, Tensor]:
        """Kinds of link are log odds against none: `anchored` on an element, `bare` on a pair of
        trajector and landmark that has no trigger. `roles` is the second's part beside the first.
        """
        states = self.dropout(states)
        sums, gaps = _running_sum(states), _running_sum(torch.relu(self.gap(states)))
        parts = [_mean(each, *edges[at : at + 2]) for at, each in enumerate((gaps, sums, gaps))]
        elements = self.context(self.element(torch.cat(parts, -1)) + self.kind(types))
        first, second, left, right = self.ends(self.dropout(elements)).split(PAIR_WIDTH, -1)
        pairs = first[:, None] + rows(others, second) + left[:, None] * rows(others, right)
        pairs = pairs + _mean(gaps, between[0], between[1]) + self.placing(placings).sum(2)
        pairs = torch.relu(pairs) * paired[..., None]
        # A pair is judged again beside its mirror, and the best that either end has elsewhere.
        mirrored = rows(mirrors, pairs.flatten(0, 1)) * paired[..., None]
        best = self.rivals(torch.cat([pairs.amax(1), mirrored.amax(1)], -1)).split(PAIR_WIDTH, -1)
        forth, back = self.pair(self.dropout(pairs)).split(PAIR_WIDTH, -1)
        again = forth + rows(mirrors, back.flatten(0, 1)) + best[0][:, None] + rows(others, best[1])
        pairs = self.dropout(pairs + torch.relu(again)) * paired[..., None]
        return {
            "roles": self.roles(pairs),
            "bare": self.bare(pairs),
            "anchored": self.anchored(torch.cat([self.dropout(elements), pairs.amax(1)], -1)),
        }


class SpatialNetwork(nn.Module):
    def __init__(self, trunk_width: int) -> None:
        super().__init__()
        self.elements = ElementNetwork(trunk_width)
        self.links = LinkNetwork()


def _running_sum(states: Tensor) -> Tensor:
    return torch.cat([states[:1] * 0, states.cumsum(0)])


def _mean(sums: Tensor, firsts: Tensor, stops: Tensor) -> Tensor:
    return (rows(stops, sums) - rows(firsts, sums)) / (stops - firsts).clamp(min=1)[..., None]
