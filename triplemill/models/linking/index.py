"""A KB on disk, arranged for linking. It is a cache: any machine can build it from the entries."""

import json
import re
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from triplemill.models.arrays import Floats
from triplemill.models.linking import spelling
from triplemill.models.linking.entries import EntryEncoder
from triplemill.schemas.kb import KbEntry, wikidata_number
from triplemill.schemas.names import MINOR_WORDS, REMEMBERED_NAMES, plain, without_legal_form

# Raise it when a change to the code gives another index.
REVISION = 1
ENTRIES, SPELLINGS = "entries.sqlite", "spellings.faiss"
QUALIFIER = re.compile(r"\s*(?:\(.*\)$|, .*)")
SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE entries (id TEXT, name TEXT, aliases INT, described INT, words TEXT, types TEXT,
                      vector BLOB);
CREATE TABLE names (plain TEXT, form INT, standing REAL, entry INT, written TEXT);
"""
INDEXES = """
CREATE UNIQUE INDEX by_id ON entries (id);
CREATE INDEX by_name ON names (plain, form, standing DESC, entry);
"""
MATCHES = "SELECT e.*, n.written FROM names n JOIN entries e ON e.rowid = n.entry WHERE "


class Form(IntEnum):
    """How a name in the index relates to the name that the KB gives."""

    WHOLE = 0
    SHORTENED = 1
    LAST_WORD = 2


@dataclass(frozen=True)
class Match:
    id: str
    name: str
    aliases: int
    described: bool
    words: frozenset[str]
    """Of its description and of its names' qualifiers."""
    types: list[str]
    vector: Floats
    written: str
    """The name or alias that matched."""


@lru_cache(maxsize=REMEMBERED_NAMES)
def shortened(name: str) -> str:
    """Without a qualifier or a legal form, and plain."""
    return without_legal_form(plain(QUALIFIER.sub("", name) or name))


def build_index(entries: Iterable[KbEntry], encoder: EntryEncoder, folder: Path) -> None:
    """The folder appears only once it is whole."""
    draft = folder.with_suffix(".partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    with closing(sqlite3.connect(draft / ENTRIES)) as database:
        database.executescript(SCHEMA)
        for number, entry in enumerate(entries, 1):
            database.execute(
                "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", _entry_row(entry, encoder)
            )
            database.executemany(
                "INSERT INTO names VALUES (?, ?, ?, ?, ?)", _name_rows(entry, number)
            )
        database.executescript(INDEXES)
        whole = f"FROM names WHERE form = {Form.WHOLE}"
        [count] = database.execute(f"SELECT count(*) {whole}").fetchone()
        lists = spelling.list_count(count)
        step = max(count // (lists * spelling.SAMPLES_PER_LIST), 1)
        names = database.execute(f"SELECT plain {whole} ORDER BY rowid")
        sample = [name for at, (name,) in enumerate(names) if at % step == 0]
        names = database.execute(f"SELECT rowid, plain {whole} ORDER BY rowid")
        spelling.build_spelling_index(draft / SPELLINGS, lists, sample, names)
    draft.rename(folder)


def _entry_row(entry: KbEntry, encoder: EntryEncoder) -> tuple[object, ...]:
    qualifiers = [part for name in (entry.name, *entry.aliases) for part in QUALIFIER.findall(name)]
    words = set(plain(" ".join([entry.description[:2000], *qualifiers[:5]])).split())
    return (
        entry.id,
        entry.name,
        len(entry.aliases),
        bool(entry.description),
        " ".join(sorted(words - MINOR_WORDS - set(shortened(entry.name).split()))),
        json.dumps([kind.label for kind in entry.types]),
        encoder.encode(entry).tobytes(),
    )


def _name_rows(entry: KbEntry, number: int) -> Iterator[tuple[object, ...]]:
    # Wikidata numbered the best-known things first, and gives them the most aliases.
    standing = np.log1p(len(entry.aliases)) - np.log1p(wikidata_number(entry.id)) / 2
    names = (entry.name, *entry.aliases)
    forms = [(plain(name), Form.WHOLE, name) for name in names]
    forms += [(shortened(name), Form.SHORTENED, name) for name in names]
    if entry.name[0].isupper():
        forms.append((shortened(entry.name).rpartition(" ")[2], Form.LAST_WORD, entry.name))
    seen = set()
    for key, form, written in forms:
        if key not in seen:
            seen.add(key)
            yield key, form.value, float(standing), number, written


class KbIndex:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        address = f"{(folder / ENTRIES).resolve().as_uri()}?immutable=1"
        self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._reading = Lock()
        self._spellings = spelling.SpellingIndex(folder / SPELLINGS)

    def named(self, plain_name: str, form: Form, count: int) -> list[Match]:
        return self._matches(
            f"{MATCHES} n.plain = ? AND n.form = ? ORDER BY n.standing DESC, n.entry LIMIT ?",
            [plain_name, form.value, count],
        )

    def spelled_like(self, plain_name: str, count: int) -> list[Match]:
        return [
            match
            for number in self._spellings.nearest(plain_name, count)
            for match in self._matches(f"{MATCHES} n.rowid = ?", [number])
        ]

    def with_id(self, kb_id: str) -> list[Match]:
        return self._matches("SELECT *, name FROM entries WHERE id = ?", [kb_id])

    def _matches(self, query: str, parameters: list[Any]) -> list[Match]:
        with self._reading:
            rows = self._database.execute(query, parameters).fetchall()
        return [
            Match(
                id=kb_id,
                name=name,
                aliases=aliases,
                described=bool(described),
                words=frozenset(words.split()),
                types=json.loads(types),
                vector=np.frombuffer(vector, np.float16),
                written=written,
            )
            for kb_id, name, aliases, described, words, types, vector, written in rows
        ]
