"""Merging, splitting and rejecting, and undoing those."""

from typing import Annotated

from fastapi import APIRouter, Body

from triplemill.schemas.corrections import Correction, Request
from triplemill.services.http.common import Access

router = APIRouter(prefix="/corrections", tags=["corrections"])


@router.post("", status_code=201)
def correct(request: Annotated[Request, Body(discriminator="kind")], access: Access) -> Correction:
    """The graph has changed by the time of the answer."""
    return access.correct(request)


@router.get("")
def corrections(access: Access) -> list[Correction]:
    """Those in force, the oldest first."""
    return access.corrections()


@router.delete("/{correction_id}", status_code=204)
def undo(correction_id: str, access: Access) -> None:
    access.undo(correction_id)
