"""Makes and undoes the user's corrections. Each takes one transaction."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import partial
from uuid import uuid4

from triplemill.graph.cypher import facts, identity
from triplemill.graph.cypher import standing as cypher
from triplemill.graph.evidence import FactKey
from triplemill.graph.identity.marks import Sense, Traits, split_place
from triplemill.graph.identity.profiles import Profile
from triplemill.graph.knowledge import KnowledgeUpdate
from triplemill.graph.lookups import entity_by_id, require_relations
from triplemill.graph.rebuilding import write_graph
from triplemill.graph.rejected import rejected_facts
from triplemill.graph.standing import Corrections, lock_graph
from triplemill.graph.store import Row, Run, Store, steady_rows
from triplemill.graph.writer import read_evidence, replace_documents
from triplemill.schemas.corrections import Correction, Merge, Reject, Request, Split
from triplemill.schemas.errors import InputError, NotFoundError
from triplemill.schemas.ontology import VALUE_TYPES, relation_named


def correct(store: Store, request: Request) -> Correction:
    def make(run: Run) -> Correction:
        lock_graph(run)
        if isinstance(request, Merge):
            summary, terms = _merge(run, request)
        elif isinstance(request, Split):
            summary, terms = _split(run, request)
        else:
            summary, terms = _reject(run, request)
        row = {"id": uuid4().hex[:10], "kind": request.kind, "summary": summary}
        put_correction({**row, "terms": json.dumps(terms)}, run)
        return Correction(**row)

    return write_graph(store, make)


def put_correction(row: Row, run: Run) -> None:
    """As the latest, unless the graph has it already."""
    lock_graph(run)
    earlier = run(cypher.CORRECTIONS)
    if all(one["id"] != row["id"] for one in earlier):
        row = {**row, "number": max((one["number"] for one in earlier), default=0) + 1}
        run(cypher.PUT_CORRECTION, row=row)
        _settle(run, row)


def undo(store: Store, correction_id: str) -> None:
    write_graph(store, partial(_undo, correction_id))


def stored_corrections(store: Store) -> list[Row]:
    return sorted(steady_rows(store, cypher.CORRECTIONS), key=lambda row: row["number"])


def _undo(correction_id: str, run: Run) -> None:
    lock_graph(run)
    if not (rows := [row for row in run(cypher.CORRECTIONS) if row["id"] == correction_id]):
        raise NotFoundError(
            f"There is no correction {correction_id!r}. `triplemill corrections` lists them."
        )
    run(cypher.DELETE_CORRECTION, id=correction_id)
    _settle(run, rows[0])


def _settle(run: Run, row: Row) -> None:
    """Derives again what this correction bears on, whether it has just come or gone."""
    run(cypher.UPDATE_META, change={"corrections": uuid4().hex})
    own = Corrections([row])
    if own.splits:
        replace_documents(run, read_evidence(run, sorted({place[0] for place in own.splits})))
        return
    update = KnowledgeUpdate(run, lock_graph(run).corrections)
    merged = update.identity.find(own.merges.values())
    update.settle_entities(profile.key for profiles in merged for profile in profiles)
    update.doubtful.update(*rejected_facts(update.identity, own.rejections.values()))
    update.inferences.drop_of_entities({fact.subject for fact in update.doubtful})
    update.finish({}, {})


def _merge(run: Run, request: Merge) -> tuple[str, object]:
    first, second = (_named_entity(run, each) for each in request.entities)
    if first["key"] == second["key"]:
        raise InputError(f"Both ids are already {first['name']!r}. Name two entities.")
    return f"Merge {first['name']!r} and {second['name']!r}", _party(run, [first, second])


def _split(run: Run, request: Split) -> tuple[str, object]:
    entity = _named_entity(run, request.entity)
    mentions = run(identity.MENTIONS_OF_ENTITY, key=entity["key"])
    for field, wanted in (("document", request.documents), ("id", request.mentions)):
        if unknown := sorted(set(wanted) - {mention[field] for mention in mentions}):
            raise InputError(
                f"{entity['name']!r} has no mention whose {field} is {unknown[0]!r}. "
                f"`triplemill entity {entity['id']}` lists its documents."
            )
    chosen = [
        one
        for one in mentions
        if one["document"] in request.documents or one["id"] in request.mentions
    ]
    places = {split_place(one["document"], one) for one in chosen}
    if not chosen or places == {split_place(one["document"], one) for one in mentions}:
        raise InputError(
            f"A split takes some mentions of {entity['name']!r} and leaves others. "
            "Name the documents in which it is something else."
        )
    documents = sorted({place[0] for place in places})
    shown = ", ".join(map(repr, documents[:3])) + " and others" * (len(documents) > 3)
    return f"Split off {entity['name']!r} in {shown}", sorted(places)


def _reject(run: Run, request: Reject) -> tuple[str, object]:
    require_relations(run, [request.relation])
    subject, obj = _entity(run, request.subject), _entity(run, request.object)
    summary = f"{subject['name']!r} {request.relation} {obj['name']!r}"
    fact = FactKey(subject["key"], request.relation, obj["key"])
    if not run(facts.totals_of_facts(relation_named(request.relation)), rows=[fact._asdict()]):
        raise NotFoundError(f"There is no fact {summary}. Check the ids and their order.")
    ends = {"subject": _party(run, [subject]), "object": _party(run, [obj])}
    return f"Reject {summary}", {**ends, "relation": request.relation}


def _entity(run: Run, entity_id: str) -> Row:
    if not (entity := entity_by_id(run, entity_id)):
        raise NotFoundError(f"There is no entity {entity_id!r}. Check the id.")
    return entity


def _named_entity(run: Run, entity_id: str) -> Row:
    if (entity := _entity(run, entity_id))["type"] in VALUE_TYPES:
        raise InputError(
            f"{entity['name']!r} is a {entity['type'].lower()}, and its value says what it is. "
            "Reject its facts instead."
        )
    return entity


def _party(run: Run, entities: Iterable[Row]) -> Collection[tuple[Sense, list[str], list[str]]]:
    """By names, not by mentions, so that it holds for later documents and outlasts any one."""
    keys = {
        row["profile"]
        for one in entities
        for row in run(identity.MENTIONS_OF_ENTITY, key=one["key"])
    }
    bearers: dict[Sense, list[Traits]] = defaultdict(list)
    for profile in map(Profile.from_row, run(identity.PROFILES, keys=sorted(keys))):
        bearers[profile.traits.sense].append(profile.traits)
    return [
        (
            sense,
            sorted({one.kb_id for one in own} - {""}),
            sorted({one.place for one in own} - {""}),
        )
        for sense, own in sorted(bearers.items())
    ]
