"""What the heads find in a reading. Positions count tokens, end exclusive."""

from dataclasses import dataclass
from typing import NamedTuple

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

    @property
    def references(self) -> list[int]:
        """The first token of each mention and pronoun."""
        return [*(mention.first for mention in self.mentions), *self.pronouns]


@dataclass(frozen=True)
class Claim:
    """A relation between two clusters, given by their indexes."""

    subject: int
    relation: Relation
    object: int
    logit: float
    sentences: tuple[int, ...]
