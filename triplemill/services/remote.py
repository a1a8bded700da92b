"""The graph through the `triplemill serve` that holds the embedded store."""

import gzip
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from urllib.parse import quote

import httpx

from triplemill.graph.rdf import ExportFormat
from triplemill.graph.store import Row
from triplemill.schemas import errors
from triplemill.schemas.batches import batches
from triplemill.schemas.context import Context
from triplemill.schemas.corrections import Correction, Request
from triplemill.schemas.documents import Document
from triplemill.schemas.kb import KbReport
from triplemill.schemas.knowledge import ExplainedEntity, Selection
from triplemill.schemas.reports import Job, Status
from triplemill.services import limits
from triplemill.services.holder import Holder
from triplemill.workers.kb_files import listed_line
from triplemill.workers.kb_staging import staged

DOCUMENTS_PER_REQUEST = 20_000
BYTES_PER_REQUEST = 32 * 2**20
ERRORS = {400: errors.QueryError, 404: errors.NotFoundError, 422: errors.InputError}


class RemoteAccess:
    """Has the methods of `DirectAccess`."""

    def __init__(self, holder: Holder) -> None:
        self._client = httpx.Client(
            base_url=holder.url,
            headers={"Authorization": f"Bearer {holder.token}"},
            timeout=httpx.Timeout(None, connect=5),
            trust_env=False,
        )

    def problem(self) -> str | None:
        with self._open("GET", "/health", allow=503) as response:
            return next(iter(json.loads(response.read())["problems"]), None)

    def submit(self, documents: Iterable[Document]) -> list[str]:
        lines = (document.model_dump_json().encode() for document in documents)
        headers = {"Content-Type": "application/x-ndjson"}
        return [
            self._call("POST", "/documents", content=b"\n".join(some), headers=headers)["id"]
            for some in batches(lines, DOCUMENTS_PER_REQUEST, BYTES_PER_REQUEST, len)
        ]

    def retry(self) -> str:
        return Job(**self._call("POST", "/retry")).id

    def refresh(self) -> str:
        return Job(**self._call("POST", "/refresh")).id

    def job(self, job_id: str, offset: int = 0, limit: int = 100) -> Job:
        return Job(
            **self._call("GET", f"/jobs/{job_id}", params={"offset": offset, "limit": limit})
        )

    def delete(self, document_id: str) -> None:
        self._call("DELETE", f"/documents/{_segment(document_id)}")

    def stream(self, cypher: str, parameters: Mapping[str, Any] | None) -> Iterator[Row]:
        query = {"query": cypher, "parameters": parameters or {}, "limit": limits.MOST_ROWS}
        result = self._call("POST", "/cypher", json=query)
        if result["truncated"]:
            raise errors.QueryError(
                f"The service cut the result after {len(result['rows']):,} rows. "
                "Page with SKIP and LIMIT, or stop `triplemill serve` and run the query again."
            )
        rows: list[Row] = result["rows"]
        return iter(rows)

    def entity(self, entity_id: str) -> ExplainedEntity:
        return ExplainedEntity(
            **self._call("GET", f"/entities/{_segment(entity_id)}", params={"limit": 1})
        )

    def context(self, question: str, limit: int) -> Context:
        asked = question.encode(errors="replace").decode()
        return Context(**self._call("GET", "/context", params={"q": asked, "limit": limit}))

    def correct(self, request: Request) -> Correction:
        return Correction(**self._call("POST", "/corrections", json=request.model_dump()))

    def corrections(self) -> list[Correction]:
        return [Correction(**row) for row in self._call("GET", "/corrections")]

    def undo(self, correction_id: str) -> None:
        self._call("DELETE", f"/corrections/{_segment(correction_id)}")

    def load_kb(self, path: Path, name: str, source: str, progress: bool = False) -> KbReport:
        """Only the entries are sent: a dump is mostly other things."""
        with staged(path, name, progress) as entries, TemporaryFile() as spool:
            with gzip.open(spool, "wt", compresslevel=1) as packed:
                packed.writelines(map(listed_line, entries()))
            spool.seek(0)
            parameters = {"name": "entries.jsonl.gz", "source": source}
            return KbReport(**self._call("PUT", "/kb", params=parameters, content=spool))

    def unload_kb(self, progress: bool = False) -> KbReport:
        return KbReport(**self._call("DELETE", "/kb"))

    def rebuild(self, progress: bool = False) -> None:
        self._call("POST", "/rebuild")

    def export(self, output: IO[bytes], style: ExportFormat, part: Selection) -> None:
        filters = {
            "relation": part.relations,
            "document": part.documents,
            "inferred": part.inferred,
        }
        parameters = {"format": style.value, "min_confidence": part.min_confidence, **filters}
        with self._open("GET", "/export", params=parameters) as response:
            output.writelines(response.iter_bytes())

    def status(self) -> Status:
        return Status(**self._call("GET", "/status"))

    def dump(self) -> Iterator[Row]:
        with self._open("GET", "/dump") as response:
            yield from map(json.loads, response.iter_lines())

    def close(self) -> None:
        self._client.close()

    def _call(self, method: str, path: str, **request: Any) -> Any:
        with self._open(method, path, **request) as response:
            return json.loads(response.read() or "null")

    @contextmanager
    def _open(
        self, method: str, path: str, allow: int = 0, **request: Any
    ) -> Iterator[httpx.Response]:
        try:
            with self._client.stream(method, path, **request) as response:
                if response.is_error and response.status_code != allow:
                    response.read()
                    raise ERRORS.get(response.status_code, errors.StoreError)(
                        response.json()["detail"]
                    )
                yield response
        except httpx.HTTPError as error:
            raise errors.StoreUnavailableError(
                f"The service at {self._client.base_url} stopped answering ({error}). "
                "Start it again: documents that it accepted are kept."
            ) from error


def _segment(identifier: str) -> str:
    return quote(identifier, safe="").replace(".", "%2E")
