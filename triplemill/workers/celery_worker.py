"""A Celery prefork worker."""

import os
import socket
import time
from contextlib import closing
from functools import cache
from pathlib import Path
from threading import Thread

from celery.signals import worker_ready

from triplemill.graph.opening import open_store
from triplemill.graph.store import Store
from triplemill.schemas.errors import InputError, TriplemillError
from triplemill.schemas.settings import Settings
from triplemill.workers.broker import TASK, Broker, celery_app
from triplemill.workers.queued import PAUSE_AFTER_ERROR_SECONDS, log, work_on

SWEEP_SECONDS = 2


def run_worker(settings: Settings, children: int, heartbeat: Path | None) -> None:
    """Each child loads its own models after the fork, and runs them on one core."""
    if not settings.redis_url:
        raise InputError(
            "A worker needs a queue. Set TRIPLEMILL_REDIS_URL and TRIPLEMILL_NEO4J_URI."
        )
    url = settings.redis_url.get_secret_value()
    with closing(open_store(settings)) as store, closing(Broker(url, store)) as broker:
        if problem := broker.problem:
            raise InputError(problem)
    app = celery_app(url)

    @cache
    def own_store() -> Store:
        return open_store(settings)

    def extract(ids: list[str]) -> None:
        try:
            work_on(ids, own_store(), settings)
        except TriplemillError as error:  # The documents stay in the queue.
            log.error("%s", error)
            time.sleep(PAUSE_AFTER_ERROR_SECONDS)

    app.task(name=TASK)(extract)
    worker_ready.connect(lambda **_: _start_sweeper(settings, url, heartbeat), weak=False)
    name = f"triplemill-{os.getpid()}@{socket.gethostname()}"
    # Without these, a worker may stop consuming after Redis restarts (celery#8091).
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(
        ["--quiet", "worker", f"--concurrency={children}", f"--hostname={name}", *alone]
    )


def _start_sweeper(settings: Settings, url: str, heartbeat: Path | None) -> None:
    def sweep() -> None:
        with closing(open_store(settings)) as store, closing(Broker(url, store)) as broker:
            while True:
                broker.sweep()
                if heartbeat and not broker.problem:
                    heartbeat.touch()
                time.sleep(SWEEP_SECONDS)

    def keep_sweeping() -> None:
        while True:
            try:
                sweep()
            except Exception as error:  # Redis and Neo4j may both go away for a while.
                log.warning("Cannot look for waiting documents: %s", error)
                time.sleep(SWEEP_SECONDS)

    Thread(target=keep_sweeping, daemon=True).start()
