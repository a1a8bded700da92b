"""The durable queue. A document is accepted once its Task is in the graph.

A Task is queued, running (under a lease), failed or cancelled, and is deleted in the transaction
that writes its document. Every transaction locks tasks, in order, and then the graph,
so that workers wait for each other instead of deadlocking.
"""

import os
import socket
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from uuid import uuid4

from triplemill.graph.cypher import tasks as cypher
from triplemill.graph.evidence import Evidence
from triplemill.graph.rebuilding import write_graph
from triplemill.graph.store import Row, Run, Store, steady_rows
from triplemill.graph.writer import remove_documents, replace_documents
from triplemill.schemas.documents import Document

Outcome = tuple[Document, Evidence | None]
"""Without evidence, the graph already holds the document as it is."""


@dataclass(frozen=True)
class Claim:
    token: str
    documents: list[Document]
    attempt: int


def task_row(document: Document, status: str, **more: str | None) -> Row:
    payload = document.model_dump_json()
    return {"document": document.id, "payload": payload, "status": status, "attempts": 0, **more}


def lock(run: Run, ids: Collection[str], wanted: Callable[[Row], bool]) -> list[str]:
    """The ids whose tasks are as `wanted` once they are locked."""
    return [row["id"] for row in run(cypher.LOCK_TASKS, ids=sorted(ids)) if wanted(row)]


def queued_ids(store: Store, limit: int) -> list[str]:
    return [row["id"] for row in steady_rows(store, cypher.QUEUED, limit=limit)]


def claim(store: Store, ids: Collection[str], lease_seconds: float) -> Claim | None:
    """Takes those that were never tried, or else a single one.

    A document that was running when its worker died goes alone from then on, so that the one
    that kills workers takes no others with it.
    """
    token = uuid4().hex

    def take(run: Run) -> list[Row]:
        waiting = [
            row for row in run(cypher.LOCK_TASKS, ids=sorted(ids)) if row["status"] == "queued"
        ]
        chosen = [
            row["id"] for row in [one for one in waiting if not one["attempts"]] or waiting[:1]
        ]
        worker = f"{socket.gethostname()}:{os.getpid()}"
        lease = round(1000 * lease_seconds)
        return run(cypher.CLAIM, ids=chosen, token=token, worker=worker, milliseconds=lease)

    rows = store.write(take)
    documents = [Document.model_validate_json(row["payload"]) for row in rows]
    return Claim(token, documents, rows[0]["attempts"]) if rows else None


def extend_lease(store: Store, held: Claim, lease_seconds: float) -> None:
    def extend(run: Run) -> None:
        ids = lock(
            run, [each.id for each in held.documents], lambda row: row["token"] == held.token
        )
        run(cypher.EXTEND_LEASE, ids=ids, milliseconds=round(1000 * lease_seconds))

    store.write(extend)


def requeue_expired(store: Store) -> list[str]:
    """Takes back the documents of workers that stopped renewing their leases."""
    expired = [row["id"] for row in steady_rows(store, cypher.EXPIRED)]

    def requeue(run: Run) -> list[str]:
        ids = lock(run, expired, lambda row: row["status"] == "running" and row["expired"])
        run(cypher.UPDATE_TASKS, ids=ids, change={"status": "queued"})
        return ids

    return store.write(requeue) if expired else []


def record(
    store: Store, outcomes: Sequence[Outcome], token: str | None = None, is_last: bool = False
) -> list[str]:
    """Writes documents and settles their tasks, in one transaction.

    The queue's last stay running until `release`, so that a job ends after the corpus pass.
    With a token, a document that was since deleted, sent again or claimed by another is dropped.
    Returns the documents that were linked to another KB than the graph now has.
    """

    def write(run: Run) -> list[str]:
        held = lock(
            run, [each.id for each, _ in outcomes], lambda row: token in (None, row["token"])
        )
        kept = [outcome for outcome in outcomes if token is None or outcome[0].id in held]
        stale = replace_documents(run, [evidence for _, evidence in kept if evidence])
        failed = {
            document.id: task_row(document, "failed", error=evidence.document["error"])
            for document, evidence in kept
            if evidence and "error" in evidence.document
        }
        if failed:
            run(cypher.PUT_TASKS, rows=list(failed.values()))
        if not is_last and (done := [each for each in held if each not in failed]):
            run(cypher.DELETE_TASKS, ids=done)
        return stale

    return write_graph(store, write)


def release(store: Store, held: Claim) -> None:
    def write(run: Run) -> None:
        ids = [each.id for each in held.documents]
        run(cypher.DELETE_TASKS, ids=lock(run, ids, lambda row: row["token"] == held.token))

    store.write(write)


def delete_document(store: Store, document_id: str) -> bool:
    """Whether there was such a document, stored or waiting."""

    def delete(run: Run) -> bool:
        waiting = lock(run, [document_id], lambda _: True)
        run(cypher.DELETE_TASKS, ids=waiting)
        return bool(remove_documents(run, [document_id]) + waiting)

    return write_graph(store, delete)
