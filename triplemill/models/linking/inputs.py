"""The inputs of the two linking networks."""

from collections import Counter
from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

import numpy as np

from triplemill.models.arrays import Floats, Inputs
from triplemill.models.linking.candidates import Candidate, Query, Route
from triplemill.models.linking.entries import ENTRY_WIDTH
from triplemill.models.linking.index import shortened
from triplemill.models.linking.tables import Tables, entry_hash
from triplemill.models.names import LIKENESS_FEATURES, likeness, parse_name
from triplemill.schemas.kb import wikidata_number
from triplemill.schemas.names import MINOR_WORDS, plain

QUERY_FEATURES = 13
CANDIDATE_FEATURES = len(Route) + LIKENESS_FEATURES + 24
ROUTES = tuple(Route)
SLOTS = 16_384
LEAST_LINKS_FOR_SLOT = 3


class Described(NamedTuple):
    query: Floats
    candidates: Floats
    entries: Floats
    slots: list[int]
    """Where the network keeps what it learned of each entry. 0 for one that it seldom saw."""


def mention_inputs(features: Floats, spans: Sequence[tuple[int, int]]) -> Inputs:
    firsts, stops = np.array(spans, np.int64).reshape(-1, 2).T
    tokens = np.arange(len(features))
    inside = (firsts[:, None] <= tokens) & (tokens < stops[:, None])
    return {
        "features": features,
        "firsts": firsts.copy(),
        "lasts": stops - 1,
        "inside": (inside / inside.sum(1, keepdims=True)).astype(np.float32),
    }


class Context:
    """What a whole document says that bears on each of its names."""

    def __init__(self, text: str, queries: Sequence[Query], tables: Tables) -> None:
        self._words = frozenset(plain(text).split())
        distinct = {query.plain: query for query in queries}.values()
        self._named = Counter(one.id for query in distinct for one in query.found_by(Route.EXACT))
        self._tables = tables

    def describe(self, query: Query) -> Described:
        candidates = list(query.candidates.values())
        exact = len(query.found_by(Route.EXACT))
        seen = sum(one.times_under_name for one in candidates)
        written = query.name.removeprefix("the ").removeprefix("The ")
        own = [
            log1p(len(query.plain.split())),
            " " not in query.plain,
            log1p(len(query.plain)) / 2,
            written.islower(),
            written.isupper(),
            written.istitle(),
            any(map(str.isdigit, written)),
            exact == 0,
            log1p(exact),
            log1p(seen) / 2,
            bool(query.longer),
            any(not other.found_by(Route.EXACT) for other in query.longer),
            any(other.plain.endswith(query.plain) for other in query.longer),
        ]
        hashes = [entry_hash(one.match.id, one.match.name) for one in candidates]
        times = [self._tables.times_linked.get(each, 0) for each in hashes]
        seen_in_case = sum(one.times_in_this_case for one in candidates)
        rows = [
            [
                *self._features(query, one),
                1 / (1 + rank),
                log1p(one.times_under_name) / 2,
                one.times_under_name / (seen + 0.5),
                log1p(one.times_in_this_case) / 2,
                one.times_in_this_case / (seen_in_case + 0.5),
                log1p(times[rank]) / 3,
                times[rank] > 0,
            ]
            for rank, one in enumerate(candidates)
        ]
        return Described(
            np.array(own, np.float32),
            np.array(rows, np.float32).reshape(-1, CANDIDATE_FEATURES),
            np.array([one.match.vector for one in candidates], np.float16).reshape(-1, ENTRY_WIDTH),
            [
                each % SLOTS * (count >= LEAST_LINKS_FOR_SLOT)
                for each, count in zip(hashes, times, strict=True)
            ],
        )

    def _features(self, query: Query, candidate: Candidate) -> list[float]:
        match, words = candidate.match, set(query.plain.split())
        number = wikidata_number(match.id)
        name = shortened(match.name)
        written = plain(match.written)
        unsaid = set(written.split()) - words - MINOR_WORDS
        unmatched = words - set(written.split()) - MINOR_WORDS
        agreeing = len((match.words & self._words) - words)
        return [
            *[route in candidate.routes for route in ROUTES],
            *likeness(parse_name(query.plain), parse_name(written)),
            match.written == match.name,
            name == query.plain,
            match.written in query.name,
            match.name[0].islower(),
            match.written.isupper(),
            log1p(len(unsaid)),
            len(unsaid & self._words) / max(len(unsaid), 1),
            log1p(len(unmatched)),
            len(unmatched & match.words) / max(len(unmatched), 1),
            log1p(agreeing),
            agreeing / max(len(match.words), 1),
            self._named[match.id] > (Route.EXACT in candidate.routes),
            any(plain(match.name) == other.plain for other in query.longer),
            log1p(match.aliases) / 2,
            match.described,
            number > 0,
            log1p(number) / 8,
        ]


def scoring_inputs(described: Sequence[Described]) -> Inputs:
    """All but the mentions' vectors. Candidates are padded to one count."""
    shape = (len(described), max(1, *(len(one.slots) for one in described)))
    candidates = np.zeros((*shape, CANDIDATE_FEATURES), np.float32)
    entries = np.zeros((*shape, ENTRY_WIDTH), np.float32)
    present = np.zeros(shape, np.float32)
    slots = np.zeros(shape, np.int64)
    for at, (_, rows, vectors, own) in enumerate(described):
        slots[at, : len(rows)] = own
        candidates[at, : len(rows)], entries[at, : len(rows)] = rows, vectors
        present[at, : len(rows)] = 1
    return {
        "queries": np.stack([one.query for one in described]),
        "candidates": candidates,
        "entries": entries,
        "slots": slots,
        "present": present,
        "with_types": np.ones(1, np.float32),
    }
