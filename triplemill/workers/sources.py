"""Everything that a run is given, as one stream of documents with distinct ids."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from triplemill.schemas.documents import Document
from triplemill.schemas.reports import Failure
from triplemill.workers.readers.folders import read_path
from triplemill.workers.readers.rows import Found, Listings, read_row

OneSource: TypeAlias = str | os.PathLike[str] | Document | Mapping[str, Any]
Source: TypeAlias = OneSource | Iterable[OneSource]


def read_sources(
    sources: Iterable[Source], skip: Path, listings: Listings | None = None
) -> Iterator[Document | Failure]:
    """`listings` is filled as files are read."""

    def read() -> Iterator[Found | Failure]:
        for number, source in enumerate(_flatten(sources), 1):
            if isinstance(source, str | os.PathLike):
                yield from read_path(Path(source), skip, {} if listings is None else listings)
            else:
                row = source.model_dump() if isinstance(source, Document) else source
                yield read_row(f"document {number}", row)

    return distinct(read())


def distinct(items: Iterable[Found | Failure]) -> Iterator[Document | Failure]:
    """A repeated document is read once. Of two different ones under one id, the second fails."""
    seen: dict[str, tuple[str, str]] = {}
    for item in items:
        if isinstance(item, Failure):
            yield item
            continue
        document, digest = item.document, item.document.digest()
        if document.id not in seen:
            seen[document.id] = (item.source, digest)
            yield document
        elif seen[document.id][1] != digest:
            cause = f"The id {document.id!r} is taken by {seen[document.id][0]}. Give it its own."
            yield Failure(source=item.source, cause=cause)


def _flatten(sources: Iterable[Source]) -> Iterator[OneSource]:
    for source in sources:
        if isinstance(source, str | os.PathLike | Document | Mapping):
            yield source
        else:
            yield from source
