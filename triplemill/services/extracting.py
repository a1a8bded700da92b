"""Extraction without a graph."""

from collections.abc import Iterator
from datetime import date as Date
from functools import cache

from triplemill.schemas.documents import parse_document
from triplemill.schemas.extraction import Extraction
from triplemill.schemas.reports import Failure
from triplemill.schemas.settings import Settings, load_settings
from triplemill.services.progress import observer
from triplemill.workers import local
from triplemill.workers.kb_cache import KbCache
from triplemill.workers.pipeline import Pipeline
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
    return _pipeline(load_settings()).extraction(document)


def extract_many(*sources: Source, progress: bool = False) -> Iterator[Extraction | Failure]:
    """Takes what `Graph.ingest` takes, and writes no graph."""
    settings = load_settings()
    load = cache(lambda: _pipeline(settings).extraction_or_failure)
    with observer(sources, settings, progress) as observe:
        for _, outcome in local.extract_all(read_sources(sources, settings.data), settings, load):
            observe(outcome if isinstance(outcome, Failure) else None)
            yield outcome


def _pipeline(settings: Settings) -> Pipeline:
    """It links to the KB of the graph that the settings name, if that has one."""
    return Pipeline(settings, KbCache(settings).current_without_store())
