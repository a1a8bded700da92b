"""The shape that every labelled data set is read into."""

import gzip
import json
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from triplemill.schemas.errors import InputError
from triplemill.schemas.ontology import EntityType

Span = tuple[int, int]


class GoldMention(NamedTuple):
    start: int
    end: int
    type: EntityType


class Triple(NamedTuple):
    subject: int
    property: str
    object: int


@dataclass(frozen=True)
class LabelledDocument:
    title: str
    text: str
    sentences: list[Span]
    entities: list[list[GoldMention]]
    facts: Mapping[Triple, frozenset[int]] | None = None
    """Every true fact with its evidence sentences, or None where nobody labelled them all."""
    first_pass: Mapping[Triple, frozenset[int]] | None = None
    """The facts that the original DocRED has: under half of the true ones."""
    checked: list[frozenset[str]] = field(default_factory=list)
    """If given, `facts` is complete only for these properties, sentence by sentence."""

    def name(self, mention: GoldMention) -> str:
        return self.text[mention.start : mention.end]


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)
    except (OSError, EOFError, ValueError) as error:
        raise InputError(
            f"Cannot read {path} ({error}). Give the data folder that docs/training.md describes."
        ) from error


def bucket(key: str, count: int) -> int:
    """A split that does not depend on a file's order."""
    return zlib.crc32(key.encode()) % count
