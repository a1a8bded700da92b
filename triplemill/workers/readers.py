"""Files and folders to documents. What cannot be read becomes a failure, and the rest goes on."""

import gzip
import io
import json
import os
import re
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

from triplemill.schemas.documents import LONGEST_TEXT, Document, parse_document
from triplemill.schemas.errors import InputError
from triplemill.schemas.reports import Failure

LONGEST_LINE = 8 * LONGEST_TEXT
NOT_UTF8 = re.compile("[\udc80-\udcff]")
SAVE_AS_UTF8 = "It is not UTF-8 text. Save it as UTF-8 and run again."


class Found(NamedTuple):
    source: str
    document: Document


def read_path(path: Path, skip: Path) -> Iterator[Found | Failure]:
    """In a folder, hidden entries and the folder `skip` are passed over."""
    source = os.fsencode(path).decode(errors="replace")
    try:
        if path.is_dir():
            yield from _read_folder(path, skip.resolve(), {path.resolve()})
        elif path.is_file():
            with path.open("rb") as file:
                identifier = os.fsencode(path.resolve()).decode(errors="backslashreplace")
                yield from read_file(file, source, identifier)
        else:
            raise InputError("There is no such file or folder. Check the path.")
    except (InputError, OSError) as error:
        yield _failure(source, error)


def read_file(file: IO[bytes], name: str, identifier: str) -> Iterator[Found | Failure]:
    """`name` gives the format. `identifier` is the id of a file that is one document."""
    kind = Path(name.lower().removesuffix(".gz")).suffix
    content = gzip.GzipFile(fileobj=file, mode="rb") if name.lower().endswith(".gz") else file
    text = io.TextIOWrapper(content, encoding="utf-8-sig", errors="surrogateescape")
    try:
        if kind == ".txt":
            yield Found(name, _read_text(text, identifier))
        elif kind in (".jsonl", ".ndjson"):
            yield from _read_lines(text, name)
        else:
            raise InputError("This kind of file is not supported. Give .txt or .jsonl.")
    except (InputError, OSError, EOFError, zlib.error) as error:
        yield _failure(name, error)
    finally:
        if not file.closed:
            text.detach()  # The file is the caller's to close.


def _failure(source: str, error: Exception) -> Failure:
    reason = getattr(error, "strerror", None) or error
    unreadable = f"It cannot be read ({reason}). Check the file."
    return Failure(source=source, cause=str(error) if isinstance(error, InputError) else unreadable)


def read_row(source: str, row: Mapping[str, Any]) -> Found | Failure:
    try:
        return Found(source, parse_document(row))
    except InputError as error:
        return Failure(source=source, cause=str(error))


def _read_folder(folder: Path, skip: Path, seen: set[Path]) -> Iterator[Found | Failure]:
    paths = list(_walk(folder, skip, seen))
    if not paths:
        raise InputError("The folder holds no files. Put .txt or .jsonl files in it.")
    for path in paths:
        yield from read_path(path, skip)


def _walk(folder: Path, skip: Path, seen: set[Path]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir() or not os.access(path, os.R_OK):  # Reading it reports the cause.
            yield path
        elif path.resolve() != skip and path.resolve() not in seen:  # Links can form a loop.
            seen.add(path.resolve())
            yield from _walk(path, skip, seen)


def _read_text(file: IO[str], identifier: str) -> Document:
    text = file.read(LONGEST_TEXT + 1)
    if NOT_UTF8.search(text):
        raise InputError(SAVE_AS_UTF8)
    if "\0" in text:
        raise InputError("It holds NUL characters, as UTF-16 does. Save it as UTF-8 without them.")
    if not text.strip():
        raise InputError("The file is empty. Add text or remove it.")
    return parse_document({"id": identifier, "text": text})


def _read_lines(file: IO[str], source: str) -> Iterator[Found | Failure]:
    is_empty = True
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
        if not (row := line.strip().lstrip("\ufeff")):  # Joined files keep their byte order marks.
            continue
        if is_empty and "\0" in row:
            raise InputError(SAVE_AS_UTF8)
        is_empty = False
        try:
            if len(line) > LONGEST_LINE:
                while line and not line.endswith("\n"):
                    line = file.readline(LONGEST_LINE)
                raise InputError(f"The line is over {LONGEST_LINE:,} characters. Divide it.")
            yield read_row(f"{source}:{number}", _parse_line(row))
        except InputError as error:
            yield Failure(source=f"{source}:{number}", cause=str(error))
    if is_empty:
        raise InputError("The file is empty. Add rows or remove it.")


def _parse_line(line: str) -> dict[str, Any]:
    remedy = 'Write one object a line, such as {"id": "a", "text": "..."}.'
    if NOT_UTF8.search(line):
        raise InputError(SAVE_AS_UTF8)
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        place = f" at column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        reason = getattr(error, "msg", str(error)).removesuffix(" at")
        raise InputError(f"The line is not valid JSON ({reason}{place}). {remedy}") from error
    if not isinstance(row, dict):
        raise InputError(f"The line is not a JSON object. {remedy}")
    return row
