"""Works through the queue in this process, when there is no Redis."""

import time
from threading import Event, Thread
from typing import Self

from triplemill.graph import tasks
from triplemill.graph.store import Store
from triplemill.schemas.errors import TriplemillError
from triplemill.schemas.settings import Settings
from triplemill.workers.inference import is_due
from triplemill.workers.queued import IDS_PER_MESSAGE, PAUSE_AFTER_ERROR_SECONDS, log, work_on

IDLE_SECONDS = 2
STOP_SECONDS = 20


class BackgroundRunner:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._wanted, self._stopping = Event(), Event()
        self._threads = [Thread(target=self._run, daemon=True) for _ in range(settings.threads)]
        self._next_sweep = 0.0
        self.problem: str | None = None
        """Why documents are not being processed, such as models that cannot be downloaded."""

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._wanted.set()
        deadline = time.monotonic() + STOP_SECONDS
        for thread in self._threads:  # What is cut short returns to the queue with its lease.
            thread.join(max(deadline - time.monotonic(), 0))

    def announce(self) -> None:
        self._wanted.set()

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._step()
                self.problem = None
            except Exception as error:  # The documents stay in the queue, so try again.
                self.problem = str(error)
                log.error("%s", error, exc_info=not isinstance(error, TriplemillError))
                self._stopping.wait(PAUSE_AFTER_ERROR_SECONDS)

    def _step(self) -> None:
        if time.monotonic() >= self._next_sweep:
            self._next_sweep = time.monotonic() + self._settings.lease_seconds / 4
            tasks.requeue_expired(self._store)
        if (ids := tasks.queued_ids(self._store, IDS_PER_MESSAGE)) or is_due(self._store):
            work_on(ids, self._store, self._settings)
        elif self._wanted.wait(IDLE_SECONDS) and not self._stopping.is_set():
            self._wanted.clear()
