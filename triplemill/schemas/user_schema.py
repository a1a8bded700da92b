"""The user's schema: which built-in relations to keep, and new ones to ask for."""

from dataclasses import dataclass, field

from triplemill.schemas.ontology import RELATIONS, Relation

DEFAULT_MODEL = "google/flan-t5-base"


@dataclass(frozen=True)
class Schema:
    kept: frozenset[str] = frozenset(RELATIONS)
    added: tuple[Relation, ...] = ()
    model: str = DEFAULT_MODEL
    subject_places: tuple[str, ...] = field(default=(), compare=False)
    """The file and line of each added relation's subject types, which only the heads can check."""

    def meaning(self) -> list[object]:
        """What extraction depends on. Comments, order and layout change nothing."""
        added = [
            (one.name, one.description, sorted(map(str, one.domain)), sorted(map(str, one.range)))
            for one in self.added
        ]
        return [sorted(RELATIONS.keys() - self.kept), sorted(added), self.model if added else ""]
