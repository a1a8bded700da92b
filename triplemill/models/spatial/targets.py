"""What the spatial networks learn from."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from triplemill.models.arrays import Inputs, Ints
from triplemill.models.datasets.isospace import SpatialText
from triplemill.models.reading import Reading
from triplemill.models.spatial.annotations import (
    ANCHORS,
    ELEMENT_TYPES,
    FILLED_ROLES,
    KIND_SLICES,
    KINDS,
    ROLES,
    Element,
)
from triplemill.models.spatial.inputs import OFFSETS, element_inputs, link_inputs
from triplemill.models.spatial.network import SpatialNetwork
from triplemill.models.spatial.predict import windows
from triplemill.models.training.loop import tensors
from triplemill.schemas.batches import batches
from triplemill.schemas.spatial import ElementType, Role

PACK_TOKENS = 300
TYPICAL_ELEMENTS = 50
ROLE_WEIGHT = 0.5
SMOOTHING = 0.02
UNKNOWN = -100


@dataclass(frozen=True)
class Example:
    labelled: SpatialText
    reading: Reading
    looks: Ints
    elements: Sequence[Element]
    """The labelled ones, in tokens."""


class Stretch(NamedTuple):
    example: Example
    first: int
    stop: int


def draw_packs(examples: Sequence[Example], order: random.Random) -> list[list[Stretch]]:
    stretches = [
        Stretch(one, *window)
        for one in examples
        for window in windows(one.reading, PACK_TOKENS, order.randrange(PACK_TOKENS // 2))
    ]
    order.shuffle(stretches)
    return list(batches(stretches, PACK_TOKENS, PACK_TOKENS, lambda one: one.stop - one.first))


class Pack:
    """Stretches laid end to end, with their labels."""

    def __init__(self, stretches: Sequence[Stretch]) -> None:
        parts = [element_inputs(one.reading, one.looks, a, b) for one, a, b in stretches]
        self.inputs: Inputs = {
            name: np.concatenate([each[name] for each in parts]) for name in parts[0]
        }
        self.elements: list[Element] = []
        self._indexes: list[tuple[SpatialText, dict[int, int]]] = []
        sentences: list[int] = []
        for example, first, stop in stretches:
            index, shift = {}, len(sentences) - first
            for at, (start, end, kind) in enumerate(example.elements):
                if first <= start < stop:
                    index[at] = len(self.elements)
                    self.elements.append(Element(start + shift, min(end, stop) + shift, kind))
            self._indexes.append((example.labelled, index))
            own = example.reading.sentence_of[first:stop]
            sentences += (own - own[0] + (sentences[-1] + 2 if sentences else 0)).tolist()
        self.sentence_of = np.array(sentences)

    def token_targets(self) -> tuple[Tensor, Tensor]:
        tags = np.zeros(len(self.sentence_of), np.int64)
        roles = np.zeros((len(tags), len(ROLES)), np.float32)
        for first, stop, kind in self.elements:
            tags[first:stop] = 2 + 2 * ELEMENT_TYPES.index(kind)
            tags[first] -= 1
        for labelled, index in self._indexes:
            for role, at in (pair for one in labelled.scene.links for pair in one.roles.items()):
                if at in index:
                    roles[slice(*self.elements[index[at]][:2]), ROLES.index(role)] = 1
        return torch.from_numpy(tags), torch.from_numpy(roles)

    def link_targets(self) -> dict[str, Tensor]:
        """Over all pairs of elements, in the shapes of the network's outputs otherwise."""
        count = len(self.elements)
        roles = np.zeros((count, count), np.int64)
        bare = np.zeros((count, count, len(KINDS)), np.float32)
        anchored = np.zeros((count, len(KINDS)), np.float32)
        anchor_types = {kind for _, kind in ANCHORS.values()}
        for labelled, index in self._indexes:
            for at in index.values():
                kind = self.elements[at].type
                is_told = kind == ElementType.NONMOTION_EVENT and labelled.is_model_labelled
                roles[at] = 0 if is_told or kind in anchor_types else UNKNOWN
            for link in labelled.scene.links:
                own = {role: index[at] for role, at in link.roles.items() if at in index}
                column = KINDS.index((link.type, link.relation))
                if link.anchor in index:
                    anchored[index[link.anchor], column] = 1
                    for role in own.keys() & FILLED_ROLES:
                        roles[index[link.anchor], own[role]] = 1 + FILLED_ROLES.index(role)
                elif link.anchor is None and own.keys() == {Role.TRAJECTOR, Role.LANDMARK}:
                    bare[own[Role.TRAJECTOR], own[Role.LANDMARK], column] = 1
            for event, who in labelled.scene.participants.items():
                if event in index and who in index:
                    roles[index[event], index[who]] = 1 + len(FILLED_ROLES)
        rows = np.arange(count)[:, None]
        band = rows, (rows + OFFSETS).clip(0, count - 1)
        return tensors({"roles": roles[band], "bare": bare[band], "anchored": anchored})


def pack_loss(network: SpatialNetwork, is_joint: bool, stretches: Sequence[Stretch]) -> Tensor:
    pack = Pack(stretches)
    tagged = network.elements(**tensors(pack.inputs))
    tags, roles = pack.token_targets()
    loss = cross_entropy(tagged["tags"], tags, reduction="sum", label_smoothing=SMOOTHING)
    if is_joint:
        loss += ROLE_WEIGHT * binary_cross_entropy_with_logits(
            tagged["roles"], roles, reduction="sum"
        )
    if is_joint and len(pack.elements) > 1:
        inputs = tensors(link_inputs(pack.elements, pack.sentence_of))
        scores, wanted = network.links(tagged["states"], **inputs), pack.link_targets()
        paired = inputs["paired"] > 0
        loss += cross_entropy(scores["roles"][paired], wanted["roles"][paired], reduction="sum")
        loss += _kind_loss(scores["bare"][paired], wanted["bare"][paired])
        loss += _kind_loss(scores["anchored"], wanted["anchored"])
    return loss / TYPICAL_ELEMENTS


def _kind_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    """For each type of link, a choice among its relations and none."""
    odds = logits.clamp(-30, 30).exp()
    loss = logits.new_zeros(())
    for own in KIND_SLICES.values():
        right = (odds[:, own] * wanted[:, own]).sum(1) + (1 - wanted[:, own].amax(1))
        loss = loss + (odds[:, own].sum(1).log1p() - right.log()).sum()
    return loss
