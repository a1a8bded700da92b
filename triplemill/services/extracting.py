"""Extraction without a graph."""

from collections.abc import Iterator
from datetime import date as Date

from triplemill.schemas.documents import parse_document
from triplemill.schemas.extraction import Extraction
from triplemill.schemas.reports import Failure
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
