"""Texts whose mentions are labelled with Wikidata ids."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from triplemill.models.datasets.labelled import read_rows


class LinkedMention(NamedTuple):
    start: int
    end: int
    kb_id: str | None
    is_nil: bool
    """Without an id and without this, nobody labelled it."""

    @property
    def is_labelled(self) -> bool:
        return self.is_nil or self.kb_id is not None


@dataclass(frozen=True)
class LinkedText:
    id: str
    text: str
    mentions: list[LinkedMention]

    @property
    def names(self) -> list[str]:
        return [" ".join(self.text[one.start : one.end].split()) for one in self.mentions]


def read_linked(data: Path, name: str) -> list[LinkedText]:
    return [
        LinkedText(
            row["id"],
            row["text"],
            [
                LinkedMention(one["start"], one["end"], one["qid"], one.get("nil", False))
                for one in row["mentions"]
                if row["text"][one["start"] : one["end"]].strip()
            ],
        )
        for row in read_rows(data / "linking" / f"{name}.jsonl.gz")
        if row["mentions"]
    ]


def read_kb_triples(data: Path) -> list[tuple[str, str, str]]:
    rows = read_rows(data / "linking" / "kb.triples.jsonl.gz")
    return [(row["h"], row["r"], row["t"]) for row in rows]
