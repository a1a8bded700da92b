"""Removes the documents of rows that a file no longer has."""

import re
from contextlib import suppress

from triplemill.graph.cypher.lookups import IDS_BETWEEN
from triplemill.schemas.errors import NotFoundError
from triplemill.services.following import Access
from triplemill.workers.readers.rows import ROW_DIGITS, Listings


def remove_superseded(access: Access, listings: Listings) -> int:
    """A row's id comes from its content, so editing the row would leave its old version behind."""
    removed = 0
    for file_id, current in listings.items():
        given = re.compile(f"{re.escape(file_id)}#[0-9a-f]{{{ROW_DIGITS}}}")
        rows = access.stream(IDS_BETWEEN, {"least": f"{file_id}#", "most": f"{file_id}#g"})
        for old in filter(given.fullmatch, sorted({row["id"] for row in rows} - current)):
            with suppress(NotFoundError):
                access.delete(old)
                removed += 1
    return removed
