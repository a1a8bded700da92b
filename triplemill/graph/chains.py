"""Finds the chains of two stated facts that may give a third, and stores what they give."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from triplemill.graph.cypher import inference as cypher
from triplemill.graph.evidence import Evidence, FactKey, digest
from triplemill.graph.facts import by_relation, claims_of, fact_of
from triplemill.graph.identity.profiles import mention_counts
from triplemill.graph.inferences import drop_inferences, task_row
from triplemill.graph.rejected import all_rejected_facts
from triplemill.graph.store import Row, Run
from triplemill.schemas.batches import batches
from triplemill.schemas.chains import CHAINS, ONE_OBJECT, PLACING
from triplemill.schemas.ontology import RELATIONS

TASKS_AT_ONCE = 50
HEADS_AT_ONCE = 500
MOST_LINKS = 4
"""Of one relation from one entity. So a hub bridges any number of heads, each to a few tails."""
MOST_MENTIONS = 1_000
"""Two entities that are both named this often, and never together, are left unrelated."""


class Premise(NamedTuple):
    document: str
    claim: FactKey
    """Between mentions."""


class Chain(NamedTuple):
    fact: FactKey
    bridge: str
    premises: tuple[Premise, Premise]


def take_heads(run: Run) -> list[str]:
    """Some of the entities that are due, without the facts that were inferred of them."""
    tasks = run(cypher.TAKE_TASKS, limit=TASKS_AT_ONCE)
    heads = {key for task in tasks for key in json.loads(task["heads"])}
    # Only a fact's surest claim is cited, so a hub's heads are not due with each further one.
    links = [link for task in tasks for link in json.loads(task["links"])]
    rows = [
        {"bridge": row["bridge"], "relations": [a for a, b in CHAINS if b == row["relation"]]}
        for row in run(cypher.BRIDGES_WITH_NEW_LINKS, rows=links)
    ]
    heads.update(row["key"] for row in run(cypher.HEADS_OF_BRIDGES, rows=rows))
    taken, *rest = list(batches(sorted(heads), HEADS_AT_ONCE)) or [[]]
    run(cypher.CREATE_TASKS, rows=list(map(task_row, rest)))
    drop_inferences(run, run(cypher.WITH_ENTITY["subject"], keys=taken))
    return taken


def find_chains(run: Run, heads: Sequence[str]) -> list[Chain]:
    """Those from these heads to a tail that shares no document with its head."""
    stated = run(cypher.STATED_LINKS, keys=heads)
    firsts = _surest(stated)
    seconds = defaultdict(list)
    for link in _surest(run(cypher.STATED_LINKS, keys=sorted({one["object"] for one in firsts}))):
        seconds[link["subject"]].append(link)
    known = {(one["subject"], one["object"]) for one in stated}
    settled = {(one["subject"], one["relation"]) for one in stated if one["relation"] in ONE_OBJECT}
    found = [
        (fact, fact_of(first), fact_of(second))
        for first in firsts
        for second in seconds[first["object"]]
        if (fact := _conclusion(first, second))
        and fact[::2] not in known
        and fact[:2] not in settled
    ]
    if not found:
        return []
    sizes = mention_counts(run, {key for _, *legs in found for leg in legs for key in leg[::2]})
    barred, apart = all_rejected_facts(run), _apart(run, {fact for fact, *_ in found}, sizes)
    found = [one for one in found if one[0] in apart and one[0] not in barred]
    claims = claims_of(run, {leg for _, *legs in found for leg in legs}, sizes)
    premises = {
        fact_of(row): Premise(
            row["document"], FactKey(row["first"], row["relation"], row["second"])
        )
        for row in sorted(
            claims,
            key=lambda row: (row["confidence"], row["document"], row["first"], row["second"]),
        )
    }
    return sorted(
        Chain(fact, first.object, (premises[first], premises[second]))
        for fact, first, second in found
    )


def put_inferences(
    run: Run, chosen: Iterable[tuple[Chain, float]], evidence: dict[str, Evidence], extractor: str
) -> None:
    rows: dict[FactKey, Row] = {
        chain.fact: {
            "inference": {
                "id": digest([chain.premises]),
                **chain.fact._asdict(),
                "bridge": chain.bridge,
                "confidence": round(confidence, 3),
                "extractor": extractor,
            },
            "premises": [
                {"document": document, "claim": {**evidence[document].claims[claim], "step": step}}
                for step, (document, claim) in enumerate(chain.premises, 1)
            ],
        }
        for chain, confidence in chosen
    }
    run(cypher.CREATE, rows=list(rows.values()))
    by_relation(run, cypher.create_facts, {fact: row["inference"] for fact, row in rows.items()})


def _surest(links: Iterable[Row]) -> list[Row]:
    ranked = sorted(links, key=lambda one: (*fact_of(one)[:2], -one["confidence"], one["object"]))
    return [
        one
        for _, own in groupby(ranked, lambda one: fact_of(one)[:2])
        for one in list(own)[:MOST_LINKS]
    ]


def _conclusion(first: Row, second: Row) -> FactKey | None:
    relation = RELATIONS.get(CHAINS.get((first["relation"], second["relation"]), ""))
    if not relation or first["subject"] == second["object"]:
        return None
    countries = {first["country"], second["country"], second["object_country"]} - {None}
    is_placed = relation.name not in PLACING or len(countries) < 2
    fits = first["type"] in relation.domain and second["object_type"] in relation.range
    return (
        FactKey(first["subject"], relation.name, second["object"]) if fits and is_placed else None
    )


def _apart(run: Run, facts: Collection[FactKey], sizes: dict[str, int]) -> set[FactKey]:
    """Read from the end with fewer mentions."""
    ends = {fact: sorted(fact[::2], key=lambda key: (sizes[key], key)) for fact in facts}
    others = defaultdict(set)
    for near, other in ends.values():
        if sizes[near] <= MOST_MENTIONS:
            others[near].add(other)
    rows = [{"near": near, "others": sorted(own)} for near, own in others.items()]
    for row in run(cypher.NAMED_TOGETHER, rows=rows):
        others[row["near"]].remove(row["other"])
    return {fact for fact, (near, other) in ends.items() if other in others[near]}
