"""What the heads find in a reading. Positions count tokens, end exclusive."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from triplemill.models.arrays import Ints
from triplemill.models.places.location import Location
from triplemill.schemas.ontology import EntityType, Relation

ENTITY_TYPES = list(EntityType)


class Mention(NamedTuple):
    first: int
    stop: int
    type: EntityType
    confidence: float = 1.0
    subtype: str = ""
    """A type of the head's own, for which `type` stands in before the other heads."""

    @classmethod
    def labelled(cls, first: int, stop: int, label: str, confidence: float = 1.0) -> "Mention":
        if label in ENTITY_TYPES:
            return cls(first, stop, EntityType(label), confidence)
        return cls(first, stop, EntityType.THING, confidence, label)

    @property
    def label(self) -> str:
        return self.subtype or self.type.value

    def overlaps(self, other: "Mention") -> bool:
        return self.first < other.stop and other.first < self.stop


@dataclass(frozen=True)
class Cluster:
    """One thing, and every place where the document refers to it."""

    type: EntityType
    mentions: tuple[Mention, ...]
    pronouns: tuple[int, ...] = ()
    location: Location | None = None
    name: str = ""
    """If it is not among its mentions."""

    @cached_property
    def label(self) -> str:
        subtypes = Counter(each.subtype for each in self.mentions if each.subtype)
        return subtypes.most_common(1)[0][0] if subtypes else self.type.value

    def fits(self, types: Container[str]) -> bool:
        return self.label in types or self.type in types

    def last_named(self, first: int, stop: int) -> list[int]:
        """The first token of its last mention among these tokens, if there is one."""
        at = bisect_left(self.mentions, stop, key=lambda mention: mention.first)
        return [each.first for each in self.mentions[max(at - 1, 0) : at] if each.first >= first]

    @cached_property
    def references(self) -> Ints:
        """For each mention, then each pronoun: its first token, its stop, and 1 if a pronoun."""
        named = [(mention.first, mention.stop, 0) for mention in self.mentions]
        return np.array(named + [(at, at + 1, 1) for at in self.pronouns], np.int64)


@dataclass(frozen=True)
class Claim:
    """A relation between two clusters, given by their indexes."""

    subject: int
    relation: Relation
    object: int
    logit: float
    sentences: tuple[int, ...]
    confidence: float = 0.0
    extractor: str | None = None
    """If it is not the document's."""
    reasoning: str | None = None

    @property
    def key(self) -> tuple[int, int, str]:
        return self.subject, self.object, self.relation.name


def surest(claims: Iterable[Claim]) -> list[Claim]:
    """One claim for each fact, where several give it."""
    best: dict[tuple[int, int, str], Claim] = {}
    for claim in claims:
        if claim.key not in best or claim.confidence > best[claim.key].confidence:
            best[claim.key] = claim
    return list(best.values())
