"""The entity types and the relations, read from ontology.toml."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from importlib.resources import files


class EntityType(StrEnum):
    PERSON = "Person"
    ORGANIZATION = "Organization"
    PLACE = "Place"
    DATE = "Date"
    QUANTITY = "Quantity"
    THING = "Thing"


NAMED_TYPES = frozenset(EntityType) - {EntityType.DATE, EntityType.QUANTITY}
"""The others are known by their values."""


@dataclass(frozen=True)
class Relation:
    name: str
    property: str
    domain: frozenset[EntityType]
    range: frozenset[EntityType]
    inverse: str | None


RELATIONS = {
    name: Relation(
        name=name,
        property=table["property"],
        domain=frozenset(map(EntityType, table["domain"])),
        range=frozenset(map(EntityType, table["range"])),
        inverse=table.get("inverse"),
    )
    for name, table in tomllib.loads(
        files(__package__).joinpath("ontology.toml").read_text("utf-8")
    ).items()
}
BY_PROPERTY = {relation.property: relation for relation in RELATIONS.values()}
