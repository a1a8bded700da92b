"""Elements and links as the head and its labels have them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from triplemill.schemas.spatial import ElementType, LinkType, Role

# Heads are trained on these positions.
ELEMENT_TYPES = list(ElementType)
ROLES = list(Role)
FILLED_ROLES = (Role.TRAJECTOR, Role.LANDMARK, Role.MOVER, Role.SOURCE, Role.GOAL, Role.PATH)
COMPASS = "NORTH SOUTH EAST WEST NORTHEAST NORTHWEST SOUTHEAST SOUTHWEST"
ORIENTATIONS = "ABOVE BELOW ACROSS NEXT_TO ALONG AROUND BETWEEN FRONT BEHIND LEFT RIGHT TOWARD"
RELATIONS = {
    LinkType.QSLINK: ["IN", "OUT", "DC", "EC", "PO", "TPP", "NTPP", "EQ"],
    LinkType.OLINK: ["OTHER", *ORIENTATIONS.split(), *COMPASS.split()],
    LinkType.MOVELINK: [""],
    LinkType.MEASURELINK: ["GENERAL_DIMENSION", "DISTANCE", "LENGTH", "WIDTH", "HEIGHT"],
}
"""The first of each stands for any that is not listed."""
KINDS = [(kind, relation) for kind, own in RELATIONS.items() for relation in own]
KIND_SLICES = {
    kind: slice(KINDS.index((kind, own[0])), KINDS.index((kind, own[-1])) + 1)
    for kind, own in RELATIONS.items()
}
ANCHORS = {
    LinkType.QSLINK: (Role.TRIGGER, ElementType.SPATIAL_SIGNAL),
    LinkType.OLINK: (Role.TRIGGER, ElementType.SPATIAL_SIGNAL),
    LinkType.MOVELINK: (Role.TRIGGER, ElementType.MOTION),
    LinkType.MEASURELINK: (Role.VALUE, ElementType.MEASURE),
}
"""The element from which a link's other roles are looked for."""
LEAST_ROLES = 2


class Element(NamedTuple):
    """Positions count tokens, or in labels the code points of the text."""

    first: int
    stop: int
    type: ElementType


@dataclass(frozen=True)
class Link:
    type: LinkType
    relation: str
    roles: Mapping[Role, int]
    """Indexes of elements."""
    confidence: float = 1.0

    @property
    def anchor(self) -> int | None:
        return self.roles.get(ANCHORS[self.type][0])


@dataclass(frozen=True)
class Scene:
    elements: Sequence[Element]
    links: Sequence[Link] = ()
    participants: Mapping[int, int] = field(default_factory=dict)
    """For an event, the element that it is about."""


def each_filling(roles: Mapping[Role, Sequence[int]]) -> Iterator[dict[Role, int]]:
    """A role has one element, so two movers make two links. A lone element makes none."""
    filled = {role: fillers for role, fillers in roles.items() if fillers}
    for fillers in product(*filled.values()):
        filling = dict(zip(filled, fillers, strict=True))
        if filling.get(Role.LANDMARK) == filling.get(Role.TRAJECTOR, -1):
            del filling[Role.LANDMARK]  # ISO-Space measures a thing's size against itself.
        if len(filling) >= LEAST_ROLES:
            yield filling
