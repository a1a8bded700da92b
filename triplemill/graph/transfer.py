"""A graph as a stream of records, from which any store can rebuild it without extracting."""

from collections.abc import Iterable, Iterator
from functools import partial

from triplemill.graph.cypher import lookups, tasks, writing
from triplemill.graph.evidence import Evidence, FactKey
from triplemill.graph.store import Row, Run, Store, steady_rows
from triplemill.graph.writer import replace_documents
from triplemill.schemas.batches import batches

DOCUMENTS_PER_TRANSACTION = 25
ANY_STATUS = ["queued", "running", "failed", "cancelled"]


def dump(store: Store) -> Iterator[Row]:
    """Each record is one document with its evidence, or one task."""
    # Tasks first: one that finishes meanwhile is then among the documents.
    waiting = [row["id"] for row in steady_rows(store, tasks.WITH_STATUS, statuses=ANY_STATUS)]
    for some in batches(waiting, DOCUMENTS_PER_TRANSACTION):
        yield from steady_rows(store, tasks.TASKS_BY_ID, ids=some)
    ids = sorted(row["id"] for row in steady_rows(store, lookups.DOCUMENT_IDS))
    for some in batches(ids, DOCUMENTS_PER_TRANSACTION):
        yield from store.write(partial(_documents, some))


def is_empty(store: Store) -> bool:
    counts = [*store.read(lookups.COUNT_DOCUMENTS), *store.read(tasks.COUNT_TASKS)]
    return not any(row["count"] for row in counts)


def load(store: Store, records: Iterable[Row]) -> None:
    for some in batches(records, DOCUMENTS_PER_TRANSACTION):
        store.write(partial(_put, some))


def _documents(ids: list[str], run: Run) -> list[Row]:
    """Under the documents' locks, so that none is read while it is being replaced."""
    records: dict[str, Row] = {
        row["document"]["id"]: {**row, "mentions": {}, "claims": []}
        for row in run(writing.LOCK_DOCUMENTS, ids=ids)
    }
    for row in run(writing.MENTIONS_IN_DOCUMENTS, ids=list(records)):
        records[row["document"]]["mentions"][row["key"]] = row["mention"]
    for row in run(writing.CLAIMS_IN_DOCUMENTS, ids=list(records)):
        records[row.pop("document")]["claims"].append(row)
    return list(records.values())


def _put(records: list[Row], run: Run) -> None:
    waiting = [record["task"] for record in records if "task" in record]
    for task in waiting:
        if task["status"] == "running":
            task.update(status="queued", attempts=0, token=None)
    run(tasks.PUT_TASKS, rows=waiting)
    replace_documents(run, [_evidence(record) for record in records if "document" in record])


def _evidence(record: Row) -> Evidence:
    claims = {
        FactKey(row["subject"], row["claim"]["relation"], row["object"]): row["claim"]
        for row in record["claims"]
    }
    return Evidence(record["document"], record["mentions"], claims)
