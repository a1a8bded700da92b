"""Replaces the graph's KB, and links the documents that are already there to it."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tqdm import tqdm

from triplemill.graph import kb
from triplemill.graph.cypher import lookups
from triplemill.graph.rebuilding import (
    DOCUMENTS_PER_TRANSACTION,
    begin_rebuild,
    finish_rebuild,
    write_graph,
)
from triplemill.graph.store import Store, steady_rows
from triplemill.graph.writer import read_evidence
from triplemill.schemas.batches import batches
from triplemill.schemas.kb import KbEntry, KbReport
from triplemill.schemas.settings import Settings
from triplemill.workers.inference import settle
from triplemill.workers.kb_cache import KbCache
from triplemill.workers.pipeline import linking_heads


def load_kb(
    entries: Callable[[], Iterator[KbEntry]],
    source: str,
    store: Store,
    settings: Settings,
    progress: bool = False,
) -> KbReport:
    """Until the new KB is indexed and stored whole, the earlier one stays in use."""
    summary, hidden = kb.summarise(entries(), source), None if progress else True
    shown = tqdm(entries(), "Indexing", summary.entries, unit="entry", disable=hidden)
    KbCache(settings).build(summary.version, shown)
    for number, part in enumerate(kb.packed(entries())):
        kb.put_part(store, summary.version, number, part)
    kb.switch_kb(store, summary)
    return KbReport(entries=summary.entries, relinked=relink_pending(store, settings, progress))


def unload_kb(store: Store, settings: Settings, progress: bool = False) -> KbReport:
    kb.switch_kb(store, None)
    return KbReport(entries=0, relinked=relink_pending(store, settings, progress))


def rebuild(store: Store, settings: Settings, progress: bool = False) -> None:
    """Entities, links and facts, from the evidence, the KB and the corrections."""
    store.write(begin_rebuild)
    finish_rebuild(store, progress)
    if kb.current_kb(store):
        ids = sorted(row["id"] for row in steady_rows(store, lookups.DOCUMENT_IDS))
        relink(ids, store, settings, progress)
    relink_pending(store, settings, progress)


def relink_pending(store: Store, settings: Settings, progress: bool = False) -> int:
    """How many documents were linked to another KB than the graph's."""
    KbCache(settings).current(store)
    relinked: set[str] = set()
    while ids := kb.linked_to_another(store, kb.current_kb(store)):
        relink(ids, store, settings, progress)
        relinked.update(ids)
    settle(store, settings)
    return len(relinked)


def relink(ids: Sequence[str], store: Store, settings: Settings, progress: bool = False) -> None:
    shown = tqdm(ids, "Linking", unit="doc", disable=None if progress else True)
    with ThreadPoolExecutor(settings.threads) as pool:
        for some in batches(shown, DOCUMENTS_PER_TRANSACTION):
            link = partial(linking_heads(settings).link, kb=KbCache(settings).current(store))
            stored = write_graph(store, partial(read_evidence, ids=some))
            write_graph(store, partial(kb.write_links, list(pool.map(link, stored))))
