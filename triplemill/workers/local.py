"""Runs the pipeline in this process: threads extract, and the caller's thread writes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeAlias, TypeVar

from triplemill.graph.lookups import current_ids, has_task
from triplemill.graph.store import Store
from triplemill.graph.tasks import Outcome, record
from triplemill.schemas.documents import Document
from triplemill.schemas.reports import Failure, IngestReport
from triplemill.schemas.settings import Settings
from triplemill.workers.inference import settle
from triplemill.workers.kb_cache import KbCache
from triplemill.workers.kb_loading import relink
from triplemill.workers.pipeline import Pipeline, write_batches

Result = TypeVar("Result")
Item: TypeAlias = Document | Failure
Observer: TypeAlias = Callable[[Failure | None], None]
"""Called once for each item, with its failure if it has one."""

QUEUED_PER_THREAD = 16
QUEUED_CHARACTERS = 1_000_000
"""A text's features take a thousand times its size, so long texts do not run side by side."""


def extract_all(
    items: Iterable[Item], settings: Settings, load: Callable[[], Callable[[Document], Result]]
) -> Iterator[tuple[Item, Result | Failure]]:
    """Each item with its outcome. Documents keep their order.

    `load` gives the work to do, and is not called before there is a document to do it on.
    """
    queue: deque[tuple[Document, Future[Result]]] = deque()

    def is_full(incoming: Document) -> bool:
        characters = len(incoming.text) + sum(len(document.text) for document, _ in queue)
        return len(queue) >= QUEUED_PER_THREAD * settings.threads or characters > QUEUED_CHARACTERS

    def oldest() -> tuple[Document, Result]:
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
            queue.append((item, pool.submit(load(), item)))
        while queue:
            yield oldest()
    finally:
        pool.shutdown(cancel_futures=True)


def ingest(
    items: Iterable[Item], store: Store, settings: Settings, observe: Observer
) -> IngestReport:
    report = IngestReport()

    @cache
    def pipeline() -> Pipeline:
        return Pipeline(settings, KbCache(settings).current(store))

    def is_settled(document: Document) -> bool:
        is_current = document.id in current_ids(store, [document], pipeline().extractor.name)
        return is_current and not has_task(store, document.id)

    def changed() -> Iterator[Item]:
        for item in items:
            if isinstance(item, Document) and is_settled(item):
                report.unchanged += 1
                observe(None)
            else:
                yield item

    def outcomes() -> Iterator[Outcome]:
        for item, outcome in extract_all(changed(), settings, lambda: pipeline().evidence):
            failure = outcome if isinstance(outcome, Failure) else outcome.failure
            if failure:
                report.failures.append(failure)
            else:
                report.done += 1
            observe(failure)
            if isinstance(item, Document) and not isinstance(outcome, Failure):
                yield item, outcome

    for batch in write_batches(outcomes()):
        if stale := record(store, batch):  # Another process has replaced the KB.
            pipeline.cache_clear()
            relink(stale, store, settings)
    settle(store, settings)
    return report
