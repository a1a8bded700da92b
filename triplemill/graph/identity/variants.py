"""The forms that one name takes."""

import tomllib
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple
from unicodedata import normalize

import regex

from triplemill.schemas.names import (
    MINOR_WORDS,
    initials,
    plain,
    without_korean_form,
    without_legal_form,
    without_possessive,
)
from triplemill.schemas.ontology import EntityType


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Not "Mrs", "Lady" or "King": "Mrs John Smith" is not John Smith, nor "King George" any George.
HONORIFICS = _words("dr mr ms prof professor sir dame rev president senator sen gen capt col")
GENERATIONS = _words("jr sr i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii")
GENERIC_WORDS = _words(
    "airlines airways bank club college electronics entertainment fc films foundation group "
    "holdings industries institute international motor motors partners party pharmaceuticals "
    "pictures records school studios systems technologies university"
)
FORMS: dict[str, dict[str, str]] = tomllib.loads(
    files(__package__).joinpath("forms.toml").read_text("utf-8")
)
NICKNAMES = FORMS["nicknames"]
SHORT_ACRONYM = 3
# A Korean full name is written as one word. A lone surname is one syllable, or "김모": "a Mr Kim".
BARE_NAME = regex.compile(r"\p{Latin}+|\p{Hangul}모?")
# Korean is written with and without the spaces inside a name.
HANGUL_SPACE = regex.compile(r"(?<=\p{Hangul})\s+(?=\p{Hangul})")


class PersonName(NamedTuple):
    given: tuple[str, ...]
    family: str
    generation: str


@lru_cache(maxsize=50_000)
def core_name(name: str, kind: str) -> str:
    """What is left of a name without the differences that never tell two things apart."""
    name = (
        HANGUL_SPACE.sub("", without_korean_form(normalize("NFKC", name)))
        if kind != EntityType.PERSON
        else name
    )
    words = plain(name if kind == EntityType.ORGANIZATION else without_possessive(name)).split()
    if kind == EntityType.PERSON:
        while len(words) > 1 and words[0] in HONORIFICS:
            del words[0]
        return " ".join(words)
    core = " ".join(words)
    if kind != EntityType.PLACE:
        core = without_legal_form(core)
    # "WHO" is not "The Who".
    is_word = any(
        word.istitle() and plain(word) == core for word in name.split() if "." not in word
    )
    core = core.upper() if len(core) <= SHORT_ACRONYM and not is_word else core
    return FORMS["abbreviations"].get(core, core)


def is_bare(core: str) -> bool:
    """Whether a person's name is only a part of one."""
    return bool(BARE_NAME.fullmatch(core))


@lru_cache(maxsize=50_000)
def parse_person(core: str) -> PersonName:
    words = core.split()
    generation = words.pop() if len(words) > 1 and words[-1] in GENERATIONS else ""
    return PersonName(tuple(words[:-1]), words[-1], generation)


def person_distance(one: str, other: str) -> int | None:
    """How much context it takes to call two names one person's. None if no amount will do."""
    first, second = parse_person(one), parse_person(other)
    if first.family != second.family or len({first.generation, second.generation} - {""}) > 1:
        return None
    if not all(map(_given_names_agree, first.given, second.given)):
        return None
    if one == other:
        return 1
    if not (first.given and second.given) or first.generation != second.generation:
        return 3
    return 1 if first.given[0] == second.given[0] else 2


def _given_names_agree(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    # "Dan" may be "Daniel", but "Paul" is not "Paula".
    is_clipped = len(short) == 1 or len(long) - len(short) > 2
    same_nickname = NICKNAMES.get(one, one) == NICKNAMES.get(other, other)
    return same_nickname or (is_clipped and long.startswith(short))


def short_form(core: str) -> str:
    """ "harvard university" gives "harvard"."""
    words = core.lower().split()
    while len(words) > 1 and words[-1] in GENERIC_WORDS:
        words.pop()
    return " ".join(words)


def is_acronym_of(short: str, long: str) -> bool:
    if " " not in long or (len(short) <= SHORT_ACRONYM and not short.isupper()):
        return False
    return short.lower() in (initials(long), "".join(word[0] for word in long.split()))


def abbreviates(short: str, long: str) -> bool:
    """By its initials or its first words. "Bank" does not stand for "Bank of Korea"."""
    opening = f"{short.lower()} "
    is_opening = long.startswith(opening) and long[len(opening) :].split()[0] not in MINOR_WORDS
    return is_acronym_of(short, long) or (is_opening and short not in GENERIC_WORDS)
