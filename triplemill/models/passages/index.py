"""Passages by meaning and by name in FAISS, and by their words in SQLite."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

import faiss
import numpy as np

from triplemill.models.arrays import Floats, unit
from triplemill.models.passages.words import SKETCH_WIDTH, sketch, terms, title_key
from triplemill.schemas.passages import MEANING_WIDTH, Passages

WIDTH = MEANING_WIDTH + SKETCH_WIDTH
TITLE_WEIGHT = 3.0
TABLES = """
CREATE TABLE IF NOT EXISTS state (state TEXT);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document TEXT, title TEXT, start INTEGER, end INTEGER,
    text TEXT, title_key TEXT, vector BLOB);
CREATE INDEX IF NOT EXISTS by_document ON passages (document);
CREATE INDEX IF NOT EXISTS by_title ON passages (title_key);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(title, text, content='', tokenize='porter');
"""
AMONG = "IN (SELECT value FROM json_each(?))"


class IndexedDocument(NamedTuple):
    id: str
    title: str
    text: str
    passages: Passages


class Passage(NamedTuple):
    id: int
    document: str
    title: str
    start: int
    end: int
    text: str
    title_key: str
    packed: bytes

    @property
    def vector(self) -> Floats:
        return _unpacked(self.packed).ravel()


def joined_vector(meaning: Floats, words: Floats) -> Floats:
    return np.concatenate([meaning, words], dtype=np.float32)


class PassageIndex:
    """Threads and processes may share its file. The vectors are also held in memory."""

    def __init__(self, path: Path | str = ":memory:") -> None:
        self._database = sqlite3.connect(path, 600, isolation_level=None, check_same_thread=False)
        self._database.executescript(f"PRAGMA secure_delete=ON; {TABLES}")
        self._lock = RLock()
        self._vectors = faiss.IndexFlatIP(WIDTH)
        self._ids = np.empty(0, np.int64)
        self._loaded: object = None

    @property
    def state(self) -> Any:
        """What its keeper noted with the last change."""
        return json.loads(next(iter(self._rows("SELECT state FROM state")), ["null"])[0])

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self._lock, self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def note(self, state: object) -> None:
        self._rows("DELETE FROM state")
        self._rows("INSERT INTO state VALUES (?)", json.dumps(state))

    def documents(self) -> set[str]:
        return {each for (each,) in self._rows("SELECT DISTINCT document FROM passages")}

    def clear(self) -> None:
        self._rows("DELETE FROM passages")
        self._rows("INSERT INTO words (words) VALUES ('delete-all')")

    def remove(self, documents: Collection[str]) -> None:
        for passage in self.of_documents(documents):
            self._rows(
                "INSERT INTO words (words, rowid, title, text) VALUES ('delete', ?, ?, ?)",
                passage.id,
                *_searched(passage.title, passage.text),
            )
            self._rows("DELETE FROM passages WHERE id = ?", passage.id)

    def add(self, document: IndexedDocument) -> None:
        title, meanings = document.title, np.frombuffer(document.passages.vectors, np.int8)
        for (start, end), meaning in zip(
            document.passages.spans,
            unit(meanings.reshape(-1, MEANING_WIDTH).astype(np.float32)),
            strict=True,
        ):
            text = document.text[start:end]
            packed = joined_vector(meaning, sketch(text, title)).astype(np.float16).tobytes()
            [(row,)] = self._rows(
                "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                *(
                    document.id,
                    title,
                    start,
                    end,
                    text,
                    title_key(title) if title else None,
                    packed,
                ),
            )
            self._rows(
                "INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)",
                row,
                *_searched(title, text),
            )

    def of_documents(self, documents: Iterable[str]) -> list[Passage]:
        return self._passages("document", documents)

    def titled(self, keys: Iterable[str]) -> list[Passage]:
        return self._passages("title_key", keys)

    def nearest(self, queries: Floats, count: int) -> list[list[Passage]]:
        """By inner product, for each query."""
        with self._lock:
            self._load()
            faiss.omp_set_num_threads(1)
            found = [
                self._ids[own[own >= 0]].tolist() for own in self._vectors.search(queries, count)[1]
            ]
        by_id = {one.id: one for one in self._passages("id", set().union(*found))}
        return [[by_id[each] for each in own if each in by_id] for own in found]

    def matching(
        self, words: Iterable[str], count: int, among: Collection[int] = ()
    ) -> dict[Passage, float]:
        """By BM25."""
        query = " OR ".join(
            f'"{word}"' for word in sorted({each.replace('"', "") for each in words})
        )
        chosen = f"AND +rowid {AMONG}" if among else ""
        statement = f"""SELECT rowid, -bm25(words, {TITLE_WEIGHT}, 1) AS score FROM words
                        WHERE words MATCH ? {chosen} ORDER BY score DESC LIMIT {count}"""
        values = [query, json.dumps(list(among))] if among else [query]
        scores = dict(self._rows(statement, *values)) if query else {}
        return {one: scores[one.id] for one in self._passages("id", scores)}

    def _passages(self, column: str, values: Iterable[str] | Iterable[int]) -> list[Passage]:
        statement = f"SELECT * FROM passages WHERE {column} {AMONG} ORDER BY document, start"
        return [Passage(*row) for row in self._rows(statement, json.dumps(list(values)))]

    def _load(self) -> None:
        """Ids only grow, so the file tells what another process has changed."""
        if (state := self.state) == self._loaded and state is not None:
            return
        last = int(self._ids[-1]) if len(self._ids) else 0
        if self._rows("SELECT count(*) FROM passages WHERE id <= ?", last)[0][0] < len(self._ids):
            kept = np.isin(self._ids, [each for (each,) in self._rows("SELECT id FROM passages")])
            self._vectors.remove_ids(faiss.IDSelectorBatch(np.flatnonzero(~kept)))
            self._ids = self._ids[kept]
        if added := self._rows("SELECT id, vector FROM passages WHERE id > ? ORDER BY id", last):
            self._vectors.add(_unpacked(b"".join(vector for _, vector in added)))
            self._ids = np.append(self._ids, [each for each, _ in added])
        self._loaded = state

    def _rows(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()


def _searched(title: str, text: str) -> Sequence[str]:
    return [" ".join(terms(each)) for each in (title, text)]


def _unpacked(packed: bytes) -> Floats:
    return np.frombuffer(packed, np.float16).reshape(-1, WIDTH).astype(np.float32)
