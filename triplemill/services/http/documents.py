"""Submitting, reading and deleting documents."""

import json
import pickle
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import IO, Literal

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from triplemill.graph import jobs
from triplemill.graph.lookups import find_document
from triplemill.schemas.documents import Document, parse_document
from triplemill.schemas.errors import InputError, TooLargeError
from triplemill.schemas.reports import Failure, Job
from triplemill.services import limits
from triplemill.services.direct import DirectAccess, require
from triplemill.services.http.common import Access
from triplemill.services.http.gate import media_type
from triplemill.workers.readers.formats import read_file
from triplemill.workers.readers.rows import Found
from triplemill.workers.sources import distinct

router = APIRouter(prefix="/documents", tags=["documents"])
JSON_LINES = ("application/x-ndjson", "application/jsonl", "application/x-jsonlines")
BINARY = {"type": "string", "format": "binary"}
DOCUMENT_SCHEMA = Document.model_json_schema()
BODIES = {
    "application/json": {"schema": {**DOCUMENT_SCHEMA, "$defs": {}, "additionalProperties": True}},
    JSON_LINES[0]: {"schema": BINARY},
    "multipart/form-data": {
        "schema": {"type": "object", "properties": {"files": {"type": "array", "items": BINARY}}}
    },
}


class StoredDocument(BaseModel, extra="allow"):
    id: str
    text: str
    status: Literal["queued", "running", "done", "failed", "cancelled"]
    error: str | None = None
    title: str | None = None
    date: str | None = None
    url: str | None = None
    language: str | None = None


@router.post(
    "", status_code=202, openapi_extra={"requestBody": {"required": True, "content": BODIES}}
)
async def submit(request: Request, response: Response, access: Access) -> Job:
    """Accepts one document, JSON Lines, or files. They are in the store before the answer."""
    kind = media_type(request.headers)
    if kind == "application/json":
        body = await request.body()
        job = await run_in_threadpool(_accept, access, _one_document(body))
    elif kind in JSON_LINES:
        with SpooledTemporaryFile(max_size=2**20) as spool:
            async for chunk in request.stream():
                spool.write(chunk)
            spool.seek(0)
            rows = read_file(spool, "body.jsonl", None, {})
            job = await run_in_threadpool(_accept, access, rows)
    elif kind == "multipart/form-data":
        async with request.form(max_files=limits.FILES_PER_UPLOAD) as form:
            parts = [part for _, part in form.multi_items()]
            files = [
                (part.filename or "", part.file) for part in parts if isinstance(part, UploadFile)
            ]
            if len(files) < len(parts):
                raise InputError("A part of the form is not a file. Send files only.")
            job = await run_in_threadpool(_accept, access, _files(files))
    else:
        raise HTTPException(415, f"Set Content-Type to one of {', '.join(BODIES)}.")
    response.headers["Location"] = f"/jobs/{job.id}"
    return job


@router.get("/{document_id:path}")
def read(document_id: str, access: Access) -> StoredDocument:
    return StoredDocument(
        **require(find_document(access.store, document_id), "document", document_id)
    )


@router.delete("/{document_id:path}", status_code=204)
def delete(document_id: str, access: Access) -> None:
    """Removes the document, and every entity and fact that rests on it alone."""
    access.delete(document_id)


def _accept(access: DirectAccess, items: Iterable[Found | Failure]) -> Job:
    """Reads the whole upload first, so that one past a limit is refused whole."""
    failures: list[Failure] = []
    count = 0
    with SpooledTemporaryFile(max_size=2**20) as spool:
        for item in distinct(items):
            if isinstance(item, Failure):
                failures.append(item)
            else:
                count += 1
                pickle.dump(item, spool)
            if len(failures) > limits.FAILURES_PER_UPLOAD:
                raise InputError(
                    f"Over {limits.FAILURES_PER_UPLOAD:,} rows are bad, so none was accepted. "
                    f"{failures[0]}"
                )
            if count > limits.DOCUMENTS_PER_UPLOAD or spool.tell() > 2 * limits.UPLOAD_BYTES:
                raise TooLargeError(
                    f"The upload holds over {limits.DOCUMENTS_PER_UPLOAD:,} documents, or unpacks "
                    f"to over {limits.UPLOAD_BYTES >> 19} MB. Send it in parts."
                )
        if not count:
            raise InputError(
                "\n".join(map(str, failures)) or "There is no file. Attach at least one."
            )
        spool.seek(0)
        [job] = access.submit(pickle.load(spool) for _ in range(count))
    if failures:
        jobs.reject(access.store, job, failures)
    return access.job(job)


def _one_document(body: bytes) -> Iterator[Found]:
    try:
        row = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The body is not valid JSON ({error}). Send one object.") from error
    if not isinstance(row, dict):
        raise InputError(f"The body is not a JSON object. Send one, or several as {JSON_LINES[0]}.")
    yield Found("body", parse_document(row))


def _files(files: Iterable[tuple[str, IO[bytes]]]) -> Iterator[Found | Failure]:
    for name, file in files:
        file.seek(0)
        yield from read_file(file, name, name, {})
