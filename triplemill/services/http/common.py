"""What the routes share: the graph, paging and the shape of errors."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request
from pydantic import BaseModel

from triplemill.services.direct import DirectAccess
from triplemill.services.limits import PAGE_ITEMS


class Problem(BaseModel):
    detail: str
    """The cause and the remedy."""


async def _access(request: Request) -> DirectAccess:
    access: DirectAccess = request.app.state.access
    return access


Access = Annotated[DirectAccess, Depends(_access)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
Limit = Annotated[int, Query(ge=1, le=PAGE_ITEMS)]
PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": "Refused or failed"} for status in ("4XX", 422, "5XX")
}
