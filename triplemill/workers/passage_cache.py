"""This machine's index of the graph's passages. It catches up with the graph when it is used."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Lock
from weakref import WeakKeyDictionary

from triplemill.graph.cypher import lookups
from triplemill.graph.cypher import passages as cypher
from triplemill.graph.store import Run, Store
from triplemill.models.head_sets import CORPUS, PASSAGES, head_digest, locate_heads
from triplemill.models.passages.index import IndexedDocument, PassageIndex
from triplemill.schemas.batches import batches
from triplemill.schemas.errors import StoreError
from triplemill.schemas.passages import Passages
from triplemill.schemas.settings import Settings, cache_name

DOCUMENTS_PER_READ = 200
_opening = Lock()
_open: WeakKeyDictionary[Store, PassageIndex] = WeakKeyDictionary()


def index_path(settings: Settings) -> Path:
    if not settings.neo4j_uri:
        return settings.data / "passages.sqlite"
    return settings.cache / "passages" / f"{cache_name(settings.neo4j_uri)}.sqlite"


@contextmanager
def current_index(
    store: Store, settings: Settings, run: Run, deleted: str | None = None
) -> Iterator[PassageIndex]:
    """Naming a document that was just `deleted` saves listing all that are left."""
    path = index_path(settings)
    try:
        with _opening:
            if store not in _open:
                path.parent.mkdir(parents=True, exist_ok=True)
                _open[store] = PassageIndex(path)
        encoder = head_digest(locate_heads(settings.heads).holding(CORPUS) / PASSAGES)
        with store.steady():  # Before the index's lock, as in a transaction.
            if _open[store].state != {**run(cypher.STATE)[0], "encoder": encoder}:
                with _open[store].changing():
                    _catch_up(_open[store], run, encoder, deleted)
        yield _open[store]
    except sqlite3.Error as error:
        raise StoreError(
            f"Cannot use the passage index ({error}). Check the disk, or delete {path}: "
            "it is built again from the graph."
        ) from error


def _catch_up(index: PassageIndex, run: Run, encoder: str, deleted: str | None) -> None:
    had, now = index.state, {**run(cypher.STATE)[0], "encoder": encoder}
    is_same = (
        had and had["revision"] and all(had[name] == now[name] for name in ("epoch", "encoder"))
    )
    if not is_same or had["revision"] > now["revision"]:
        index.clear()
        had = {"revision": 0, "deletions": now["deletions"]}
    if deleted and now["deletions"] == had["deletions"] + 1 and index.of_documents([deleted]):
        index.remove([deleted])
    elif now["deletions"] != had["deletions"]:
        index.remove(index.documents() - {row["id"] for row in run(lookups.DOCUMENT_IDS)})
    changed = sorted(row["id"] for row in run(cypher.CHANGED, revision=had["revision"]))
    for some in batches(changed, DOCUMENTS_PER_READ):
        index.remove(some)
        for row in run(cypher.PASSAGES, ids=some):
            passages = Passages.from_json(row["passages"])
            if passages.encoder != encoder:  # Until `refresh`, it is found by its words.
                passages = replace(passages, vectors=bytes(len(passages.vectors)))
            index.add(IndexedDocument(row["id"], row["title"] or "", row["text"], passages))
    index.note(now)
