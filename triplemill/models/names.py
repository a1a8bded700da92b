"""How alike two names are spelled, as features for the heads."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from operator import eq

from triplemill.schemas.names import fold

LIKENESS_FEATURES = 14


@dataclass(frozen=True)
class Name:
    letters: str
    words: tuple[str, ...]
    word_set: frozenset[str]
    numbers: frozenset[str]
    trigrams: frozenset[str]
    initials: frozenset[str]


@lru_cache(maxsize=50_000)
def parse_name(text: str) -> Name:
    words = tuple(re.findall(r"\w+", fold(text))) or (text,)
    letters = "".join(words)
    capitals = fold("".join(word[0] for word in re.findall(r"\w+", text) if word[0].isupper()))
    every_initial = "".join(word[0] for word in words)
    return Name(
        letters=letters,
        words=words,
        word_set=frozenset(words),
        numbers=frozenset(re.findall(r"\d+", text)),
        trigrams=frozenset(f"^{letters}$"[at : at + 3] for at in range(len(letters))),
        initials=frozenset(each for each in (capitals, every_initial) if len(each) > 1),
    )


def likeness(one: Name, other: Name) -> tuple[float, ...]:
    shared = len(one.word_set & other.word_set)
    prefix = sum(takewhile(bool, map(eq, one.letters, other.letters)))
    return (
        one.letters == other.letters,
        shared == len(one.word_set),
        shared == len(other.word_set),
        shared / (len(one.word_set) + len(other.word_set) - shared),
        one.words[0] == other.words[0],
        one.words[-1] == other.words[-1],
        one.letters in other.initials,
        other.letters in one.initials,
        2 * len(one.trigrams & other.trigrams) / (len(one.trigrams) + len(other.trigrams)),
        prefix / min(len(one.letters), len(other.letters)),
        prefix / max(len(one.letters), len(other.letters)),
        len(one.words) == 1,
        len(other.words) == 1,
        one.numbers != other.numbers,
    )
