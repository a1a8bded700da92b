"""The evidence layer of one document, as the rows that the writer stores."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import JsonValue

from triplemill.graph.identity import entity_key, mention_id
from triplemill.graph.store import Row
from triplemill.schemas.documents import Document
from triplemill.schemas.extraction import Entity, Extraction, Span

OWN_PROPERTIES = {"status", "error", "language", "extractor", "digest"}
LARGEST_INTEGER = 2**63 - 1


class FactKey(NamedTuple):
    subject: str
    relation: str
    object: str


@dataclass(frozen=True)
class Evidence:
    document: Row
    mentions: dict[str, Row] = field(default_factory=dict)
    """By the key of the entity that each refers to."""
    claims: dict[FactKey, Row] = field(default_factory=dict)


def failure_evidence(document: Document, cause: str) -> Evidence:
    return Evidence({**document_row(document), "status": "failed", "error": cause})


def extraction_evidence(document: Document, extraction: Extraction) -> Evidence:
    keys = {entity.id: entity_key(document.id, entity) for entity in extraction.entities}
    by_key = defaultdict(list)
    for entity in extraction.entities:
        by_key[keys[entity.id]].append(entity)
    mentions = {key: _mention_row(document, key, entities) for key, entities in by_key.items()}
    claims = {}
    for fact in sorted(extraction.facts, key=lambda fact: fact.confidence):
        subject, obj = keys[fact.subject], keys[fact.object]
        if subject != obj:
            claims[FactKey(subject, fact.relation, obj)] = {
                "relation": fact.relation,
                "confidence": fact.confidence,
                "extractor": extraction.extractor,
                "sentence": " ".join(document.text[one.start : one.end] for one in fact.evidence),
                "spans": _flat(fact.evidence),
            }
    outcome = {"status": "done", "language": extraction.language, "extractor": extraction.extractor}
    return Evidence({**document_row(document), **outcome}, mentions, claims)


def _mention_row(document: Document, key: str, entities: Sequence[Entity]) -> Row:
    spans = [span for entity in entities for span in entity.mentions]
    written = {" ".join(document.text[span.start : span.end].split()) for span in spans}
    return {
        "id": mention_id(document.id, key),
        **entities[0].model_dump(
            mode="json", include={"name", "type", "value", "unit"}, exclude_none=True
        ),
        "aliases": sorted(written | {entity.name for entity in entities}),
        "spans": _flat(spans),
        "pronoun_spans": _flat(span for entity in entities for span in entity.pronouns),
    }


def _flat(spans: Iterable[Span]) -> list[int]:
    """A property cannot nest lists, so starts and ends alternate."""
    return [edge for pair in sorted((span.start, span.end) for span in spans) for edge in pair]


def document_row(document: Document) -> Row:
    given = document.model_dump()
    row = {"digest": document.digest()}
    for name, value in sorted(given.items()):
        if value is None or (isinstance(value, float) and math.isnan(value)):
            continue
        stored_name = name
        if name in OWN_PROPERTIES or name.startswith("@") or not name:
            while stored_name in given or stored_name in row:
                stored_name = f"source_{stored_name}"
        row[stored_name] = value if _is_storable(value) else json.dumps(value, ensure_ascii=False)
    return row


def _is_storable(value: JsonValue) -> bool:
    """A property is a scalar, or a list of scalars of one type."""
    if isinstance(value, list):
        flat = not any(isinstance(each, list) for each in value)
        return flat and len(set(map(type, value))) <= 1 and all(map(_is_storable, value))
    if isinstance(value, int):
        return abs(value) <= LARGEST_INTEGER
    return isinstance(value, str | float)
