"""Checks a whole KB file before anything is replaced, and gives its types their labels."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path

from tqdm import tqdm

from triplemill.schemas.errors import InputError, TooLargeError
from triplemill.schemas.kb import KbEntry, KbType, wikidata_number
from triplemill.workers.kb_files import read_kb_rows

MOST_ENTRIES = 10_000_000
FAULTS_SHOWN = 10
SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE entries (id TEXT PRIMARY KEY, line INT, name TEXT, entry TEXT) WITHOUT ROWID;
"""


@contextmanager
def staged(
    path: Path, name: str, progress: bool = False
) -> Iterator[Callable[[], Iterator[KbEntry]]]:
    """Gives a function that streams the entries in the order of their ids."""
    # Without a name, SQLite uses a temporary file that not even a kill leaves behind.
    with closing(sqlite3.connect("")) as database:
        database.executescript(SCHEMA)
        _insert(database, path, name, progress)
        listed = _labels_beside(path)

        @lru_cache(maxsize=100_000)
        def labelled(type_id: str, label: str) -> KbType:
            own = database.execute("SELECT name FROM entries WHERE id = ?", [type_id]).fetchone()
            is_named = own and wikidata_number(label)
            return KbType(type_id, listed.get(type_id) or (own[0] if is_named else label))

        def entries() -> Iterator[KbEntry]:
            for (stored,) in database.execute("SELECT entry FROM entries ORDER BY id"):
                entry = KbEntry(*json.loads(stored))
                yield entry._replace(types=[labelled(*kind) for kind in entry.types])

        yield entries


def _insert(database: sqlite3.Connection, path: Path, name: str, progress: bool) -> None:
    faults: list[str] = []
    count = 0
    rows = read_kb_rows(path, name)
    for line, entry in tqdm(rows, "Reading", unit="row", disable=None if progress else True):
        if isinstance(entry, InputError):
            faults.append(f"{name}:{line}: {entry}")
        elif earlier := _add(database, line, entry):
            faults.append(
                f"{name}:{line}: The id {entry.id!r} is taken by line {earlier}. Give it its own."
            )
        elif (count := count + 1) > MOST_ENTRIES:
            raise TooLargeError(f"{name}: It has over {MOST_ENTRIES:,} entries. Load a subset.")
        if len(faults) == FAULTS_SHOWN:
            faults.append("Later rows were not checked.")
            break
    if faults:
        raise InputError(f"{' '.join(faults)} Nothing was loaded.")
    if not count:
        raise InputError(f"{name}: It holds no entry with a name. Add entries.")


def _add(database: sqlite3.Connection, line: int, entry: KbEntry) -> int | None:
    """The line of another entry with this id, if there is one. An exact repeat is harmless."""
    content = json.dumps(entry)
    row = (entry.id, line, entry.name, content)
    if database.execute("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)", row).rowcount:
        return None
    found = database.execute("SELECT line, entry FROM entries WHERE id = ?", [entry.id]).fetchone()
    return None if found[1] == content else int(found[0])


def _labels_beside(path: Path) -> dict[str, str]:
    """kb.types.jsonl labels the types of kb.entities.jsonl."""
    beside = path.with_name(path.name.replace(".entities.", ".types."))
    if beside == path or not beside.is_file():
        return {}
    labels = {}
    for line, entry in read_kb_rows(beside, beside.name):
        if isinstance(entry, InputError):
            raise InputError(f"{beside}:{line}: {entry} Nothing was loaded.")
        labels[entry.id] = entry.name
    return labels
