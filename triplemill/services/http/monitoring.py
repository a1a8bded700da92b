"""Health, status and Prometheus metrics."""

import time
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import REGISTRY, Gauge, Histogram, generate_latest
from pydantic import BaseModel
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from triplemill.schemas.errors import TriplemillError
from triplemill.schemas.reports import Status
from triplemill.services.http.common import Access

router = APIRouter(tags=["monitoring"])
open_router = APIRouter(tags=["monitoring"])
DOCUMENTS = Gauge("triplemill_documents", "Documents by status.", ["status"])
ENTITIES = Gauge("triplemill_entities", "Entities in the graph.")
FACTS = Gauge("triplemill_facts", "Facts in the graph.")
STORE_UP = Gauge("triplemill_store_up", "1 if the store answered this scrape.")
REQUESTS = Histogram(
    "triplemill_request_seconds", "Time to an answer's headers.", ["route", "status"]
)


class Health(BaseModel):
    status: Literal["ok", "failing"]
    problems: list[str]


@open_router.get("/health", responses={503: {"model": Health}})
def health(access: Access, response: Response) -> Health:
    """Whether the store answers and documents can be processed. Needs no key."""
    problems = [problem] if (problem := access.problem()) else []
    try:
        list(access.store.read("RETURN 1 AS one"))
    except TriplemillError as error:
        problems.append(str(error))
    response.status_code = 503 if problems else 200
    return Health(status="failing" if problems else "ok", problems=problems)


@router.get("/status")
def status(access: Access) -> Status:
    return access.status()


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(access: Access) -> Response:
    try:
        state = access.status()
    except TriplemillError:
        STORE_UP.set(0)
    else:
        STORE_UP.set(1)
        ENTITIES.set(state.entities)
        FACTS.set(state.facts)
        for name in ("queued", "running", "done", "failed", "cancelled"):
            DOCUMENTS.labels(name).set(getattr(state, name))
    return Response(generate_latest(REGISTRY), media_type="text/plain; version=0.0.4")


class Timing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", "other")
                REQUESTS.labels(route, message["status"]).observe(time.perf_counter() - started)
            await send(message)

        await self._app(scope, receive, timed)
