"""Users' Cypher."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from threading import BoundedSemaphore, Thread

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, JsonValue, field_validator

from triplemill.graph.guard import guard
from triplemill.graph.store import timed_out
from triplemill.schemas.errors import BusyError
from triplemill.services import limits
from triplemill.services.direct import DirectAccess
from triplemill.services.http.common import Access

router = APIRouter(tags=["queries"])
GRACE_SECONDS = 5
_slots = BoundedSemaphore(limits.QUERIES_AT_ONCE)


class CypherQuery(BaseModel):
    query: str = Field(
        max_length=limits.QUERY_CHARACTERS, examples=["MATCH (e:Person) RETURN e.name"]
    )
    parameters: dict[str, JsonValue] = {}
    limit: int = Field(limits.DEFAULT_ROWS, ge=1, le=limits.MOST_ROWS, strict=True)

    @field_validator("parameters")
    @classmethod
    def _fit_the_stores(cls, parameters: dict[str, JsonValue]) -> dict[str, JsonValue]:
        def within_64_bits(digits: str) -> None:
            if abs(int(digits)) >= 2**63:
                raise ValueError("an integer is past 64 bits")

        json.loads(json.dumps(parameters, ensure_ascii=False).encode(), parse_int=within_64_bits)
        return parameters


class CypherResult(BaseModel):
    rows: list[dict[str, JsonValue]]
    truncated: bool = Field(description="Whether there were more rows than these.")


@router.post("/cypher", response_model=CypherResult)
async def cypher(body: CypherQuery, access: Access) -> Response:
    """Runs a query that only reads.

    A node is `{labels, properties}`, a relationship `{type, properties}` and a path
    `{nodes, relationships}`.
    """
    answer = asyncio.wrap_future(_in_own_thread(lambda: _run(access, body)))
    try:
        content = await asyncio.wait_for(answer, access.settings.query_seconds + GRACE_SECONDS)
    except TimeoutError:
        raise timed_out() from None
    return Response(content, media_type="application/json")


def _run(access: DirectAccess, body: CypherQuery) -> bytes:
    statement = guard(body.query, body.parameters)
    rows: list[bytes] = []
    size, truncated = 0, False
    seconds = access.settings.query_seconds
    with closing(access.store.read_untrusted(statement, body.parameters, seconds)) as results:
        for row in results:
            encoded = json.dumps(row, ensure_ascii=False).encode(errors="replace")
            size += len(encoded)
            if truncated := len(rows) == body.limit or size > limits.RESULT_BYTES:
                break
            rows.append(encoded)
    return b'{"rows":[%b],"truncated":%b}' % (b",".join(rows), json.dumps(truncated).encode())


def _in_own_thread(work: Callable[[], bytes]) -> Future[bytes]:
    """A query that the store cannot stop then holds a slot, not one of the server's threads."""
    if not _slots.acquire(blocking=False):
        raise BusyError(f"{limits.QUERIES_AT_ONCE} queries are running. Try again shortly.")
    future: Future[bytes] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        finally:
            _slots.release()

    Thread(target=run, daemon=True).start()
    return future
