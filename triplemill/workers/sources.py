"""Everything that a run is given, as one stream of documents with distinct ids."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from triplemill.schemas.documents import Document
from triplemill.schemas.reports import Failure
from triplemill.workers.readers import Found, read_path, read_row

OneSource: TypeAlias = str | os.PathLike[str] | Document | Mapping[str, Any]
Source: TypeAlias = OneSource | Iterable[OneSource]


def read_sources(sources: Iterable[Source], skip: Path) -> Iterator[Document | Failure]:
    numbered = enumerate(_flatten(sources), 1)
    return distinct(item for number, source in numbered for item in _read(source, number, skip))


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


def _read(source: OneSource, number: int, skip: Path) -> Iterable[Found | Failure]:
    if isinstance(source, str | os.PathLike):
        return read_path(Path(source), skip)
    row = source.model_dump() if isinstance(source, Document) else source
    return [read_row(f"document {number}", row)]
