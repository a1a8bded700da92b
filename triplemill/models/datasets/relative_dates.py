"""Rewrites labelled dates as news writes them. DocRED has hardly a "yesterday"."""

import random
import re

from triplemill.models.datasets.labelled import GoldMention, LabelledDocument
from triplemill.schemas.ontology import EntityType

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
PREPOSITION = re.compile(r"(?<![^ ])(?:[Ii]n|[Oo]n) $")
SHARE = 0.8


def with_relative_dates(document: LabelledDocument) -> LabelledDocument:
    """A copy in which "in 1990" or "on 5 May 1990" may have become "last year". It has no facts."""
    draw = random.Random(document.text)
    mentions = sorted((each, index) for index, one in enumerate(document.entities) for each in one)
    entities: list[list[GoldMention]] = [[] for _ in document.entities]
    text, copied = "", 0
    for (start, end, kind), index in mentions:
        before, name = document.text[copied:start], document.text[start:end]
        if start < copied:  # Nested in the mention before it.
            continue
        preposition = PREPOSITION.search(before)
        if kind == EntityType.DATE and preposition and draw.random() < SHARE:
            name = _phrase(draw)
            written = f"on {name}" if name in WEEKDAYS else name
            if preposition.group().istitle():
                written = written[0].upper() + written[1:]
            text += before[: preposition.start()] + written
        else:
            text += before + name
        entities[index].append(GoldMention(len(text) - len(name), len(text), kind))
        copied = end
    kept = [entity for entity in entities if entity]
    return LabelledDocument(document.title, text + document.text[copied:], [], kept)


def _phrase(draw: random.Random) -> str:
    weekday, unit = draw.choice(WEEKDAYS), draw.choice(["year", "month", "week"])
    count = draw.choice(["two", "three", "five", "ten", str(draw.randint(2, 40))])
    return draw.choice(
        [
            weekday,
            f"last {weekday}",
            f"{draw.choice(['last', 'last', 'this', 'next'])} {draw.choice([unit, unit, weekday])}",
            draw.choice(["yesterday", "yesterday", "today", "tomorrow"]),
            f"{count} {draw.choice([unit, 'day'])}s ago",
        ]
    )
