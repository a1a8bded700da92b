"""The graph object of the Python API. The command line is a thin layer over it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Any, Self, TypeAlias

from tqdm import tqdm

from triplemill.graph import transfer
from triplemill.graph.opening import graph_exists, open_store
from triplemill.graph.rdf import ExportFormat
from triplemill.graph.store import Row, Store
from triplemill.schemas.context import DEFAULT_PASSAGES, Context
from triplemill.schemas.corrections import Correction, Merge, Reject, Split
from triplemill.schemas.documents import Document
from triplemill.schemas.errors import InputError, NotFoundError, StoreError
from triplemill.schemas.kb import KbReport
from triplemill.schemas.knowledge import ExplainedEntity, Selection, distinct_names
from triplemill.schemas.reports import Failure, IngestReport, Status
from triplemill.schemas.settings import Settings, load_settings
from triplemill.services.direct import DirectAccess
from triplemill.services.following import Access, follow
from triplemill.services.holder import find_holder
from triplemill.services.progress import observer, show_failure
from triplemill.services.superseded import remove_superseded
from triplemill.workers import local
from triplemill.workers.kb_loading import relink_pending
from triplemill.workers.pipeline import load_extractor
from triplemill.workers.readers.rows import Listings
from triplemill.workers.sources import Source, read_sources

Location: TypeAlias = str | os.PathLike[str]


class Graph:
    """The graph in a folder or at a Neo4j address; by default, the one that the settings name.

    Close it, or use `with`.
    """

    def __init__(self, location: Location | None = None, *, create: bool = True) -> None:
        self._settings = _settings_for(location)
        folder = self._settings.data
        self._access: Access
        if self._settings.neo4j_uri:
            self._access = DirectAccess(self._settings)
        elif holder := find_holder(folder):
            from triplemill.services.remote import RemoteAccess  # Slow to import.

            self._access = RemoteAccess(holder)
        elif create or graph_exists(folder):
            self._access = DirectAccess(self._settings)
        else:
            raise StoreError(
                f"There is no graph in {folder}. Run `triplemill ingest` first, "
                "or set TRIPLEMILL_DATA."
            )

    def ingest(self, *sources: Source, progress: bool = False) -> IngestReport:
        """Takes paths of files and folders, `Document`s, dicts like them, and lists of these."""
        listings: Listings = {}
        items = read_sources(sources, self._settings.data, listings)
        if store := self._local_store():
            with observer(sources, self._settings, progress) as observe:
                report = local.ingest(items, store, self._settings, observe)
        else:
            report = self._queue(items, progress)
        report.removed = remove_superseded(self._access, listings)
        return report

    def retry(self, *, progress: bool = False) -> IngestReport:
        """Tries the failed documents again, and waits for them and for any that are queued."""
        self._require_models()
        return self._follow([self._access.retry()], progress)

    def refresh(self, *, progress: bool = False) -> IngestReport:
        """Extracts the outdated documents again, from their stored text."""
        self._require_models()
        return self._follow([self._access.refresh()], progress)

    def delete(self, *document_ids: str) -> list[Failure]:
        """Removes documents and all that rests on them alone. Returns the ids that were unknown."""
        failures = []
        for document_id in document_ids:
            try:
                self._access.delete(document_id)
            except NotFoundError as error:
                failures.append(Failure(source=document_id, cause=str(error)))
        return failures

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        return list(self.stream(cypher, parameters))

    def stream(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> Iterator[Row]:
        """As `query`, a row at a time."""
        return self._access.stream(cypher, parameters)

    def entity(self, entity_id: str) -> ExplainedEntity | None:
        """The entity that this id, current or earlier, stands for, and why it is one."""
        try:
            return self._access.entity(entity_id)
        except NotFoundError:
            return None

    def context(self, question: str, limit: int = DEFAULT_PASSAGES) -> Context:
        """The passages and facts that bear on a question, with their sources."""
        return self._access.context(question, limit)

    def merge(self, first_id: str, second_id: str) -> Correction:
        """Makes two entities one, in later documents too."""
        return self._access.correct(Merge(kind="merge", entities=(first_id, second_id)))

    def split(
        self, entity_id: str, *, documents: Iterable[str] = (), mentions: Iterable[str] = ()
    ) -> Correction:
        """Makes a new entity of its mentions in these documents, and of these mentions."""
        parts = {"documents": distinct_names(documents), "mentions": distinct_names(mentions)}
        return self._access.correct(Split(kind="split", entity=entity_id, **parts))

    def reject(self, subject_id: str, relation: str, object_id: str) -> Correction:
        """Keeps a fact and its inverse out of the graph. Their claims stay."""
        request = Reject(kind="reject", subject=subject_id, relation=relation, object=object_id)
        return self._access.correct(request)

    def corrections(self) -> list[Correction]:
        return self._access.corrections()

    def undo(self, correction_id: str) -> None:
        self._access.undo(correction_id)

    def load_kb(self, path: Location, *, progress: bool = False) -> KbReport:
        """Replaces the KB, and links the documents that are already in the graph."""
        name = os.fsencode(path).decode(errors="replace")
        return self._access.load_kb(Path(path), name, Path(name).name, progress)

    def unload_kb(self, *, progress: bool = False) -> KbReport:
        return self._access.unload_kb(progress)

    def rebuild(self, *, progress: bool = False) -> None:
        """Derives entities, links and facts again from the evidence, the KB and the corrections."""
        self._access.rebuild(progress)

    def export(
        self,
        output: Location | IO[bytes],
        format: str | None = None,  # noqa: A002
        *,
        min_confidence: float = 0,
        relations: Iterable[str] = (),
        documents: Iterable[str] = (),
        inferred: bool = True,
    ) -> None:
        """Writes RDF. Without `format`: the one that a path's suffix names, or else Turtle."""
        formats = [each.value for each in ExportFormat]
        suffix = Path(output).suffix[1:] if isinstance(output, str | os.PathLike) else None
        name = format or (suffix if suffix in formats else "ttl")
        if name not in formats:
            raise InputError(f"There is no format {name!r}. Use one of {', '.join(formats)}.")
        part = Selection.of(min_confidence, relations, documents, inferred)
        if isinstance(output, str | os.PathLike):
            with TemporaryFile() as draft:  # A refused export leaves an earlier file whole.
                self._access.export(draft, ExportFormat(name), part)
                draft.seek(0)
                with Path(output).open("wb") as file:
                    copyfileobj(draft, file)
        else:
            self._access.export(output, ExportFormat(name), part)

    def status(self) -> Status:
        return self._access.status()

    def copy_to(self, location: Location, *, merge: bool = False, progress: bool = False) -> None:
        """Copies the graph to a folder or a Neo4j address, without extracting again."""
        settings = _settings_for(location)
        with closing(open_store(settings)) as target:
            if not merge and not transfer.is_empty(target):
                raise StoreError(
                    f"The graph in {location} is not empty. Name an empty one, "
                    "or add --merge to replace documents of the same ids and keep the rest."
                )
            records = tqdm(
                self._access.dump(), "Copying", unit="doc", disable=None if progress else True
            )
            transfer.load(target, records)
            relink_pending(target, settings, progress)

    def close(self) -> None:
        self._access.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _local_store(self) -> Store | None:
        """The store, if extraction for it is this process's job."""
        if isinstance(self._access, DirectAccess) and not self._settings.redis_url:
            return self._access.store
        return None

    def _require_models(self) -> None:
        """Without them, fail now instead of waiting for ever."""
        if self._local_store():
            load_extractor(self._settings)

    def _queue(self, items: Iterable[Document | Failure], progress: bool) -> IngestReport:
        unreadable: list[Failure] = []

        def documents() -> Iterator[Document]:
            for item in tqdm(
                items, "Queueing", unit="doc", leave=False, disable=None if progress else True
            ):
                if isinstance(item, Failure):
                    unreadable.append(item)
                    if progress:
                        show_failure(item)
                else:
                    yield item

        report = self._follow(self._access.submit(documents()), progress)
        return IngestReport(done=report.done, failures=unreadable + report.failures)

    def _follow(self, job_ids: Sequence[str], progress: bool) -> IngestReport:
        report = follow(self._access, job_ids, progress)
        for failure in report.failures if progress else ():
            show_failure(failure)
        return report


def _settings_for(location: Location | None) -> Settings:
    settings = load_settings()
    if location is None or location == settings.neo4j_uri:
        return settings
    # The workers on this Redis write to the graph that the settings name, not to this one.
    if isinstance(location, str) and "://" in location:
        return settings.model_copy(update={"neo4j_uri": location, "redis_url": None})
    return settings.model_copy(
        update={"data": Path(location), "neo4j_uri": None, "redis_url": None}
    )
