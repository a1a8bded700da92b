"""Small questions about the graph."""

from triplemill.graph import cypher
from triplemill.graph.store import Row, Store
from triplemill.schemas.documents import Document
from triplemill.schemas.reports import Failure, Status


def is_current(store: Store, document: Document, extractor: str) -> bool:
    """Whether the graph already holds this very document, extracted by these very heads."""
    expected = {"status": "done", "digest": document.digest(), "extractor": extractor}
    return list(store.read(cypher.DOCUMENT_STATE, {"id": document.id})) == [expected]


def resolve_entity(store: Store, entity_id: str) -> Row | None:
    rows = list(store.read(cypher.RESOLVE_ENTITY, {"id": entity_id}))
    return rows[0]["entity"] if rows else None


def graph_status(store: Store) -> Status:
    documents = {row["status"]: row["count"] for row in store.read(cypher.COUNT_DOCUMENTS)}
    return Status(
        done=documents.get("done", 0),
        entities=sum(row["count"] for row in store.read(cypher.COUNT_ENTITIES)),
        facts=sum(row["count"] for row in store.read(cypher.COUNT_FACTS)),
        failures=[
            Failure(source=row["id"], cause=row["error"])
            for row in store.read(cypher.FAILED_DOCUMENTS)
        ],
    )
