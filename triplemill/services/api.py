"""The Python API. The command line is a thin layer over it."""

import os
from collections.abc import Iterator, Mapping
from datetime import date as Date
from pathlib import Path
from typing import IO, Any, Self

from triplemill.graph import lookups, rdf
from triplemill.graph.opening import graph_exists, open_store
from triplemill.graph.store import Row
from triplemill.schemas.documents import parse_document
from triplemill.schemas.errors import InputError, StoreError
from triplemill.schemas.extraction import Extraction
from triplemill.schemas.reports import Failure, IngestReport, Status
from triplemill.schemas.settings import load_settings
from triplemill.services.progress import observer
from triplemill.workers import local
from triplemill.workers.pipeline import load_extractor
from triplemill.workers.sources import Source, read_sources


def extract(
    text: str,
    *,
    id: str = "text",  # noqa: A002
    title: str | None = None,
    date: str | Date | None = None,
    url: str | None = None,
) -> Extraction:
    """The entities and facts of one text. For files, use `extract_many`."""
    document = parse_document({"id": id, "text": text, "title": title, "date": date, "url": url})
    settings = load_settings()
    return load_extractor(settings.heads, settings.cache).extract(document)


def extract_many(*sources: Source, progress: bool = False) -> Iterator[Extraction | Failure]:
    """Takes what `Graph.ingest` takes, and writes no graph."""
    settings = load_settings()
    with observer(sources, settings, progress) as observe:
        for _, outcome in local.extract_all(read_sources(sources, settings.data), settings):
            observe(outcome if isinstance(outcome, Failure) else None)
            yield outcome


class Graph:
    """The knowledge graph in `folder`, by default TRIPLEMILL_DATA. Close it, or use `with`."""

    def __init__(
        self, folder: str | os.PathLike[str] | None = None, *, create: bool = True
    ) -> None:
        self._settings = load_settings()
        if folder is not None:
            self._settings.data = Path(folder)
        if not create and not graph_exists(self._settings.data):
            raise StoreError(
                f"There is no graph in {self._settings.data}. "
                "Run `triplemill ingest` first, or set TRIPLEMILL_DATA."
            )
        self._store = open_store(self._settings.data)

    def ingest(self, *sources: Source, progress: bool = False) -> IngestReport:
        """Takes paths of files and folders, `Document`s, dicts like them, and lists of these."""
        items = read_sources(sources, self._settings.data)
        with observer(sources, self._settings, progress) as observe:
            return local.ingest(items, self._store, self._settings, observe)

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        return list(self.stream(cypher, parameters))

    def stream(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> Iterator[Row]:
        """As `query`, a row at a time."""
        return self._store.read(cypher, parameters)

    def entity(self, entity_id: str) -> Row | None:
        """The properties of the entity that this id, current or earlier, stands for."""
        return lookups.resolve_entity(self._store, entity_id)

    def export(self, output: str | os.PathLike[str] | IO[bytes], format: str | None = None) -> None:  # noqa: A002
        """Writes RDF. Without `format`: the one that a path's suffix names, or else Turtle."""
        formats = [each.value for each in rdf.ExportFormat]
        suffix = Path(output).suffix[1:] if isinstance(output, str | os.PathLike) else None
        name = format or (suffix if suffix in formats else "ttl")
        if name not in formats:
            raise InputError(f"There is no format {name!r}. Use one of {', '.join(formats)}.")
        if isinstance(output, str | os.PathLike):
            with Path(output).open("wb") as file:
                self.export(file, name)
        else:
            rdf.export(self._store, output, rdf.ExportFormat(name), self._settings.base_iri)

    def status(self) -> Status:
        return lookups.graph_status(self._store)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
