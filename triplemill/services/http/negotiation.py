"""Chooses a format from the Accept header."""

from collections.abc import Sequence

import mimeparse
from fastapi import HTTPException, Request

from triplemill.graph.rdf import ExportFormat

# Turtle first, as the default.
RDF_TYPES = {style.media_type: style for style in (ExportFormat.TTL, *ExportFormat)}


def negotiate(request: Request, offered: Sequence[str]) -> str:
    """The first of `offered` wins a tie."""
    try:
        chosen: str = mimeparse.best_match(offered[::-1], request.headers.get("accept") or "*/*")
    except ValueError:
        chosen = ""
    if not chosen:
        raise HTTPException(406, f"Accept one of {', '.join(offered)}.")
    return chosen
