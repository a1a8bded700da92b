"""Paths to documents. What cannot be read becomes a failure, and the rest goes on."""

import os
from collections.abc import Iterator
from pathlib import Path

from triplemill.schemas.errors import InputError
from triplemill.schemas.reports import Failure
from triplemill.workers.readers.formats import ROW_READERS, failure, read_file, suffix
from triplemill.workers.readers.rows import Found, Listings

HIDDEN_PREFIXES = (".", "~$")
SYSTEM_NAMES = {"thumbs.db", "desktop.ini", "__macosx"}


def read_path(path: Path, skip: Path, listings: Listings) -> Iterator[Found | Failure]:
    """In a folder, hidden entries and the folder `skip` are passed over."""
    for file in _files(path, skip):
        yield from [file] if isinstance(file, Failure) else _read(file, listings)


def count_documents(path: Path, skip: Path) -> int:
    """Failures too. Only files of rows are opened."""
    return sum(
        sum(1 for _ in _read(file, {}))
        if isinstance(file, Path) and suffix(file.name) in ROW_READERS
        else 1
        for file in _files(path, skip)
    )


def _files(path: Path, skip: Path) -> list[Path | Failure]:
    try:
        if not path.is_dir():
            return [path]
        if files := list(_walk(path, skip.resolve(), {path.resolve()})):
            return [*files]
        raise InputError("The folder holds no files. Put documents in it.")
    except (InputError, OSError) as error:
        return [failure(_shown(path), error)]


def _walk(folder: Path, skip: Path, seen: set[Path]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(HIDDEN_PREFIXES) or path.name.lower() in SYSTEM_NAMES:
            continue
        if not path.is_dir() or not os.access(path, os.R_OK):  # Reading it reports the cause.
            yield path
        elif path.resolve() != skip and path.resolve() not in seen:  # Links can form a loop.
            seen.add(path.resolve())
            yield from _walk(path, skip, seen)


def _read(path: Path, listings: Listings) -> Iterator[Found | Failure]:
    try:
        if not path.is_file() and not path.is_dir():
            raise InputError("There is no such file or folder. Check the path.")
        with path.open("rb") as file:
            file_id = os.fsencode(path.resolve()).decode(errors="backslashreplace")
            yield from read_file(file, _shown(path), file_id, listings)
    except (InputError, OSError) as error:
        yield failure(_shown(path), error)


def _shown(path: Path) -> str:
    return os.fsencode(path).decode(errors="replace")
