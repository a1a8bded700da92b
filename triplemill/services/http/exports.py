"""The whole graph, streamed."""

import json
from typing import IO, Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import StreamingResponse

from triplemill.graph.rdf import ExportFormat
from triplemill.schemas.knowledge import Selection
from triplemill.services.http.common import Access
from triplemill.services.http.negotiation import RDF_TYPES, negotiate
from triplemill.services.http.spooling import spooled

router = APIRouter(tags=["export"], default_response_class=StreamingResponse)
Repeated = Annotated[list[str], Query(default_factory=list, description="May be repeated.")]


@router.get("/export", responses={200: {"content": {name: {} for name in RDF_TYPES}}})
def export(
    request: Request,
    access: Access,
    relation: Repeated,
    document: Repeated,
    min_confidence: Annotated[float, Query(ge=0, le=1)] = 0,
    inferred: bool = True,
    style: Annotated[
        ExportFormat | None, Query(alias="format", description="Overrides Accept.")
    ] = None,
) -> StreamingResponse:
    """RDF. N-Quads also holds the evidence."""
    chosen = style or RDF_TYPES[negotiate(request, list(RDF_TYPES))]
    part = Selection.of(min_confidence, relation, document, inferred)
    chunks = spooled(lambda output: access.export(output, chosen, part))
    return StreamingResponse(chunks, media_type=chosen.media_type, headers={"Vary": "Accept"})


@router.get("/dump", include_in_schema=False)
def dump(access: Access) -> StreamingResponse:
    """What `triplemill copy` reads while this service holds the store."""

    def write(output: IO[bytes]) -> None:
        output.writelines(f"{json.dumps(record)}\n".encode() for record in access.dump())

    return StreamingResponse(spooled(write), media_type="application/x-ndjson")
