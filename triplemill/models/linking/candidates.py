"""The KB entries that the names of one document might stand for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import IntEnum

from triplemill.models.linking.index import Form, KbIndex, Match, shortened
from triplemill.models.linking.tables import Tables, entry_hash
from triplemill.schemas.names import MINOR_WORDS, initials, plain, without_possessive

EXACT_MATCHES = 16
OTHER_MATCHES = 4
SPELLING_MATCHES = 8
LONGER_NAMES = 3
LEAST_WORD_LIKENESS = 0.65


class Route(IntEnum):
    """How a candidate was found."""

    EXACT = 0
    SHORTENED_ENTRY = 1
    TRIMMED_NAME = 2
    LAST_WORD = 3
    SPELLING = 4
    PRIOR = 5
    LONGER_NAME = 6


@dataclass
class Candidate:
    match: Match
    routes: set[Route] = field(default_factory=set)
    times_under_name: int = 0
    times_in_this_case: int = 0


@dataclass
class Query:
    name: str
    plain: str
    candidates: dict[str, Candidate] = field(default_factory=dict)
    longer: list["Query"] = field(default_factory=list)
    """Other names in the document that spell this one out."""

    def add(self, matches: Sequence[Match], route: Route) -> None:
        for match in matches:
            self.candidates.setdefault(match.id, Candidate(match)).routes.add(route)

    def contradicts(self, candidate: Candidate) -> bool:
        """Whether a name that is only spelled alike has another word, as Pierre and Marie Curie."""
        if not candidate.routes <= {Route.SPELLING, Route.LONGER_NAME}:
            return False
        if Route.LONGER_NAME in candidate.routes:
            return all(_differ(other.plain, candidate.match.written) for other in self.longer)
        return _differ(self.plain, candidate.match.written)

    def found_by(self, *routes: Route) -> list[Match]:
        return [one.match for one in self.candidates.values() if one.routes.intersection(routes)]


def _differ(plain_name: str, written: str) -> bool:
    """Each has a word that is like no word of the other."""

    def has_own_word(words: list[str], others: list[str]) -> bool:
        return any(
            word not in MINOR_WORDS
            and not any(word.startswith(other) or other.startswith(word) for other in others)
            and word not in "".join(others)
            and not get_close_matches(word, others, 1, LEAST_WORD_LIKENESS)
            for word in words
        )

    own, other = plain_name.split(), shortened(written).split()
    return has_own_word(own, other) and has_own_word(other, own)


def query_key(name: str) -> str:
    return plain(without_possessive(name))


def cased_key(name: str) -> str:
    """The prior also counts "turkey" apart from "Turkey"."""
    return f"{query_key(name)}|{name.islower():d}{name.isupper():d}"


def find_candidates(index: KbIndex, tables: Tables, names: Sequence[str]) -> list[Query]:
    queries = {name: _look_up(index, tables, name) for name in names}
    holding: dict[str, dict[str, Query]] = defaultdict(dict)
    for query in queries.values():
        for word in (*query.plain.split(), initials(query.plain)):
            holding[word].setdefault(query.plain, query)
    for query in queries.values():
        words = set(query.plain.split())
        for other in min((holding[word] for word in words), key=len, default={}).values():
            if words < set(other.plain.split()) or query.plain == initials(other.plain):
                query.longer.append(other)
                found = other.found_by(Route.EXACT, Route.SHORTENED_ENTRY, Route.TRIMMED_NAME)
                query.add((found or other.found_by(Route.SPELLING))[:2], Route.LONGER_NAME)
                if len(query.longer) == LONGER_NAMES:
                    break
    return [queries[name] for name in names]


def _look_up(index: KbIndex, tables: Tables, name: str) -> Query:
    key = query_key(name)
    query = Query(name, key)
    for written in dict.fromkeys([plain(name), key]):
        query.add(index.named(written, Form.WHOLE, EXACT_MATCHES), Route.EXACT)
    query.add(index.named(key, Form.SHORTENED, OTHER_MATCHES), Route.SHORTENED_ENTRY)
    trimmed = [shortened(name), key.removesuffix("s"), key.removeprefix("a ").removeprefix("an ")]
    for other in dict.fromkeys(trimmed):
        if other != key:
            for form in (Form.WHOLE, Form.SHORTENED):
                query.add(index.named(other, form, OTHER_MATCHES), Route.TRIMMED_NAME)
    if not query.candidates:
        query.add(index.spelled_like(key, SPELLING_MATCHES), Route.SPELLING)
    if not name.islower():
        query.add(index.named(key, Form.LAST_WORD, OTHER_MATCHES), Route.LAST_WORD)
    cased = {entry: count for _, entry, count in tables.linked_before(cased_key(name))}
    for number, entry, count in tables.linked_before(key):
        known = query.candidates.get(f"Q{number}")
        for match in [known.match] if known else index.with_id(f"Q{number}"):
            if entry_hash(match.id, match.name) == entry:
                query.add([match], Route.PRIOR)
                query.candidates[match.id].times_under_name = count
                query.candidates[match.id].times_in_this_case = cased.get(entry, 0)
    return query
