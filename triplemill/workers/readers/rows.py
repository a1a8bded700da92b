"""A file's rows as documents."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from triplemill.schemas.documents import Document, parse_document
from triplemill.schemas.errors import InputError
from triplemill.schemas.reports import Failure

ROW_DIGITS = 16
Listings: TypeAlias = dict[str, set[str]]
"""For each file that was read without a failure, the ids that its rows were given."""


class Row(NamedTuple):
    place: str
    fields: Mapping[str, Any] | InputError


class Found(NamedTuple):
    source: str
    document: Document


def read_row(source: str, fields: Mapping[str, Any]) -> Found | Failure:
    try:
        return Found(source, parse_document(fields))
    except InputError as error:
        return Failure(source=source, cause=str(error))


def read_rows(
    rows: Iterable[Row], name: str, file_id: str | None, listings: Listings
) -> Iterator[Found | Failure]:
    """A row without an id gets one from its file and its content, so that rows can move."""
    given_ids, count, is_whole = set(), 0, True
    for place, fields in rows:
        source, count = f"{name}:{place}", count + 1
        if isinstance(fields, InputError):
            item: Found | Failure = Failure(source=source, cause=str(fields))
        elif file_id and fields.get("id") is None:
            digest = hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()
            given_ids.add(identifier := f"{file_id}#{digest[:ROW_DIGITS]}")
            item = read_row(source, {**fields, "id": identifier})
        else:
            item = read_row(source, fields)
        is_whole &= isinstance(item, Found)
        yield item
    if not count:
        raise InputError("The file is empty. Add rows or remove it.")
    if file_id and given_ids and is_whole:
        listings[file_id] = given_ids
