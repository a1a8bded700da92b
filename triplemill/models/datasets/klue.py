"""KLUE-NER and KLUE-RE."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from triplemill.models.datasets.labelled import bucket, read_rows
from triplemill.models.datasets.pairs import LabelledPair, PairEnd
from triplemill.schemas.ontology import EntityType

PAIR_TYPES = {
    "PER": EntityType.PERSON,
    "ORG": EntityType.ORGANIZATION,
    "LOC": EntityType.PLACE,
    "DAT": EntityType.DATE,
    "NOH": EntityType.QUANTITY,
    "POH": EntityType.THING,
}
# What follows a name that opens a sentence as its topic or as a possessor.
OPENING = re.compile(r"(?: ?\((?:[^()]|\([^()]*\))*\))?(?P<particle>[은는의]),? ")


class NamedSpan(NamedTuple):
    start: int
    end: int
    label: str


@dataclass(frozen=True)
class NamedSentence:
    text: str
    names: Sequence[NamedSpan]


Row = TypeVar("Row", NamedSentence, LabelledPair)


def read_names(data: Path, split: str) -> list[NamedSentence]:
    return [
        NamedSentence(
            row["text"],
            [NamedSpan(one["start"], one["end"], one["type"]) for one in row["entities"]],
        )
        for row in read_rows(data / "korean" / f"klue-ner-{split}.jsonl.gz")
    ]


def read_pairs(data: Path, split: str) -> list[LabelledPair]:
    def end(entity: Mapping[str, Any]) -> PairEnd:
        return PairEnd(entity["start_idx"], entity["end_idx"] + 1, PAIR_TYPES[entity["type"]])

    return [
        LabelledPair(
            row["sentence"], end(row["subject_entity"]), end(row["object_entity"]), row["label"]
        )
        for row in read_rows(data / "korean" / f"klue-re-{split}.jsonl.gz")
    ]


def hold_out(rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """The rows to train on, and a twentieth for tuning. They share no sentence."""
    return (
        [row for row in rows if bucket(row.text, 20)],
        [row for row in rows if not bucket(row.text, 20)],
    )


def without_topic(pair: LabelledPair) -> LabelledPair | None:
    """The sentence as it would stand later in an article, if it opens with one of the pair.

    The name is dropped, or for a third of the people becomes a pronoun.
    """
    topic, other = sorted((pair.subject, pair.object))
    opening = OPENING.match(pair.text, topic.end)
    if topic.start or not opening or other.start < opening.end():
        return None
    lead = ""
    if topic.type == EntityType.PERSON and not bucket(pair.text, 3):
        lead = "그의 " if opening["particle"] == "의" else "그는 "
    shift = len(lead) - opening.end()
    ends = {
        topic: topic._replace(end=len(lead[:1])),
        other: other._replace(start=other.start + shift, end=other.end + shift),
    }
    text = lead + pair.text[opening.end() :]
    return replace(pair, text=text, subject=ends[pair.subject], object=ends[pair.object])
