"""Tells Celery workers, through Redis, which documents are waiting.

Redis holds nothing that the graph lacks. Whenever its queue is empty it is filled again from
the graph, so a lost message only delays a document, and a repeated one finds nothing to claim.
"""

from collections.abc import Sequence

from celery import Celery
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

from triplemill.graph import tasks
from triplemill.graph.store import Store
from triplemill.schemas.batches import batches
from triplemill.schemas.errors import InputError
from triplemill.workers.inference import is_due
from triplemill.workers.queued import IDS_PER_MESSAGE

QUEUE = "triplemill"
TASK = "triplemill.extract"
IDS_PER_REFILL = 4096
TIMEOUT_SECONDS = 3


class Broker:
    def __init__(self, url: str, store: Store) -> None:
        try:
            self._redis = Redis.from_url(
                url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS
            )
        except ValueError as error:
            raise InputError(
                "TRIPLEMILL_REDIS_URL is not a Redis address. Write it as redis://localhost:6379/0."
            ) from error
        self._app = celery_app(url)
        self._store = store

    @property
    def problem(self) -> str | None:
        try:
            self._redis.ping()
        except RedisError as error:
            return f"Redis does not answer ({error}). Start it, or correct TRIPLEMILL_REDIS_URL."
        return None

    def announce(self) -> None:
        try:
            if not self._redis.exists(QUEUE):
                self._send(tasks.queued_ids(self._store, IDS_PER_REFILL))
                if is_due(self._store):
                    self._app.send_task(TASK, [[]], retry=False)  # The corpus pass.
        except (RedisError, OperationalError):
            pass  # Every worker announces again within seconds.

    def sweep(self) -> None:
        self._send(tasks.requeue_expired(self._store))
        self.announce()

    def close(self) -> None:
        self._app.close()
        self._redis.close()

    def _send(self, ids: Sequence[str]) -> None:
        for some in batches(ids, IDS_PER_MESSAGE):
            self._app.send_task(TASK, [some], retry=False)


def celery_app(url: str) -> Celery:
    app = Celery("triplemill", broker=url, set_as_current=False)
    app.conf.update(
        task_default_queue=QUEUE,
        task_ignore_result=True,
        # A child takes its next message only when it is free. Leases, not acks, recover work.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_prefetch_count_reduction=False,
        broker_transport_options={
            "socket_connect_timeout": TIMEOUT_SECONDS,
            "socket_keepalive": True,
            # An ack that fails while Redis is away would hold the child's one slot for ever.
            "ack_emulation": False,
        },
        task_time_limit=3600,
    )
    return app
