"""Keeps each fact's edge equal to the total of its claims."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from triplemill.graph.cypher import facts as cypher
from triplemill.graph.cypher import footprints
from triplemill.graph.evidence import FactKey
from triplemill.graph.store import Row, Run
from triplemill.schemas.ontology import Relation, relation_named

EXTREMES = ("confidence", "first_seen", "last_seen")


class Vote(NamedTuple):
    """One document's claim."""

    document: str
    confidence: float
    date: str | None


Votes = dict[FactKey, list[Vote]]


def votes_of(claims: Iterable[Row]) -> Votes:
    """A claim whose ends are one entity gives no fact."""
    votes = defaultdict(list)
    for claim in claims:
        if claim["subject"] != claim["object"]:
            fact = FactKey(claim["subject"], claim["relation"], claim["object"])
            votes[fact].append(Vote(claim["document"], claim["confidence"], claim["date"]))
    return dict(votes)


def settle_facts(
    run: Run,
    lost: Votes,
    gained: Votes,
    doubtful: set[FactKey],
    rejected: Collection[FactKey],
    sizes: Callable[[set[str]], Mapping[str, int]],
) -> None:
    """Call it once the claims are as they will stay.

    A fact is counted again from all its claims only if it is doubtful, or has lost the claim that
    gave it its confidence or one of its dates. `sizes` gives entities' mentions, roughly.
    """
    changes = {fact: _totals(votes) for fact, votes in gained.items()}
    recounted, dropped = set(doubtful), set()
    shrinking: dict[FactKey, Row] = {fact: {} for fact in lost.keys() - doubtful}
    for row in by_relation(run, cypher.totals_of_facts, shrinking):
        fact = fact_of(row)
        loss, gain = _totals(lost[fact]), changes.get(fact, _totals([]))
        if loss["support"] == row["support"]:
            dropped.add(fact)
        elif any(
            row[name] is not None and row[name] == loss[name] != gain[name] for name in EXTREMES
        ):
            recounted.add(fact)
        else:
            changes[fact] = {**gain, "support": gain["support"] - loss["support"]}
    by_relation(run, cypher.delete_facts, {fact: {} for fact in recounted | dropped})
    changes = {fact: totals for fact, totals in changes.items() if fact not in recounted}
    if wanted := recounted.difference(rejected):
        changes |= _recount(run, wanted, sizes({end for fact in wanted for end in fact[::2]}))
    kept = {fact: totals for fact, totals in changes.items() if fact not in rejected}
    by_relation(run, cypher.add_to_facts, kept)


def _totals(votes: Sequence[Vote], origins: Mapping[str, str] | None = None) -> Row:
    days = [vote.date[:10] for vote in votes if vote.date]
    return {
        "support": len({origins[vote.document] if origins else vote.document for vote in votes}),
        "confidence": max((vote.confidence for vote in votes), default=0.0),
        "first_seen": min(days, default=None),
        "last_seen": max(days, default=None),
    }


def claims_of(run: Run, facts: set[FactKey], sizes: Mapping[str, int]) -> list[Row]:
    """From the end with fewer mentions, so that a hub's claims are seldom read."""
    ends: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for subject, relation, obj in facts:
        if sizes.get(subject, 0) <= sizes.get(obj, 0):
            ends[cypher.CLAIMS_BY_SUBJECT][subject].add(relation)
        else:
            ends[cypher.CLAIMS_BY_OBJECT][obj].add(relation)
    claims = {}
    for statement, own in ends.items():
        rows = [{"key": key, "relations": sorted(relations)} for key, relations in own.items()]
        for row in run(statement, rows=rows):
            if (row["subject"], row["relation"], row["object"]) in facts:
                claims[row["first"], row["relation"], row["second"]] = row
    return list(claims.values())


def _recount(run: Run, facts: set[FactKey], sizes: Mapping[str, int]) -> dict[FactKey, Row]:
    votes = votes_of(claims_of(run, facts, sizes))
    documents = sorted({vote.document for own in votes.values() for vote in own})
    origins = {row["document"]: row["origin"] for row in run(footprints.ORIGINS, ids=documents)}
    return {fact: _totals(own, origins) for fact, own in votes.items()}


def by_relation(
    run: Run, statement: Callable[[Relation], str], facts: Mapping[FactKey, Row]
) -> list[Row]:
    ordered = sorted(facts, key=lambda fact: (fact.relation, fact))
    return [
        row
        for relation, own in groupby(ordered, lambda fact: fact.relation)
        for row in run(
            statement(relation_named(relation)),
            rows=[{**fact._asdict(), **facts[fact]} for fact in own],
        )
    ]


def fact_of(row: Row) -> FactKey:
    return FactKey(row["subject"], row["relation"], row["object"])
