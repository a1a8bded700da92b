"""What a question names, and what it asks about."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import regex

from triplemill.graph.identity.marks import Sense
from triplemill.graph.identity.variants import core_name
from triplemill.models.passages.words import HANGUL_WORD, terms
from triplemill.schemas.names import MINOR_WORDS, plain, without_possessive
from triplemill.schemas.ontology import EntityType

LONGEST_NAME = 14
LONGEST_PARTICLES = 4
STEM = 5
WORD = regex.compile(r"\w(?:\S*\w)?[+#]*")
QUESTION_WORDS = """
who whom whose what which when where why how is are was were be do does did has have had it that
this or both same by with from as
"""
ASKING = MINOR_WORDS.union(QUESTION_WORDS.split())
# Besides the words of its own name.
ASKED_BY = {
    "CHILD": "son daughter grandchild grandson granddaughter 아들 딸 자녀",
    "COUNTRY": "국가 나라",
    "COUNTRY_OF_CITIZENSHIP": "nationality 국적",
    "DATE_OF_BIRTH": "born birthday older younger 태어 출생",
    "DATE_OF_DEATH": "die died 사망",
    "DIRECTOR": "감독",
    "EDUCATED_AT": "study studied graduate school university 학교 졸업",
    "EMPLOYER": "work works worked",
    "FATHER": "grandfather paternal parent 아버 부친",
    "MOTHER": "grandmother maternal parent 어머 모친",
    "PERFORMER": "singer sang",
    "PLACE_OF_BIRTH": "born birthplace 태어 출생 고향",
    "PLACE_OF_DEATH": "die died 사망",
    "SIBLING": "brother sister uncle aunt 형제 동생",
    "SPOUSE": "husband wife married law 남편 아내 배우",
}


class Phrase(NamedTuple):
    """Words that may be a name."""

    start: int
    end: int
    written: str

    def is_common(self, usage: str) -> bool:
        """Whether no capital marks it as a name, and `usage` has it in lower case."""
        is_unmarked = self.written[0 if self.start else 1 :].islower()
        return is_unmarked and spaced_words(self.written.lower()) in usage

    @property
    def title_keys(self) -> set[str]:
        return {plain(self.written), plain(without_possessive(self.written))}

    @property
    def name_keys(self) -> set[str]:
        kinds = (EntityType.PERSON, EntityType.PLACE, EntityType.ORGANIZATION)
        return {Sense(core_name(self.written, kind), kind).name_key for kind in kinds}


@dataclass(frozen=True)
class Question:
    text: str

    @cached_property
    def words(self) -> list[str]:
        return [word for word in terms(self.text) if word not in ASKING]

    @cached_property
    def stems(self) -> set[str]:
        return stems(self.text)

    def asks_for(self, relation: str) -> bool:
        own = relation.replace("_", " ").replace("PLACE", "").replace("DATE", "")
        return not self.stems.isdisjoint(stems(f"{own} {ASKED_BY.get(relation, '')}"))


def spaced_words(text: str) -> str:
    return f" {' '.join(WORD.findall(text))} "


def stems(text: str) -> set[str]:
    return {word[:STEM] for word in terms(text) if word not in ASKING}


def phrases(text: str, any_case: bool = False) -> Iterator[Phrase]:
    """Unless `any_case`, a name begins with a capital, a digit or Hangul."""
    words = list(WORD.finditer(text))
    for at, first in enumerate(words):
        if first[0][0].islower() and not any_case:
            continue
        for last in words[at : at + LONGEST_NAME]:
            if last is first and first[0].lower() in ASKING and not (at and first[0].isupper()):
                continue
            spare = LONGEST_PARTICLES if HANGUL_WORD.match(last[0][-1]) else 0
            for end in range(
                last.end(), max(last.end() - spare - 1, last.start() + bool(spare)), -1
            ):
                yield Phrase(first.start(), end, text[first.start() : end])


def longest(known: set[Phrase]) -> list[Phrase]:
    """Those that lie inside no other, in the order of the text."""
    kept: list[Phrase] = []
    for phrase in sorted(known, key=lambda one: (one.start, -one.end)):
        if not kept or phrase.end > kept[-1].end:
            kept.append(phrase)
    return kept
