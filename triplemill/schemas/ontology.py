"""The entity types and the relations, read from ontology.toml."""

import re
import tomllib
from dataclasses import dataclass
from enum import StrEnum
from importlib.resources import files

from triplemill.schemas.errors import InputError


class EntityType(StrEnum):
    PERSON = "Person"
    ORGANIZATION = "Organization"
    PLACE = "Place"
    DATE = "Date"
    QUANTITY = "Quantity"
    THING = "Thing"


VALUE_TYPES = frozenset({EntityType.DATE, EntityType.QUANTITY})
"""These are known by their values. Every other type, a user's too, is known by name."""
NAMED_TYPES = frozenset(EntityType) - VALUE_TYPES
# Types and relations become labels in Cypher, where they share one namespace.
TYPE_NAME = re.compile(r"(?=.*[a-z])[A-Z][A-Za-z0-9]{1,63}")
RELATION_NAME = re.compile(r"[A-Z][A-Z0-9_]{1,63}")
RESERVED_NAMES = re.compile(
    "Document|DocumentFootprint|Entity|FormerId|GraphCorrection|Inference|InferenceTask|Job"
    "|KbPart|MatchKey|Mention|Meta|NameProfile|Rejection|SpatialLink|Task"
    "|CLAIMS|IN_DOCUMENT|IN_JOB|REFERS_TO"
)


@dataclass(frozen=True)
class Relation:
    name: str
    property: str | None = None
    domain: frozenset[str] = frozenset(NAMED_TYPES)
    range: frozenset[str] = frozenset(EntityType)
    inverse: str | None = None
    is_single: bool = False
    klue: tuple[str, ...] = ()
    klue_narrower: tuple[str, ...] = ()
    korean_only: bool = False
    description: str = ""
    """Only a user's relation has one."""


RELATIONS = {
    name: Relation(
        name=name,
        property=table.get("property"),
        domain=frozenset(map(EntityType, table["domain"])),
        range=frozenset(map(EntityType, table["range"])),
        inverse=table.get("inverse"),
        is_single=table.get("single", False),
        klue=tuple(table.get("klue", ())),
        klue_narrower=tuple(table.get("klue_narrower", ())),
        korean_only=table.get("korean_only", False),
    )
    for name, table in tomllib.loads(
        files(__package__).joinpath("ontology.toml").read_text("utf-8")
    ).items()
}
BY_PROPERTY = {one.property: one for one in RELATIONS.values() if one.property}
KLUE_LABELS = sorted({label.lstrip("^") for one in RELATIONS.values() for label in one.klue})


def relation_named(name: str) -> Relation:
    """A graph outlasts the schema that filled it, so it knows a user's relation by name alone."""
    return RELATIONS.get(name) or Relation(checked_relation(name))


def checked_relation(name: str) -> str:
    return _checked(name, RELATION_NAME, "a relation", "capitals, digits and _, as in SUPPLIES")


def checked_type(name: str) -> str:
    return _checked(name, TYPE_NAME, "a type", "A to Z, a to z and digits, as in VoiceType")


def _checked(name: str, shape: re.Pattern[str], what: str, remedy: str) -> str:
    if RESERVED_NAMES.fullmatch(name):
        raise InputError(f"{name!r} cannot name {what}: the graph uses it. Choose another name.")
    if not shape.fullmatch(name):
        raise InputError(f"{name[:80]!r} cannot name {what}. Use up to 64 of {remedy}.")
    return name
