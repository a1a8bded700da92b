"""Finds the mentions of a Korean document."""

import re
from collections.abc import Iterator, Sequence

from triplemill.models.annotations import ENTITY_TYPES, Mention
from triplemill.models.arrays import Network
from triplemill.models.korean.reading import KoreanReading
from triplemill.models.korean.spans import tidied
from triplemill.models.mentions.inputs import LONGEST_MENTION
from triplemill.models.mentions.predict import find_mentions
from triplemill.schemas.ontology import NAMED_TYPES, EntityType

TIME = "Time"
LABELS: list[str] = [*ENTITY_TYPES, TIME]
KLUE_TYPES: dict[str, str] = {
    "PS": EntityType.PERSON,
    "OG": EntityType.ORGANIZATION,
    "LC": EntityType.PLACE,
    "DT": EntityType.DATE,
    "QT": EntityType.QUANTITY,
    "TI": TIME,
}
WORK = re.compile(r"(?<=[《〈「『≪])[^《〈「『≪》〉」』≫]{1,60}(?=[》〉」』≫])")


def find_korean_mentions(network: Network, reading: KoreanReading) -> list[Mention]:
    found = [
        each._replace(type=EntityType.DATE, subtype="") if each.subtype == TIME else each
        for each in find_mentions(network, reading, LABELS)
    ]
    found = _overridden(found, list(_titles(reading, found)))
    return _overridden(tidied(reading, found), list(_works(reading)))


def _overridden(found: Sequence[Mention], surer: Sequence[Mention]) -> list[Mention]:
    taken = {at for each in surer for at in range(each.first, each.stop)}
    return sorted([*surer, *(one for one in found if taken.isdisjoint(range(one.first, one.stop)))])


def _titles(reading: KoreanReading, found: Sequence[Mention]) -> Iterator[Mention]:
    """The title shows where its name ends, wherever the head found only a part of it."""
    words = re.sub(r"\(.*\)", "", reading.text[: reading.body_start]).split()
    holder = {at: each for each in found for at in range(each.first, each.stop)}
    pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, words))
    for title in re.finditer(pattern, reading.text) if len(words) > 1 else ():
        first, stop = reading.tokens_in(*(at - reading.body_start for at in title.span()))
        parts = sorted({holder[at] for at in range(first, stop) if at in holder})
        is_within = parts and first <= parts[0].first and parts[-1].stop <= stop
        is_whole = 0 < stop - first <= LONGEST_MENTION and reading.ends[stop - 1] == title.end()
        if is_within and is_whole and not first < reading.title_tokens < stop:
            part = parts[-1]
            # "한응인 묘역" is his tomb, and "1990년 월드컵" is no date.
            common = sum(reading.tag(at) != "NNP" for at in range(part.stop, stop))
            is_another = part.type not in NAMED_TYPES or common > (part.type != EntityType.PERSON)
            if part[:2] != (first, stop):
                yield Mention(
                    first, stop, EntityType.THING if is_another else part.type, part.confidence
                )


def _works(reading: KoreanReading) -> Iterator[Mention]:
    """Korean has brackets that hold only the titles of works."""
    for title in WORK.finditer(reading.text):
        first, stop = reading.tokens_in(*(at - reading.body_start for at in title.span()))
        if 0 < stop - first <= LONGEST_MENTION and not first < reading.title_tokens < stop:
            yield Mention(first, stop, EntityType.THING)
