"""Context for a QA system."""

from typing import Annotated

from fastapi import APIRouter, Query

from triplemill.schemas.context import DEFAULT_PASSAGES, LONGEST_QUESTION, MOST_PASSAGES, Context
from triplemill.services.http.common import Access

router = APIRouter(tags=["context"])


@router.get("/context")
def context(
    access: Access,
    q: Annotated[str, Query(max_length=LONGEST_QUESTION, description="The question.")],
    limit: Annotated[int, Query(ge=1, le=MOST_PASSAGES)] = DEFAULT_PASSAGES,
) -> Context:
    """The passages and facts that bear on a question, the best first, with their sources."""
    return access.context(q, limit)
