"""Replaces documents' evidence and brings the knowledge layer into line with it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby

from triplemill.graph.cypher import writing as cypher
from triplemill.graph.evidence import Evidence, FactKey
from triplemill.graph.identity import key_type, summarise
from triplemill.graph.store import Row, Run
from triplemill.schemas.ontology import RELATIONS, Relation


def replace_documents(run: Run, batch: Sequence[Evidence]) -> None:
    """The documents' ids must differ."""
    if batch:
        rows = sorted((evidence.document for evidence in batch), key=lambda row: row["id"])
        run(cypher.PUT_DOCUMENTS, rows=rows)
        _replace_evidence(run, [row["id"] for row in rows], batch)


def remove_documents(run: Run, ids: Sequence[str]) -> list[str]:
    """Returns those that there were."""
    found = [row["document"]["id"] for row in run(cypher.LOCK_DOCUMENTS, ids=sorted(ids))]
    _replace_evidence(run, found, [])
    run(cypher.DELETE_DOCUMENTS, ids=found)
    return found


def _replace_evidence(run: Run, ids: Sequence[str], batch: Sequence[Evidence]) -> None:
    old_mentions = run(cypher.MENTIONS_IN_DOCUMENTS, ids=ids)
    keys = {old["key"] for old in old_mentions}.union(*(each.mentions for each in batch))
    # Locked before anything hangs on them, and in order, so that writers do not deadlock.
    entities = {
        row.pop("key"): row
        for kind, own in groupby(sorted(keys), key_type)
        for row in run(cypher.take_entities(kind), keys=list(own))
    }
    old_facts = set()
    if old_mentions:
        for row in run(cypher.CLAIMS_IN_DOCUMENTS, ids=ids):
            old_facts.add(FactKey(row["subject"], row["claim"]["relation"], row["object"]))
        run(cypher.DELETE_MENTIONS, ids=ids)
    _settle_entities(run, entities, batch, old_mentions)
    _settle_facts(run, batch, sorted(old_facts))
    mentions = [
        {"document": evidence.document["id"], "key": key, "mention": mention}
        for evidence in batch
        for key, mention in evidence.mentions.items()
    ]
    run(cypher.CREATE_MENTIONS, rows=mentions)
    claims = [
        {
            "subject": each.mentions[fact.subject]["id"],
            "object": each.mentions[fact.object]["id"],
            **claim,
        }
        for each in batch
        for fact, claim in each.claims.items()
    ]
    run(cypher.CREATE_CLAIMS, rows=claims)


def _settle_entities(
    run: Run, stored: Mapping[str, Row], batch: Sequence[Evidence], old_mentions: Sequence[Row]
) -> None:
    """Only an entity that lost a mention or a name has to read its other mentions."""
    added: dict[str, list[Row]] = defaultdict(list)
    for evidence in batch:
        for key, mention in evidence.mentions.items():
            added[key].append(mention)
    shrunk = {
        old["key"]
        for old in old_mentions
        if summarise([old["mention"]])
        not in [summarise([new]) for new in added.get(old["key"], ())]
    }
    kept = {key: [row] if row["id"] and key not in shrunk else [] for key, row in stored.items()}
    if shrunk:
        for row in run(cypher.MENTIONS_OF_ENTITIES, keys=sorted(shrunk)):
            kept[row["key"]].append(row)
    changed, orphans = [], []
    for key, row in stored.items():
        if not kept[key] and not added[key]:
            orphans.append(key)
        elif (summary := summarise(kept[key] + added[key])) != row:
            fixed = added[key][0].items() if added[key] else ()
            constants = {name: value for name, value in fixed if name in ("value", "unit")}
            changed.append({"key": key, **constants, **summary})
    run(cypher.UPDATE_ENTITIES, rows=changed)
    if orphans:
        run(cypher.DELETE_ENTITIES, keys=orphans)


def _settle_facts(run: Run, batch: Sequence[Evidence], old_facts: Sequence[FactKey]) -> None:
    """A fact that lost a claim is built again from those that remain."""
    claims: dict[FactKey, list[Row]] = defaultdict(list)
    if old_facts:
        _by_relation(run, cypher.delete_facts, {fact: {} for fact in old_facts})
        for row in run(cypher.CLAIMS_OF_FACTS, rows=[fact._asdict() for fact in old_facts]):
            claims[FactKey(row["subject"], row["relation"], row["object"])].append(row)
    for evidence in batch:
        for fact, claim in evidence.claims.items():
            claims[fact].append({**claim, "date": evidence.document.get("date")})
    _by_relation(run, cypher.add_to_facts, {fact: _totals(own) for fact, own in claims.items()})


def _totals(claims: Sequence[Row]) -> Row:
    days = [claim["date"][:10] for claim in claims if claim["date"]]
    return {
        "support": len(claims),
        "confidence": max(claim["confidence"] for claim in claims),
        "first_seen": min(days, default=None),
        "last_seen": max(days, default=None),
    }


def _by_relation(
    run: Run, statement: Callable[[Relation], str], facts: Mapping[FactKey, Row]
) -> None:
    ordered: Iterable[FactKey] = sorted(facts, key=lambda fact: fact.relation)
    for relation, own in groupby(ordered, lambda fact: fact.relation):
        run(
            statement(RELATIONS[relation]), rows=[{**fact._asdict(), **facts[fact]} for fact in own]
        )
