"""A knowledge base's entries, and links to them."""

import re
from typing import NamedTuple

from pydantic import BaseModel

WIKIDATA_ID = re.compile(r"Q[1-9][0-9]{0,15}")


class KbType(NamedTuple):
    id: str
    label: str
    """The id again, where the KB gives no label."""


class KbEntry(NamedTuple):
    id: str
    name: str
    aliases: list[str]
    types: list[KbType]
    description: str


class Link(NamedTuple):
    kb_id: str
    fine_types: list[str]


class KbSummary(BaseModel, frozen=True):
    version: str
    """A digest of the entries."""
    source: str
    entries: int
    parts: int
    """The graph keeps the entries in this many pieces."""


class KbReport(BaseModel):
    entries: int
    relinked: int
    """Documents."""


def wikidata_number(kb_id: str) -> int:
    """0 for an id that is not Wikidata's."""
    return int(kb_id[1:]) if WIKIDATA_ID.fullmatch(kb_id) else 0
