"""Works through accepted documents. Celery children and background threads both run this."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Event, Thread
from typing import TypeVar

from triplemill.graph import tasks
from triplemill.graph.lookups import current_ids
from triplemill.graph.store import Store
from triplemill.schemas.errors import StoreError, StoreUnavailableError
from triplemill.schemas.settings import Settings
from triplemill.workers.inference import settle
from triplemill.workers.kb_cache import KbCache
from triplemill.workers.kb_loading import relink
from triplemill.workers.pipeline import Pipeline, write_batches

Result = TypeVar("Result")
IDS_PER_MESSAGE = 16
MOST_ATTEMPTS = 3
PAUSE_AFTER_ERROR_SECONDS = 10
GAVE_UP = (
    f"Its worker died or could not write it, {MOST_ATTEMPTS} times. "
    "Read the workers' logs, give them more memory or divide the document, then retry."
)
log = logging.getLogger("triplemill")


def work_on(ids: Collection[str], store: Store, settings: Settings) -> None:
    """Safe to repeat, and to run beside another call with the same ids.

    Without ids it runs the corpus pass alone.
    """
    if not ids:
        _patiently(partial(settle, store, settings))
        return
    pipeline = Pipeline(settings, _patiently(partial(KbCache(settings).current, store)))
    waiting = set(ids)
    while waiting and (
        held := _patiently(partial(tasks.claim, store, waiting, settings.lease_seconds))
    ):
        with _renewing(store, held, settings.lease_seconds):
            _write(held, store, settings, pipeline)
        waiting -= {document.id for document in held.documents}


def _write(held: tasks.Claim, store: Store, settings: Settings, pipeline: Pipeline) -> None:
    is_last = False
    for outcomes in write_batches(_outcomes(held, store, pipeline)):
        is_last = is_last or not _patiently(partial(tasks.queued_ids, store, 1))
        if stale := _patiently(partial(tasks.record, store, outcomes, held.token, is_last)):
            _patiently(partial(relink, stale, store, settings))
    if is_last:
        try:
            _patiently(partial(settle, store, settings))
        finally:  # The documents are written, and an idle worker tries the pass again.
            _patiently(partial(tasks.release, store, held))


def _outcomes(held: tasks.Claim, store: Store, pipeline: Pipeline) -> Iterator[tasks.Outcome]:
    current = _patiently(partial(current_ids, store, held.documents, pipeline.extractor.name))
    for document in held.documents:
        if held.attempt > MOST_ATTEMPTS:
            yield document, pipeline.failure(document, GAVE_UP)
        elif document.id in current:
            yield document, None
        else:
            yield document, pipeline.evidence(document)


def _patiently(call: Callable[[], Result]) -> Result:
    """Waits out an outage of the store, which is no fault of the document's."""
    while True:
        try:
            return call()
        except StoreUnavailableError as error:
            log.warning("%s", error)
            time.sleep(2)


@contextmanager
def _renewing(store: Store, held: tasks.Claim, lease_seconds: float) -> Iterator[None]:
    finished = Event()

    def renew() -> None:
        while not finished.wait(lease_seconds / 4):
            with suppress(StoreError):
                tasks.extend_lease(store, held, lease_seconds)

    Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
