"""Users' Cypher."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from io import StringIO
from threading import BoundedSemaphore, Thread

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, JsonValue, field_validator

from triplemill.graph.guard import guard
from triplemill.graph.store import timed_out
from triplemill.schemas.errors import BusyError, TooLargeError
from triplemill.services import limits
from triplemill.services.direct import DirectAccess
from triplemill.services.http.common import Access
from triplemill.services.output import RowFormat, write_rows

router = APIRouter(tags=["queries"])
CSV = "text/csv"
GRACE_SECONDS = 5
_slots = BoundedSemaphore(limits.QUERIES_AT_ONCE)


class CypherQuery(BaseModel):
    query: str = Field(
        max_length=limits.QUERY_CHARACTERS, examples=["MATCH (e:Person) RETURN e.name"]
    )
    parameters: dict[str, JsonValue] = {}
    limit: int = Field(limits.DEFAULT_ROWS, ge=1, le=limits.MOST_ROWS, strict=True)
    element_ids: bool = Field(
        False,
        strict=True,
        description="Gives nodes `element_id` and relationships `start` and `end`, for drawing.",
    )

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


@router.post("/cypher", response_model=CypherResult, responses={200: {"content": {CSV: {}}}})
async def cypher(body: CypherQuery, request: Request, access: Access) -> Response:
    """Runs a query that only reads.

    A node is `{labels, properties}`, a relationship `{type, properties}` and a path
    `{nodes, relationships}`.
    """
    render = _csv if CSV in request.headers.get("accept", "") else _json
    answer = asyncio.wrap_future(_in_own_thread(lambda: render(*_run(access, body))))
    try:
        return await asyncio.wait_for(answer, access.settings.query_seconds + GRACE_SECONDS)
    except TimeoutError:
        raise timed_out() from None


def _run(access: DirectAccess, body: CypherQuery) -> tuple[list[bytes], bool]:
    statement = guard(body.query, body.parameters)
    rows: list[bytes] = []
    size, truncated = 0, False
    seconds = access.settings.query_seconds
    results = access.store.read_untrusted(statement, body.parameters, seconds, body.element_ids)
    with closing(results):
        for row in results:
            encoded = json.dumps(row, ensure_ascii=False).encode(errors="replace")
            size += len(encoded)
            if truncated := len(rows) == body.limit or size > limits.RESULT_BYTES:
                break
            rows.append(encoded)
    return rows, truncated


def _json(rows: list[bytes], truncated: bool) -> Response:
    content = b'{"rows":[%b],"truncated":%b}' % (b",".join(rows), json.dumps(truncated).encode())
    return Response(content, media_type="application/json")


def _csv(rows: list[bytes], truncated: bool) -> Response:
    if truncated:  # CSV has no place to say so.
        raise TooLargeError(f"There are over {len(rows):,} rows. Raise `limit`, or add a LIMIT.")
    write_rows(map(json.loads, rows), RowFormat.CSV, output := StringIO(newline=""))
    return Response(output.getvalue(), media_type=CSV)


def _in_own_thread(work: Callable[[], Response]) -> Future[Response]:
    """A query that the store cannot stop then holds a slot, not one of the server's threads."""
    if not _slots.acquire(blocking=False):
        raise BusyError(f"{limits.QUERIES_AT_ONCE} queries are running. Try again shortly.")
    future: Future[Response] = Future()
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
