"""Runs the pipeline in this process: threads extract, and the caller's thread writes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeAlias

from triplemill.graph.evidence import Evidence
from triplemill.graph.lookups import is_current
from triplemill.graph.store import Store
from triplemill.graph.writer import replace_documents
from triplemill.schemas.documents import Document
from triplemill.schemas.extraction import Extraction
from triplemill.schemas.reports import Failure, IngestReport
from triplemill.schemas.settings import Settings
from triplemill.workers.pipeline import evidence_of, extract_document, load_extractor

Item: TypeAlias = Document | Failure
Observer: TypeAlias = Callable[[Failure | None], None]
"""Called once for each item, with its failure if it has one."""

WRITE_DOCUMENTS = 16
WRITE_CHARACTERS = 50_000
QUEUED_PER_THREAD = 16
QUEUED_CHARACTERS = 1_000_000
"""A text's features take a thousand times its size, so long texts do not run side by side."""


def extract_all(
    items: Iterable[Item], settings: Settings
) -> Iterator[tuple[Item, Extraction | Failure]]:
    """Each item with its outcome. Documents keep their order."""
    queue: deque[tuple[Document, Future[Extraction | Failure]]] = deque()

    def is_full(incoming: Document) -> bool:
        characters = len(incoming.text) + sum(len(document.text) for document, _ in queue)
        return len(queue) >= QUEUED_PER_THREAD * settings.threads or characters > QUEUED_CHARACTERS

    def oldest() -> tuple[Document, Extraction | Failure]:
        document, future = queue.popleft()
        return document, future.result()

    pool = ThreadPoolExecutor(settings.threads)
    try:
        for item in items:
            if isinstance(item, Failure):
                yield item, item
                continue
            while queue and (is_full(item) or queue[0][1].done()):
                yield oldest()
            extractor = load_extractor(settings.heads, settings.cache)
            queue.append((item, pool.submit(extract_document, extractor, item)))
        while queue:
            yield oldest()
    finally:
        pool.shutdown(cancel_futures=True)


def ingest(
    items: Iterable[Item], store: Store, settings: Settings, observe: Observer
) -> IngestReport:
    report = IngestReport()

    def changed() -> Iterator[Item]:
        for item in items:
            if isinstance(item, Document) and is_current(
                store, item, load_extractor(settings.heads, settings.cache).name
            ):
                report.unchanged += 1
                observe(None)
            else:
                yield item

    batch: list[Evidence] = []
    for item, outcome in extract_all(changed(), settings):
        if isinstance(item, Document):
            batch.append(evidence_of(item, outcome))
        characters = sum(len(evidence.document["text"]) for evidence in batch)
        if len(batch) >= WRITE_DOCUMENTS or characters >= WRITE_CHARACTERS:
            replace_documents(store, batch)
            batch = []
        if isinstance(outcome, Failure):
            report.failures.append(outcome)
            observe(outcome)
        else:
            report.done += 1
            observe(None)
    if batch:
        replace_documents(store, batch)
    return report
