"""Finding entities, and reading their facts."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from triplemill.graph import lookups
from triplemill.graph.rdf import describe_entity
from triplemill.schemas.knowledge import ExplainedEntity, KnownEntity, KnownFact
from triplemill.services.direct import require
from triplemill.services.http.common import Access, Limit, Offset
from triplemill.services.http.negotiation import RDF_TYPES, negotiate

router = APIRouter(prefix="/entities", tags=["entities"])


class EntityPage(BaseModel):
    entities: list[KnownEntity]
    next_offset: int | None


class EntityWithFacts(ExplainedEntity):
    facts: list[KnownFact]
    next_offset: int | None


@router.get("")
def search(
    access: Access,
    q: Annotated[str, Query(max_length=500, description="Part of a name or alias.")] = "",
    kind: Annotated[str | None, Query(alias="type", pattern="^[A-Z][A-Za-z0-9]{1,63}$")] = None,
    offset: Offset = 0,
    limit: Limit = 20,
) -> EntityPage:
    """Exact names come first."""
    found = lookups.search_entities(access.store, q.strip(), kind, offset, limit + 1)
    return EntityPage(entities=found[:limit], next_offset=offset + limit if found[limit:] else None)


@router.get(
    "/{entity_id}",
    response_model=EntityWithFacts,
    responses={200: {"content": {name: {} for name in RDF_TYPES}}},
)
def read(
    entity_id: str,
    request: Request,
    response: Response,
    access: Access,
    offset: Offset = 0,
    limit: Limit = 50,
    evidence: Annotated[int, Query(ge=1, le=100, description="Claims to show for a fact.")] = 5,
) -> EntityWithFacts | Response:
    """The entity with its variants and its facts both ways, or its RDF if that is accepted.

    This is the entity's IRI. An earlier id gives the current entity.
    """
    entity = require(lookups.resolve_entity(access.store, entity_id), "entity", entity_id)
    chosen = negotiate(request, ["application/json", *RDF_TYPES])
    if style := RDF_TYPES.get(chosen):
        content = describe_entity(access.store, entity, entity_id, style, access.settings.base_iri)
        return Response(content, media_type=chosen, headers={"Vary": "Accept"})
    response.headers["Vary"] = "Accept"
    facts = lookups.facts_of(access.store, entity, offset, limit + 1, evidence)
    return EntityWithFacts(
        **entity,
        variants=lookups.variants_of(access.store, entity),
        facts=facts[:limit],
        next_offset=offset + limit if facts[limit:] else None,
    )
