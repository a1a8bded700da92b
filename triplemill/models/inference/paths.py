"""A path: head and bridge in one document, bridge and tail in another."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from triplemill.models.arrays import Floats
from triplemill.models.passages.index import Passage


@dataclass(frozen=True)
class Named:
    """A thing as one document has it."""

    name: str
    names: set[str]
    """Plain ones."""
    type: str
    count: int
    start: int
    is_title: bool
    vector: Floats | None
    """Its mention vector, if the head that training had made it."""
    claims: Mapping[tuple[str, str, bool], float]
    """By the other end's id, the property, and whether this is the subject."""
    id: str


class Leg(NamedTuple):
    document: str
    end: Named
    bridge: Named


class Bridging(NamedTuple):
    passage: Passage
    heads: int
    tails: int
    """How often it names each end."""


@dataclass(frozen=True)
class Path:
    first: Leg
    second: Leg
    bridging: Bridging | None = None

    @property
    def ends(self) -> tuple[str, ...]:
        """They tell it from the other paths of a bag."""
        return tuple(one.id for leg in (self.first, self.second) for one in leg[1:])

    @property
    def importance(self) -> int:
        """The paper's s(e)."""
        heads, tails = self.bridging[1:] if self.bridging else (0, 0)
        return (self.first.bridge.count + heads) * (self.second.bridge.count + tails)
