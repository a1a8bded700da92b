"""The names of places in a text, and which of them say where another lies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from unicodedata import normalize

from triplemill.models.places.gazetteer import Gazetteer, Namesake
from triplemill.models.places.location import HANGUL, Level, Location, name_key
from triplemill.schemas.names import NATIONALITIES, without_possessive

BEFORE_WIDER = re.compile(r"\s*(?:,|\(|,?\s+in)\s*(?:the\s+)?(?:(?:state|province) of\s+)?")
BEFORE_NARROWER = re.compile(r"의?\s+")
LIST_END = re.compile(r",?\s+(?:and|or|&)\s+(?:the\s+)?")
ARTICLE = re.compile(r"\bthe\s+$", re.I)
RANKED = {
    Level.PROVINCE: re.compile(
        r"(?:us )?(?:state|province) of (.+)|(.+) (?:state|province|prefecture)|(..+)[주성현]"
    ),
    Level.TOWN: re.compile(
        r"(?:city|town) of (.+)|(.+) city|(..+?)(?:특별자치시|특별시|광역시|[시군읍])"
    ),
}
RANKED_BESIDE = {
    Level.PROVINCE: (
        re.compile(r"\b(?:upstate|(?:state|province) of)\s+$", re.I),
        re.compile(r"\s+(?:state|province|governor)\b", re.I),
    ),
    Level.TOWN: (
        re.compile(r"\b(?:city|town|village) of\s+$", re.I),
        re.compile(r"\s+city\b", re.I),
    ),
}
BEFORE_NOUN = re.compile(r"-|\s+(?!(?:in|at|to|and|by|on|from|near|is|was|River|Ocean|Valley)\b)\w")
PEOPLES = ("roman", "norman", "ottoman", "saxon", "hindu", "arab", "tamil", "bengali", "persian")
"""Towns have these names too."""
MOST_WIDER = 3


@dataclass(eq=False)
class Toponym:
    start: int
    end: int
    key: str
    namesakes: Sequence[Namesake]
    wider: list["Toponym"] = field(default_factory=list)
    """Those that its address goes on with, as "Texas" after "Paris"."""
    narrower: "Toponym | None" = None
    is_listed: bool = False
    """Then `wider` may only be the rest of a list."""


def find_toponyms(
    gazetteer: Gazetteer, text: str, spans: Sequence[tuple[int, int]]
) -> list[list[Toponym]]:
    """For each span, in the order of the text: its place, then any others that it names."""
    found = [_parts(gazetteer, text, *span) for span in spans]
    every = sorted((one for own in found for one in own), key=lambda one: one.start)
    neighbours = [(a, b, normalize("NFC", text[a.end : b.start][:40])) for a, b in pairwise(every)]
    for first, second, between in reversed(neighbours):
        if LIST_END.fullmatch(between):
            first.is_listed = True
        elif BEFORE_WIDER.fullmatch(between) and not HANGUL.search(first.key):
            _put_within(first, second)
            first.is_listed = second.is_listed
    for first, second, between in neighbours:
        if HANGUL.search(second.key) and BEFORE_NARROWER.fullmatch(between):
            _put_within(second, first)
    return found


def _put_within(narrow: Toponym, wide: Toponym) -> None:
    narrow.wider, wide.narrower = [wide, *wide.wider][:MOST_WIDER], narrow


def _parts(gazetteer: Gazetteer, text: str, start: int, end: int) -> list[Toponym]:
    whole = _toponym(gazetteer, text, start, end)
    if whole.namesakes:
        return [whole]
    is_korean = HANGUL.search(whole.key)
    pieces = re.finditer(r"\S+" if is_korean else r"[^,\s][^,]*", text[start:end])
    parts = [_toponym(gazetteer, text, start + one.start(), start + one.end()) for one in pieces]
    if len(parts) < 2:
        return [whole]
    # In "서울 광장" the last word is no place, and in "미국 조지아" it is.
    return parts[::-1] if is_korean else parts


def _toponym(gazetteer: Gazetteer, text: str, start: int, end: int) -> Toponym:
    written = without_possessive(text[start:end])
    key = name_key(written)
    is_name = not (written.islower() or key in NATIONALITIES or key in PEOPLES)
    namesakes = gazetteer.named(key) if is_name else []
    for level, pattern in RANKED.items():
        if not namesakes and (ranked := pattern.fullmatch(key)):
            bare = gazetteer.named(ranked[ranked.lastindex or 0])
            namesakes = [one for one in bare if one.location.level == level]
    before, after = text[max(start - 20, 0) : start], text[end : end + 20]
    for level, (opening, closing) in RANKED_BESIDE.items():
        if opening.search(before) or closing.match(after):
            namesakes = [one for one in namesakes if one.location.level == level] or namesakes
    if (ARTICLE.search(before) or ARTICLE.match(written[:4])) and not BEFORE_NOUN.match(after):
        namesakes = [one for one in namesakes if _takes_article(one.location)]
    return Toponym(start, end, key, namesakes)


def _takes_article(place: Location) -> bool:
    """Otherwise it is a river, a ship or a hotel, as "the Ohio"."""
    return place.level >= Level.COUNTRY or place.name.startswith(("The ", "District ", "City "))
