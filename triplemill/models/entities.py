"""Turns a cluster into an entity, with a name, a value and character spans."""

import re
from datetime import date

from triplemill.models.annotations import Cluster
from triplemill.models.names import parse_name
from triplemill.models.quantities import parse_quantity
from triplemill.models.reading import Reading
from triplemill.schemas.dates import date_in_prose
from triplemill.schemas.extraction import Entity
from triplemill.schemas.names import tidy
from triplemill.schemas.ontology import EntityType
from triplemill.schemas.spans import Span


def describe(identifier: str, reading: Reading, cluster: Cluster, today: date | None) -> Entity:
    def span(first: int, stop: int, shift: int = 0) -> Span:
        shift -= reading.body_start
        return Span(
            start=int(reading.starts[first]) + shift, end=reading.name_end(first, stop) + shift
        )

    in_title = [each[:2] for each in cluster.mentions if each.first < reading.title_tokens]
    in_body = [each[:2] for each in cluster.mentions if each.first >= reading.title_tokens]
    names = [
        tidy(reading.text[reading.starts[first] : reading.name_end(first, stop)])
        for first, stop in in_body + in_title
    ]
    topic = re.sub(r" \(.*\)$", "", tidy(reading.text[: reading.body_start]))
    name = cluster.name or (topic if topic in names else _fullest(names).removeprefix("the "))
    value: str | int | float | None = None
    unit = None
    if cluster.type == EntityType.DATE:
        value = date_in_prose(name, today)
    elif cluster.type == EntityType.QUANTITY:
        value, unit = parse_quantity(name) or (None, None)
    return Entity(
        id=identifier,
        name=name,
        type=cluster.label,
        value=value,
        unit=unit,
        **(cluster.location.fields() if cluster.location else {}),
        mentions=[span(*tokens) for tokens in in_body],
        pronouns=[span(at, at + 1) for at in cluster.pronouns if at >= reading.title_tokens],
        title_mentions=[span(*tokens, reading.body_start) for tokens in in_title],
    )


def _fullest(names: list[str]) -> str:
    """The first name, or the first that spells it out."""
    first = parse_name(names[0])
    for name in names:
        other = parse_name(name)
        if first.word_set < other.word_set - {"the", "s"} or first.letters in other.initials:
            return name
    return names[0]
