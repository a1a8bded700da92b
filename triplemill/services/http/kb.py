"""Loading a KB, and rebuilding the graph. Each answers when it is done."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Lock
from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.concurrency import run_in_threadpool

from triplemill.schemas.errors import BusyError
from triplemill.schemas.kb import KbReport
from triplemill.services.http.common import Access
from triplemill.services.http.documents import BINARY

router = APIRouter(tags=["kb"])
FILE_BODY = {"required": True, "content": {"application/octet-stream": {"schema": BINARY}}}
_running = Lock()


@router.put("/kb", openapi_extra={"requestBody": FILE_BODY})
async def load(
    request: Request,
    access: Access,
    name: Annotated[str, Query(max_length=255, description="The file's name gives its format.")],
    source: Annotated[str | None, Query(max_length=255, include_in_schema=False)] = None,
) -> KbReport:
    """Replaces the KB with the file in the body, and relinks the documents."""
    with _alone(), NamedTemporaryFile() as spool:
        async for chunk in request.stream():
            spool.write(chunk)
        spool.flush()
        return await run_in_threadpool(access.load_kb, Path(spool.name), name, source or name)


@router.delete("/kb")
def unload(access: Access) -> KbReport:
    """Removes the KB and every link to it."""
    with _alone():
        return access.unload_kb()


@router.post("/rebuild", status_code=204)
def rebuild(access: Access) -> None:
    """Derives entities, links and facts again from the evidence, the KB and the corrections."""
    with _alone():
        access.rebuild()


@contextmanager
def _alone() -> Iterator[None]:
    if not _running.acquire(blocking=False):
        raise BusyError("A KB is being loaded or the graph rebuilt. Try again when that is done.")
    try:
        yield
    finally:
        _running.release()
