"""Small questions about the graph."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from triplemill.graph.cypher import footprints, former_ids, identity, inference, tasks
from triplemill.graph.cypher import lookups as cypher
from triplemill.graph.evidence import document_row
from triplemill.graph.identity.profiles import Profile
from triplemill.graph.kb import current_kb
from triplemill.graph.store import Row, Run, Store, steady_rows
from triplemill.schemas.documents import Document
from triplemill.schemas.errors import InputError
from triplemill.schemas.knowledge import Evidence, KnownEntity, KnownFact, Variant
from triplemill.schemas.ontology import RELATIONS, relation_named
from triplemill.schemas.reports import Failure, Status

DOCUMENTS_SHOWN = 100
ALIKE = "Equal in name or value, in type, and in the facts that tell things apart"


def current_ids(store: Store, documents: Sequence[Document], extractor: str) -> set[str]:
    """Of those that the graph already holds as they are, extracted by these very heads."""
    ids = [document.id for document in documents]
    rows = steady_rows(store, cypher.DIGESTS_OF_DONE, ids=ids, extractor=extractor)
    digests = {row["id"]: row["digest"] for row in rows}
    return {one.id for one in documents if one.id in digests and digests[one.id] == one.digest()}


def has_task(store: Store, document_id: str) -> bool:
    return bool(steady_rows(store, tasks.TASKS_BY_ID, ids=[document_id]))


def find_document(store: Store, document_id: str) -> Row | None:
    """Its latest version, whether that is stored or still waiting."""
    for row in steady_rows(store, tasks.TASKS_BY_ID, ids=[document_id]):
        document = Document.model_validate_json(row["task"]["payload"])
        state = {name: row["task"].get(name) for name in ("status", "error")}
        return {**document_row(document), **state}
    return next(
        (row["document"] for row in steady_rows(store, cypher.DOCUMENT, id=document_id)), None
    )


def resolve_entity(store: Store, entity_id: str) -> Row | None:
    with store.steady():
        return entity_by_id(partial(steady_rows, store), entity_id)


def entity_by_id(run: Run, entity_id: str) -> Row | None:
    """By its current id or any earlier one."""
    rows = run(cypher.RESOLVE_ENTITY, id=entity_id)
    for former in () if rows else run(former_ids.BY_ID, id=entity_id):
        rows = run(cypher.RESOLVE_ENTITY, id=former["mention"])
    return rows[0]["entity"] if rows else None


def variants_of(store: Store, entity: Row) -> list[Variant]:
    """The groups of mentions that were joined to make it, the one that the others joined first."""
    documents = defaultdict(list)
    with store.steady():
        for row in steady_rows(store, identity.MENTIONS_OF_ENTITY, key=entity["key"]):
            documents[row["profile"]].append(row["document"])
        rows = steady_rows(store, identity.PROFILES, keys=sorted(documents))
    profiles = sorted(map(Profile.from_row, rows), key=lambda one: (bool(one.reason), -one.count))
    return [
        Variant(
            names=sorted(profile.names),
            type=profile.traits.type,
            born=profile.traits.born or None,
            mentions=profile.count,
            documents=sorted(set(documents[profile.key]))[:DOCUMENTS_SHOWN],
            reason=profile.reason or ALIKE,
        )
        for profile in profiles
    ]


def search_entities(
    store: Store, text: str, kind: str | None, offset: int, limit: int
) -> list[KnownEntity]:
    page = {"text": text, "type": kind, "offset": offset, "limit": limit}
    return [KnownEntity(**row["entity"]) for row in store.read(cypher.SEARCH_ENTITIES, page)]


def facts_of(store: Store, entity: Row, offset: int, limit: int, evidence: int) -> list[KnownFact]:
    """In both directions, the surest first."""
    facts = []
    for row in steady_rows(
        store, cypher.FACTS_OF_ENTITY, key=entity["key"], offset=offset, limit=limit
    ):
        # From the far end, since the entity that was asked for is the likelier hub.
        is_object = row["object"]["key"] == entity["key"]
        near = row["subject" if is_object else "object"]["key"]
        ends = {"near": near, "far": entity["key"], "near_is_subject": is_object}
        totals = row.pop("totals")
        if totals["inferred"]:
            claims = steady_rows(store, inference.EVIDENCE, id=totals["inference"])
        else:
            claims = steady_rows(
                store, cypher.EVIDENCE_OF_FACT, **ends, relation=row["relation"], limit=evidence
            )
        cited = [Evidence(**claim) for claim in claims]
        facts.append(
            KnownFact(
                **row, **totals, property=relation_named(row["relation"]).property, evidence=cited
            )
        )
    return facts


def require_relations(run: Run, names: Iterable[str]) -> None:
    """Each must be built in, or claimed in this graph."""
    for name in names:
        if name not in RELATIONS and not run(cypher.SOME_FACT, relation=name):
            raise InputError(f"There is no relation {name!r}. Name one such as PLACE_OF_BIRTH.")


def graph_status(store: Store, extractor: str | None = None) -> Status:
    """With the name of the extractor in use, it also counts the documents that are outdated."""
    outdated = steady_rows(store, cypher.COUNT_OUTDATED, extractor=extractor) if extractor else []
    stored, waiting = (
        {row["status"]: row["count"] for row in steady_rows(store, statement)}
        for statement in (cypher.COUNT_DOCUMENTS, tasks.COUNT_TASKS)
    )
    kb = current_kb(store)
    behind = steady_rows(
        store, footprints.COUNT_LINKED_TO_ANOTHER, version=kb.version if kb else ""
    )
    return Status(
        kb=kb,
        outdated=sum(row["count"] for row in outdated),
        to_relink=sum(row["count"] for row in behind),
        done=stored.get("done", 0),
        queued=waiting.get("queued", 0),
        running=waiting.get("running", 0),
        cancelled=waiting.get("cancelled", 0),
        entities=sum(row["count"] for row in steady_rows(store, cypher.COUNT_ENTITIES)),
        facts=sum(row["count"] for row in steady_rows(store, cypher.COUNT_FACTS)),
        failures=[Failure(**row) for row in steady_rows(store, cypher.FAILED_DOCUMENTS)],
    )
