"""Derives the whole knowledge layer again from the evidence, in steps that survive a crash."""

from collections.abc import Callable, Sequence
from functools import partial
from uuid import uuid4

from tqdm import tqdm

from triplemill.graph.cypher import footprints, lookups
from triplemill.graph.cypher import standing as cypher
from triplemill.graph.standing import ClearingError
from triplemill.graph.store import Result, Run, Store, steady_rows
from triplemill.graph.writer import read_evidence, replace_documents
from triplemill.schemas.batches import batches

DOCUMENTS_PER_TRANSACTION = 25


def write_graph(store: Store, work: Callable[[Run], Result]) -> Result:
    """As `Store.write`, for work that takes the graph's lock. It helps a rebuild out of its way."""
    while True:
        try:
            return store.write(work)
        except ClearingError:
            while store.write(_clear_some):
                pass


def begin_rebuild(run: Run) -> None:
    run(cypher.BEGIN_REBUILD, token=uuid4().hex)


def finish_rebuild(store: Store, progress: bool = False) -> None:
    """Does nothing unless one was begun. Several processes may do this at once."""
    while token := steady_rows(store, cypher.REBUILD)[0]["token"]:
        while store.write(_clear_some):
            pass
        ids = sorted(row["id"] for row in steady_rows(store, lookups.DOCUMENT_IDS))
        shown = tqdm(ids, "Rebuilding", unit="doc", disable=None if progress else True)
        for some in batches(shown, DOCUMENTS_PER_TRANSACTION):
            write_graph(store, partial(_derive, some))
        store.write(partial(_end, token))


def _clear_some(run: Run) -> bool:
    """Whether there may be more to clear."""
    if not run(cypher.LOCK_GRAPH)[0]["clearing"]:
        return False
    if not any(run(statement)[0]["count"] for statement in cypher.CLEAR_SOME):
        run(cypher.END_CLEARING)
    return True


def _derive(ids: Sequence[str], run: Run) -> None:
    evidence = read_evidence(run, ids)
    done = {row["document"] for row in run(footprints.FOOTPRINTS, ids=ids) if row["marks"]}
    replace_documents(run, [one for one in evidence if one.document["id"] not in done])


def _end(token: str, run: Run) -> None:
    run(cypher.LOCK_GRAPH)
    run(cypher.END_REBUILD, token=token)
