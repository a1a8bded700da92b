"""DocRED and Re-DocRED."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from triplemill.models.datasets.labelled import (
    GoldMention,
    LabelledDocument,
    Triple,
    bucket,
    read_rows,
)
from triplemill.models.datasets.spacing import join_words
from triplemill.schemas.ontology import EntityType

TYPES = {
    "PER": EntityType.PERSON,
    "ORG": EntityType.ORGANIZATION,
    "LOC": EntityType.PLACE,
    "TIME": EntityType.DATE,
    "NUM": EntityType.QUANTITY,
}


@dataclass(frozen=True)
class TrainingSplit:
    train: list[LabelledDocument]
    tuning: list[LabelledDocument]
    """A tenth of the completely labelled documents. No head learns from them."""


def parse_document(row: Mapping[str, Any]) -> LabelledDocument:
    text = ""
    sentences, words = [], []
    for sentence in row["sents"]:
        joined, spans = join_words(sentence)
        text += " " * bool(text)
        sentences.append((len(text), len(text) + len(joined)))
        words.append([(start + len(text), end + len(text)) for start, end in spans])
        text += joined

    def parse_mention(mention: Mapping[str, Any]) -> GoldMention:
        spans = words[mention["sent_id"]][slice(*mention["pos"])]
        spans = [span for span in spans if text[slice(*span)].strip()] or spans
        return GoldMention(spans[0][0], spans[-1][1], TYPES.get(mention["type"], EntityType.THING))

    entities = [sorted(set(map(parse_mention, entity))) for entity in row["vertexSet"]]
    facts = {
        Triple(label["h"], label["r"], label["t"]): frozenset(label.get("evidence", ()))
        for label in row.get("labels", ())
        if label["h"] != label["t"]
    }
    return LabelledDocument(row["title"], text, sentences, entities, facts)


def read_documents(data: Path, name: str) -> list[LabelledDocument]:
    return [parse_document(row) for row in read_rows(data / "english" / f"{name}.jsonl.gz")]


def read_training_split(data: Path) -> TrainingSplit:
    first_pass = {doc.title: doc for doc in read_documents(data, "docred_train_annotated")}
    train: list[LabelledDocument] = []
    tuning: list[LabelledDocument] = []
    for document in read_documents(data, "redocred_train_partial"):
        original = first_pass.pop(document.title, None)
        aligned = original is not None and _spans(original.entities) == _spans(document.entities)
        both = replace(document, first_pass=original.facts if original and aligned else None)
        (train if bucket(document.title, 10) else tuning).append(both)
    train += [replace(doc, facts=None, first_pass=doc.facts) for doc in first_pass.values()]
    train += [replace(doc, facts=None) for doc in read_documents(data, "docred_test_entities_only")]
    return TrainingSplit(train, tuning)


def _spans(entities: Sequence[Sequence[GoldMention]]) -> list[list[tuple[int, int]]]:
    return [[mention[:2] for mention in entity] for entity in entities]
