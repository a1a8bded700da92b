"""Runs the pipeline in this process: threads extract, and the caller's thread writes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeAlias

from triplemill.graph.lookups import has_task, is_current
from triplemill.graph.store import Store
from triplemill.graph.tasks import Outcome, record
from triplemill.schemas.documents import Document
from triplemill.schemas.extraction import Extraction
from triplemill.schemas.reports import Failure, IngestReport
from triplemill.schemas.settings import Settings
from triplemill.workers.pipeline import evidence_of, extract_document, load_extractor, write_batches

Item: TypeAlias = Document | Failure
Observer: TypeAlias = Callable[[Failure | None], None]
"""Called once for each item, with its failure if it has one."""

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

    def is_settled(document: Document) -> bool:
        extractor = load_extractor(settings.heads, settings.cache)
        return is_current(store, document, extractor.name) and not has_task(store, document.id)

    def changed() -> Iterator[Item]:
        for item in items:
            if isinstance(item, Document) and is_settled(item):
                report.unchanged += 1
                observe(None)
            else:
                yield item

    def outcomes() -> Iterator[Outcome]:
        for item, outcome in extract_all(changed(), settings):
            if isinstance(outcome, Failure):
                report.failures.append(outcome)
                observe(outcome)
            else:
                report.done += 1
                observe(None)
            if isinstance(item, Document):
                yield item, evidence_of(item, outcome)

    for batch in write_batches(outcomes()):
        record(store, batch)
    return report
