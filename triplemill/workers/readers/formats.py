"""One file to documents, by its suffix. What cannot be read becomes a failure."""

import io
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import IO, Any

from triplemill.schemas.errors import InputError
from triplemill.schemas.reports import Failure
from triplemill.workers.readers import limits
from triplemill.workers.readers.contained import contained
from triplemill.workers.readers.json_rows import json_items, json_lines
from triplemill.workers.readers.markup import read_html, read_markdown
from triplemill.workers.readers.office import read_docx, read_hwpx
from triplemill.workers.readers.pdf import read_pdf
from triplemill.workers.readers.prose import clean, decode
from triplemill.workers.readers.rows import Found, Listings, Row, read_row, read_rows
from triplemill.workers.readers.tables import csv_rows, sheet_rows
from triplemill.workers.readers.unpacking import Unpacked, read_whole

PARSERS: dict[str, tuple[Callable[[bytes], dict[str, Any]], int]] = {
    ".pdf": (read_pdf, limits.FILE_BYTES),
    ".docx": (read_docx, limits.FILE_BYTES),
    ".hwpx": (read_hwpx, limits.FILE_BYTES),
    **dict.fromkeys((".html", ".htm", ".xhtml"), (read_html, limits.XML_BYTES)),
    **dict.fromkeys((".md", ".markdown"), (read_markdown, limits.TEXT_BYTES)),
}
ROW_READERS: dict[str, Callable[[IO[bytes]], Iterator[Row]]] = {
    **dict.fromkeys((".csv", ".tsv"), csv_rows),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), sheet_rows),
    ".json": json_items,
    **dict.fromkeys((".jsonl", ".ndjson"), json_lines),
}
SUPPORTED = ".pdf, .docx, .hwpx, .html, .md, .txt, .csv, .xlsx, .ods, .json or .jsonl"


def suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def read_file(
    file: IO[bytes], name: str, file_id: str | None, listings: Listings
) -> Iterator[Found | Failure]:
    """`name` gives the format. Without `file_id`, each row needs an id of its own."""
    kind = suffix(name)
    try:
        content = io.BufferedReader(Unpacked(file, name.lower().endswith(".gz")))
        if kind in ROW_READERS:
            yield from read_rows(ROW_READERS[kind](content), name, file_id, listings)
        else:
            yield read_row(name, {**_whole_document(content, kind), "id": file_id})
    except (InputError, OSError, EOFError, UnicodeError, zlib.error) as error:
        yield failure(name, error)


def failure(source: str, error: Exception) -> Failure:
    if isinstance(error, EOFError):
        return Failure(source=source, cause="The file is cut off. Fetch or save it again.")
    reason = getattr(error, "strerror", None) or error
    unreadable = f"It cannot be read ({reason}). Check the file."
    return Failure(source=source, cause=str(error) if isinstance(error, InputError) else unreadable)


def _whole_document(file: IO[bytes], kind: str) -> dict[str, Any]:
    if kind in (".txt", ".text"):
        fields = {"text": clean(decode(read_whole(file, limits.TEXT_BYTES)))}
    elif kind in PARSERS:
        parse, most_bytes = PARSERS[kind]
        fields = contained(parse, read_whole(file, most_bytes))
    else:
        raise InputError(f"This kind of file is not supported. Give {SUPPORTED}.")
    if not fields["text"].strip():
        raise InputError("The file is empty of text. If it holds pictures of text, run OCR on it.")
    return fields
