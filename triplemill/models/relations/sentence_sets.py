"""Entity-oriented sentence sets (Park and Kim 2020), for pairs that no section holds."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from triplemill.models.annotations import Claim
from triplemill.models.relations.inputs import Passage
from triplemill.models.relations.passages import Layout

LEAST_LINK_LOGIT = 1.0
LINKS_PER_BRIDGE = 6
SENTENCES_PER_ENTITY = 3
REREAD_SHARE = 0.25
FREE_TOKENS = 3_000


class PairSet(NamedTuple):
    pair: frozenset[int]
    sentences: frozenset[int]
    ceiling: float
    """A fact across a bridge is no surer than the claims that lead over it."""


def distant_pairs(
    layout: Layout, claims: Iterable[Claim], sections: Sequence[Passage]
) -> Iterator[PairSet]:
    """The ends of two claims that meet at a bridge. Hubs come last: they say the least."""
    places: dict[int, set[int]] = defaultdict(set)
    for number, section in enumerate(sections):
        for cluster in section.clusters:
            places[cluster].add(number)
    arriving: dict[int, dict[int, Claim]] = defaultdict(dict)
    leaving: dict[int, dict[int, Claim]] = defaultdict(dict)
    for claim in sorted(claims, key=lambda claim: -claim.logit):
        if claim.logit > LEAST_LINK_LOGIT:
            arriving[claim.object].setdefault(claim.subject, claim)
            if len(leaving[claim.subject]) < LINKS_PER_BRIDGE:
                leaving[claim.subject].setdefault(claim.object, claim)
    for bridge in sorted(arriving, key=lambda bridge: (len(places[bridge]), bridge)):
        for start, first in arriving[bridge].items():
            for end, second in leaving[bridge].items():
                if places[start].isdisjoint(places[end]):
                    sentences = _about(layout, start, first) | _about(layout, end, second)
                    yield PairSet(
                        frozenset((start, end)), sentences, min(first.logit, second.logit)
                    )


def _about(layout: Layout, cluster: int, claim: Claim) -> frozenset[int]:
    """The claim's sentences, and the cluster's nearest ones."""
    own, anchor = layout.sentences_of[cluster], claim.sentences[-1]
    at = bisect_left(own, anchor)
    around = own[max(at - SENTENCES_PER_ENTITY, 0) : at + SENTENCES_PER_ENTITY]
    nearest = sorted(around, key=lambda sentence: abs(sentence - anchor))[:SENTENCES_PER_ENTITY]
    return frozenset((*nearest, *claim.sentences[-SENTENCES_PER_ENTITY:]))


def merged(layout: Layout, sets: Iterable[PairSet]) -> Iterator[Passage]:
    """A set joins those before it if they contain it, or overlap it and have room for it."""
    sentences: frozenset[int] = frozenset()
    pairs: dict[frozenset[int], float] = {}
    seen = set()
    for pair, own, ceiling in sets:
        if pair in seen:
            continue
        seen.add(pair)
        joins = own <= sentences or (own & sentences and layout.fits(sentences | own))
        if pairs and not joins:
            yield replace(layout.passage(sentences), pairs=pairs)
            sentences, pairs = frozenset(), {}
        sentences |= own
        pairs[pair] = ceiling
    if pairs:
        yield replace(layout.passage(sentences), pairs=pairs)


def within_budget(layout: Layout, passages: Iterable[Passage]) -> Iterator[Passage]:
    """The longer a document, the more of its entities recur. This keeps its cost linear."""
    budget = FREE_TOKENS + REREAD_SHARE * layout.tokens(range(len(layout.present)))
    for passage in passages:
        if (budget := budget - layout.tokens(passage.sentences)) < 0:
            return
        yield passage
