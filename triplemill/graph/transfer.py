"""A graph as a stream of records, from which any store can rebuild it without extracting."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial
from itertools import groupby

from triplemill.graph import kb
from triplemill.graph.corrections import put_correction, stored_corrections
from triplemill.graph.cypher import former_ids, lookups, tasks
from triplemill.graph.evidence import Evidence, Linking
from triplemill.graph.rebuilding import DOCUMENTS_PER_TRANSACTION, write_graph
from triplemill.graph.store import Row, Run, Store, steady_rows
from triplemill.graph.writer import read_evidence, replace_documents
from triplemill.schemas.batches import batches
from triplemill.schemas.kb import KbSummary
from triplemill.schemas.passages import Passages

ANY_STATUS = ["queued", "running", "failed", "cancelled"]


def dump(store: Store) -> Iterator[Row]:
    """Each record's first key says what it is."""
    if summary := kb.current_kb(store):
        for number, part in enumerate(kb.read_parts(store, summary)):
            yield {"kb": summary.model_dump(), "number": number, "part": part}
    yield from ({"correction": row} for row in stored_corrections(store))
    # Tasks first: one that finishes meanwhile is then among the documents.
    waiting = [row["id"] for row in steady_rows(store, tasks.WITH_STATUS, statuses=ANY_STATUS)]
    for some in batches(waiting, DOCUMENTS_PER_TRANSACTION):
        yield from steady_rows(store, tasks.TASKS_BY_ID, ids=some)
    ids = sorted(row["id"] for row in steady_rows(store, lookups.DOCUMENT_IDS))
    for some in batches(ids, DOCUMENTS_PER_TRANSACTION):
        yield from write_graph(store, partial(_documents, some))


def is_empty(store: Store) -> bool:
    counts = [*store.read(lookups.COUNT_DOCUMENTS), *store.read(tasks.COUNT_TASKS)]
    return not any(row["count"] for row in counts)


def load(store: Store, records: Iterable[Row]) -> None:
    """A graph that has a KB keeps it."""
    for kind, own in groupby(records, lambda record: next(iter(record))):
        if kind == "kb" and not kb.current_kb(store):
            for record in own:
                kb.put_part(store, record["kb"]["version"], record["number"], record["part"])
            kb.switch_kb(store, KbSummary(**record["kb"]))
        elif kind == "correction":
            for record in own:
                write_graph(store, partial(put_correction, record["correction"]))
        elif kind != "kb":
            for some in batches(own, DOCUMENTS_PER_TRANSACTION):
                write_graph(store, partial(_put_tasks if kind == "task" else _put_documents, some))


def _documents(ids: list[str], run: Run) -> list[Row]:
    found = read_evidence(run, ids)
    formers = run(former_ids.OF_DOCUMENTS, ids=ids)
    return [
        {
            "document": evidence.document,
            "mentions": evidence.mentions,
            "claims": [[ends.subject, ends.object, row] for ends, row in evidence.claims.items()],
            "linking": asdict(evidence.linking),
            "spatial": evidence.spatial,
            "passages": evidence.passages.to_json(),
            "former_ids": [row for row in formers if row["document"] == evidence.document["id"]],
        }
        for evidence in found
    ]


def _put_tasks(records: list[Row], run: Run) -> None:
    waiting = [record["task"] for record in records]
    for task in waiting:
        if task["status"] == "running":
            task.update(status="queued", attempts=0, token=None)
    run(tasks.PUT_TASKS, rows=waiting)


def _put_documents(records: list[Row], run: Run) -> None:
    replace_documents(run, [_evidence(record) for record in records])
    formers = [row for record in records for row in record["former_ids"]]
    run(former_ids.DELETE, ids=[row["id"] for row in formers])
    run(former_ids.CREATE, rows=formers)


def _evidence(record: Row) -> Evidence:
    linking = Linking(**record["linking"])
    evidence = Evidence(
        record["document"],
        record["mentions"],
        {},
        linking,
        record["spatial"],
        Passages.from_json(record["passages"]),
    )
    for claim in record["claims"]:
        evidence.add_claim(*claim)
    return evidence
