"""Jobs: the documents of one submission, followed, cancelled and retried together."""

from collections.abc import Iterable, Sequence
from functools import partial
from uuid import uuid4

from triplemill.graph.cypher import lookups, writing
from triplemill.graph.cypher import tasks as cypher
from triplemill.graph.evidence import stored_document
from triplemill.graph.rebuilding import DOCUMENTS_PER_TRANSACTION, write_graph
from triplemill.graph.standing import lock_graph
from triplemill.graph.store import Run, Store, steady_rows
from triplemill.graph.tasks import lock, task_row
from triplemill.schemas.batches import batches
from triplemill.schemas.documents import Document
from triplemill.schemas.reports import Failure, Job

TASKS_PER_WRITE = 500
AFRESH = {"status": "queued", "attempts": 0, "error": None, "token": None}


def create_job(store: Store) -> str:
    job = uuid4().hex
    store.write(lambda run: run(cypher.CREATE_JOB, job=job))
    return job


def enqueue(store: Store, job: str, documents: Sequence[Document]) -> None:
    """A document replaces any waiting one with its id, and earlier jobs then wait for this one."""
    rows = [task_row(each, "queued", job=job) for each in sorted(documents, key=lambda one: one.id)]

    def write(run: Run) -> None:
        run(cypher.PUT_TASKS, rows=rows)
        _join(run, job, [row["document"] for row in rows])

    store.write(write)


def reject(store: Store, job: str, failures: Sequence[Failure]) -> None:
    def write(run: Run) -> None:
        run(cypher.ADD_REJECTIONS, job=job, rows=[failure.model_dump() for failure in failures])
        run(cypher.GROW_JOB, job=job, count=len(failures))

    store.write(write)


def describe(store: Store, job: str, offset: int = 0, limit: int = 100) -> Job | None:
    """`offset` and `limit` page through its failures."""
    page = {"job": job, "offset": offset, "limit": limit}
    with store.steady():
        totals = [row["total"] for row in store.read(cypher.JOB_TOTAL, page)]
        counts = {row["status"]: row["count"] for row in store.read(cypher.COUNT_IN_JOB, page)}
        counts.pop(None, None)  # Tasks that were deleted while they were being counted.
        rows = store.read(cypher.FAILURES_IN_JOB, page) if "failed" in counts else ()
        failures = [Failure(**row) for row in rows]
    if not totals:
        return None
    more = offset + limit < counts.get("failed", 0)
    done = totals[0] - sum(counts.values())
    return Job(
        id=job,
        total=totals[0],
        done=done,
        failures=failures,
        next_offset=offset + limit if more else None,
        **counts,
    )


def cancel(store: Store, job: str) -> None:
    """Running documents finish, and those that a later job sent again stay."""
    rows = steady_rows(store, cypher.IN_JOB_WITH_STATUS, job=job, statuses=["queued"])
    ids = [row["id"] for row in rows if row["latest_job"] == job]
    _change(store, job, ids, ["queued"], {"status": "cancelled"})


def retry(store: Store, job: str) -> None:
    statuses = ["failed", "cancelled"]
    rows = steady_rows(store, cypher.IN_JOB_WITH_STATUS, job=job, statuses=statuses)
    ids = [row["id"] for row in rows]
    _change(store, job, ids, statuses, {**AFRESH, "job": job})


def retry_all(store: Store) -> str:
    """A new job of every document that failed or is still waiting."""
    job = create_job(store)
    rows = steady_rows(store, cypher.WITH_STATUS, statuses=["failed", "queued", "running"])
    ids = [row["id"] for row in rows]
    _change(store, job, ids, ["failed"], {**AFRESH, "job": job})
    return job


def redo_outdated(store: Store, extractor: str) -> str:
    """A new job of every document that another extractor made, unless a newer version waits."""
    job = create_job(store)

    def write(ids: list[str], run: Run) -> None:
        waiting = lock(run, ids, lambda _: True)
        lock_graph(run)  # Or a document deleted meanwhile would come back.
        rows = run(writing.DOCUMENTS, ids=sorted(set(ids).difference(waiting)))
        documents = [stored_document(row["document"]) for row in rows]
        run(cypher.PUT_TASKS, rows=[task_row(each, "queued", job=job) for each in documents])
        _join(run, job, ids)

    outdated = sorted(
        row["id"] for row in steady_rows(store, lookups.OUTDATED, extractor=extractor)
    )
    for some in batches(outdated, DOCUMENTS_PER_TRANSACTION):
        write_graph(store, partial(write, some))
    return job


def _change(
    store: Store, job: str, ids: Iterable[str], statuses: list[str], change: object
) -> None:
    def write(some: list[str], run: Run) -> None:
        run(
            cypher.UPDATE_TASKS,
            ids=lock(run, some, lambda row: row["status"] in statuses),
            change=change,
        )
        _join(run, job, some)

    for some in batches(ids, TASKS_PER_WRITE):
        store.write(partial(write, some))


def _join(run: Run, job: str, ids: list[str]) -> None:
    if joined := run(cypher.JOIN_JOB, job=job, ids=ids):
        run(cypher.GROW_JOB, job=job, count=len(joined))
