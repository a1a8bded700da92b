"""What KLUE's labels mean in the ontology."""

from functools import cache
from itertools import product
from typing import NamedTuple

from triplemill.schemas.ontology import KLUE_LABELS, RELATIONS, EntityType, Relation

# KLUE takes a country or a city for an organization.
SUBJECTS = {
    "per": {EntityType.PERSON},
    "org": {EntityType.ORGANIZATION, EntityType.PLACE},
}


class Meaning(NamedTuple):
    relation: Relation
    is_reversed: bool
    is_narrower: bool

    def ends(self, subject: int, obj: int) -> tuple[int, int]:
        return (obj, subject) if self.is_reversed else (subject, obj)


@cache
def meanings(label: str, subject: EntityType, obj: EntityType) -> tuple[Meaning, ...]:
    """Those whose domain and range allow these types."""
    if subject not in SUBJECTS[label[:3]]:
        return ()
    return tuple(
        Meaning(relation, is_reversed, is_narrower)
        for relation, is_reversed, is_narrower in product(
            RELATIONS.values(), (False, True), (False, True)
        )
        if "^" * is_reversed + label in (relation.klue_narrower if is_narrower else relation.klue)
        and (obj if is_reversed else subject) in relation.domain
        and (subject if is_reversed else obj) in relation.range
    )


@cache
def may_relate(subject: EntityType, obj: EntityType) -> bool:
    return any(meanings(label, subject, obj) for label in KLUE_LABELS)
