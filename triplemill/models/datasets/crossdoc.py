"""Pairs of entities from DocRED, each with paths of two documents that a bridge entity joins."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from triplemill.models.datasets.docred import parse_document
from triplemill.models.datasets.labelled import LabelledDocument, bucket, read_rows


class GivenPath(NamedTuple):
    """Titles, and indexes of those documents' entities. The gold facts along it are not read."""

    doc_h: str
    doc_t: str
    h_idx: int
    b_idx_h: int
    b_idx_t: int
    t_idx: int


@dataclass(frozen=True)
class GivenPair:
    head: str
    tail: str
    relations: frozenset[str]
    witnesses: frozenset[str]
    """The documents that gave its label. No model may see them."""
    is_hub_only: bool
    paths: Sequence[GivenPath]

    @property
    def is_for_tuning(self) -> bool:
        return not bucket("|".join(sorted((self.head, self.tail))), 5)


class KeyedDocument(NamedTuple):
    labelled: LabelledDocument
    keys: Sequence[str]
    """What each of its entities is known by in other documents."""


def read_given_pairs(data: Path, split: str) -> list[GivenPair]:
    return [
        GivenPair(
            row["h"],
            row["t"],
            frozenset(row["relations"]),
            frozenset(row["witnesses"]),
            row["hub_only"],
            [GivenPath(*map(path.get, GivenPath._fields)) for path in row["paths"]],
        )
        for row in read_rows(data / "crossdoc" / f"pairs.{split}.jsonl.gz")
    ]


def read_keyed_documents(data: Path) -> dict[str, KeyedDocument]:
    rows = read_rows(data / "crossdoc" / "documents.jsonl.gz")
    return {row["title"]: KeyedDocument(parse_document(row), row["keys"]) for row in rows}


def path_titles(data: Path) -> set[str]:
    pairs = read_given_pairs(data, "train") + read_given_pairs(data, "dev")
    return {title for pair in pairs for path in pair.paths for title in (path.doc_h, path.doc_t)}
