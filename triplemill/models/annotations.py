"""What the heads find in a reading. Positions count tokens, end exclusive."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from triplemill.models.arrays import Ints
from triplemill.schemas.ontology import EntityType, Relation

ENTITY_TYPES = list(EntityType)


class Mention(NamedTuple):
    first: int
    stop: int
    type: EntityType
    confidence: float = 1.0


@dataclass(frozen=True)
class Cluster:
    """One thing, and every place where the document refers to it."""

    type: EntityType
    mentions: tuple[Mention, ...]
    pronouns: tuple[int, ...] = ()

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
