"""Brings spans from KLUE's conventions to the graph's: one thing each, and no particle."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

from triplemill.models.annotations import Mention
from triplemill.models.korean.reading import KoreanReading
from triplemill.schemas.names import tidy
from triplemill.schemas.ontology import EntityType

YEAR = re.compile(r"\d년|\d{4}")
RANGE_MARKS = ("~", "-", "\u2013", "\uff5e", "\u223c")
DISTRICT = re.compile(r"\S+[도시군구읍면동리현부주성]")
CONTAINER = re.compile(r"\S+[도시군구읍면현부주성국]|일본")
PARTICLE = re.compile("은|는|이|가|을|를|의|에|에서|에게|와|과|으로")


def tidied(reading: KoreanReading, mentions: Sequence[Mention]) -> list[Mention]:
    names = {_written(reading, each) for each in mentions}
    trimmed = (_without_particle(reading, _balanced(reading, each), names) for each in mentions)
    return [part for each in trimmed for part in _parts(reading, each)]


def is_proper(reading: KoreanReading, mention: Mention) -> bool:
    """KLUE's things include common nouns, such as "작곡가". A work in brackets is certain."""
    tags = {reading.tag(at) for at in range(mention.first, mention.stop)}
    return mention.confidence == 1 or not tags.isdisjoint(("NNP", "SL"))


def _written(reading: KoreanReading, mention: Mention) -> str:
    return tidy(reading.surface(mention.first, mention.stop))


def _balanced(reading: KoreanReading, mention: Mention) -> Mention:
    """Without a bracket that it does not close, and what follows that."""
    written = _written(reading, mention)
    if written.count("(") > written.count(")"):
        for at in reversed(range(mention.first + 1, mention.stop)):
            if reading.surface(at, at + 1) == "(":
                return mention._replace(stop=at)
    return mention


def _without_particle(reading: KoreanReading, mention: Mention, names: Container[str]) -> Mention:
    """A name can end as a particle does, as "김고은". Then a real one often follows."""
    last = mention.stop - 1
    if last == mention.first or reading.tag(mention.stop).startswith(("J", "VCP")):
        return mention
    stem, ending = mention._replace(stop=last), tidy(reading.surface(last, mention.stop))
    is_district = mention.type == EntityType.PLACE and DISTRICT.search(_written(reading, stem))
    is_name = _written(reading, stem) in names or (is_district and ending == "의")
    is_particle = reading.tag(last).startswith("J") and mention.type != EntityType.PERSON
    return stem if PARTICLE.fullmatch(ending) and (is_name or is_particle) else mention


def _parts(reading: KoreanReading, mention: Mention) -> list[Mention]:
    """KLUE-NER takes a lifetime for one date, and a whole address for one place."""
    if mention.type == EntityType.THING and not is_proper(reading, mention):
        return _occupations(reading, mention)
    if mention.type == EntityType.DATE:
        for at in range(mention.first + 1, mention.stop - 1):
            ends = [mention._replace(stop=at), mention._replace(first=at + 1)]
            has_years = all(YEAR.search(_written(reading, each)) for each in ends)
            if reading.surface(at, at + 1) in RANGE_MARKS and has_years:
                return ends
    return _districts(reading, mention) if mention.type == EntityType.PLACE else [mention]


def _occupations(reading: KoreanReading, mention: Mention) -> list[Mention]:
    """As in "가수이자 배우"."""
    parts, first = [], mention.first
    for at in range(mention.first, mention.stop + 1):
        is_link = at == mention.stop or reading.tag(at) in ("SP", "VCP", "EC")
        if is_link or tidy(reading.surface(at, at + 1)) == "겸":
            parts += [mention._replace(first=first, stop=at)] * (first < at)
            first = at + 1
    return parts


def _districts(reading: KoreanReading, mention: Mention) -> list[Mention]:
    inner = range(mention.first + 1, mention.stop)
    edges = [
        mention.first,
        *(at for at in inner if reading.starts[at] > reading.ends[at - 1]),
        mention.stop,
    ]
    words = [tidy(reading.surface(*each)) for each in pairwise(edges)]
    cuts = [
        at
        for at, (outer, place) in zip(edges[1:], pairwise(words), strict=False)
        if CONTAINER.fullmatch(outer) and DISTRICT.fullmatch(place)
    ]
    return [
        mention._replace(first=first, stop=stop)
        for first, stop in pairwise([edges[0], *cuts, edges[-1]])
    ]
