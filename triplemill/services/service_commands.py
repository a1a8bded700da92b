"""The `serve` and `worker` commands. They import their frameworks only when they run."""

from pathlib import Path
from typing import Annotated

import typer

from triplemill.schemas.settings import load_settings
from triplemill.services.device_option import Device


def serve(
    host: Annotated[
        str, typer.Option(help="Any but loopback needs TRIPLEMILL_API_KEY.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    _: Device = None,
) -> None:
    """Serve the HTTP API. Without Redis it also extracts."""
    from triplemill.services.http.server import run_server

    run_server(load_settings(), host, port)


def worker(
    concurrency: Annotated[
        int | None, typer.Option(min=1, help="Child processes. By default, one for each core.")
    ] = None,
    heartbeat: Annotated[
        Path | None, typer.Option(help="Touch this file while Redis and Neo4j answer.")
    ] = None,
    _: Device = None,
) -> None:
    """Run a Celery worker that extracts queued documents."""
    from triplemill.workers.celery_worker import run_worker

    settings = load_settings()
    run_worker(settings, concurrency or settings.threads, heartbeat)
