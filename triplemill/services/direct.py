"""The graph through its store. The HTTP service and the Python API both use this."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

from triplemill.graph import corrections, jobs, lookups, rdf, tasks, transfer
from triplemill.graph.opening import open_store
from triplemill.graph.store import Row
from triplemill.schemas.batches import batches
from triplemill.schemas.context import Context
from triplemill.schemas.corrections import Correction, Request
from triplemill.schemas.documents import Document
from triplemill.schemas.errors import InputError, ModelError, NotFoundError
from triplemill.schemas.kb import KbReport
from triplemill.schemas.knowledge import ExplainedEntity, Selection
from triplemill.schemas.reports import Job, Status
from triplemill.schemas.settings import Settings
from triplemill.workers import kb_loading
from triplemill.workers.background import BackgroundRunner
from triplemill.workers.inference import settle
from triplemill.workers.kb_staging import staged
from triplemill.workers.pipeline import current_recipe

if TYPE_CHECKING:
    from triplemill.workers.broker import Broker

Found = TypeVar("Found")
DOCUMENTS_PER_WRITE = 250
CHARACTERS_PER_WRITE = 2_000_000


def require(value: Found | None, kind: str, identifier: str) -> Found:
    if not value:
        raise NotFoundError(f"There is no {kind} {identifier!r}. Check the id.")
    return value


class DirectAccess:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = open_store(settings)
        self._resources = ExitStack()
        self._resources.callback(self.store.close)
        self._runner: Broker | BackgroundRunner | None = None

    def runner(self) -> "Broker | BackgroundRunner":
        """What works through the queue, started on first use."""
        if self._runner is None and self.settings.redis_url:
            from triplemill.workers import broker  # Celery is slow to import.

            self._runner = broker.Broker(self.settings.redis_url.get_secret_value(), self.store)
            self._resources.callback(self._runner.close)
        elif self._runner is None:
            self._runner = self._resources.enter_context(
                BackgroundRunner(self.store, self.settings)
            )
        return self._runner

    def problem(self) -> str | None:
        return self.runner().problem

    def submit(self, documents: Iterable[Document]) -> list[str]:
        """The ids of the jobs that hold them: here, always one."""
        job = jobs.create_job(self.store)
        for some in batches(
            documents, DOCUMENTS_PER_WRITE, CHARACTERS_PER_WRITE, lambda one: len(one.text)
        ):
            jobs.enqueue(self.store, job, some)
            self.runner().announce()
        return [job]

    def retry(self) -> str:
        job = jobs.retry_all(self.store)
        self.runner().announce()
        return job

    def refresh(self) -> str:
        job = jobs.redo_outdated(self.store, current_recipe(self.settings).name)
        self.runner().announce()
        return job

    def job(self, job_id: str, offset: int = 0, limit: int = 100) -> Job:
        return require(jobs.describe(self.store, job_id, offset, limit), "job", job_id)

    def delete(self, document_id: str) -> None:
        require(tasks.delete_document(self.store, document_id), "document", document_id)
        settle(self.store, self.settings, deleted=document_id)

    def stream(self, cypher: str, parameters: Mapping[str, Any] | None) -> Iterator[Row]:
        return self.store.read(cypher, parameters)

    def entity(self, entity_id: str) -> ExplainedEntity:
        with self.store.steady():
            entity = require(lookups.resolve_entity(self.store, entity_id), "entity", entity_id)
            return ExplainedEntity(**entity, variants=lookups.variants_of(self.store, entity))

    def context(self, question: str, limit: int) -> Context:
        from triplemill.workers.context.answer import answer  # It loads the trunk.

        return answer(self.store, self.settings, question, limit)

    def correct(self, request: Request) -> Correction:
        correction = corrections.correct(self.store, request)
        settle(self.store, self.settings)
        return correction

    def corrections(self) -> list[Correction]:
        return [Correction(**row) for row in corrections.stored_corrections(self.store)]

    def undo(self, correction_id: str) -> None:
        corrections.undo(self.store, correction_id)
        settle(self.store, self.settings)

    def load_kb(self, path: Path, name: str, source: str, progress: bool = False) -> KbReport:
        """`name` gives the format and begins each error. `source` is what `status` shows."""
        with staged(path, name, progress) as entries:
            return kb_loading.load_kb(entries, source, self.store, self.settings, progress)

    def unload_kb(self, progress: bool = False) -> KbReport:
        return kb_loading.unload_kb(self.store, self.settings, progress)

    def rebuild(self, progress: bool = False) -> None:
        kb_loading.rebuild(self.store, self.settings, progress)

    def export(self, output: IO[bytes], style: rdf.ExportFormat, part: Selection) -> None:
        rdf.export(self.store, output, style, self.settings.base_iri, part)

    def status(self) -> Status:
        extractor = None
        with suppress(InputError, ModelError):  # The graph can be counted without its models.
            extractor = current_recipe(self.settings).name
        return lookups.graph_status(self.store, extractor)

    def dump(self) -> Iterator[Row]:
        return transfer.dump(self.store)

    def close(self) -> None:
        self._resources.close()
