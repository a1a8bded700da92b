"""The evidence layer of one document, as the rows that the writer stores."""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pydantic import JsonValue

from triplemill.graph.store import Row
from triplemill.schemas.documents import Document
from triplemill.schemas.extraction import Entity, Extraction
from triplemill.schemas.kb import Link
from triplemill.schemas.names import fold, tidy
from triplemill.schemas.ontology import VALUE_TYPES
from triplemill.schemas.passages import Passages
from triplemill.schemas.places import PLACE_FIELDS
from triplemill.schemas.reports import Failure
from triplemill.schemas.spans import Span

OWN_PROPERTIES = {"status", "error", "language", "extractor", "extractor_warnings", "digest"}
LARGEST_INTEGER = 2**63 - 1


class FactKey(NamedTuple):
    subject: str
    relation: str
    object: str


@dataclass(frozen=True)
class Linking:
    """What it takes to link a document's mentions again without reading its text again."""

    kb_version: str = ""
    """Of the KB that they are linked to."""
    encoder: str = ""
    vectors: dict[str, str] = field(default_factory=dict)
    """By mention, in base 64."""

    @classmethod
    def from_row(cls, row: Row) -> "Linking":
        return cls(row["kb_version"], row["encoder"], json.loads(row["vectors"]))

    def to_row(self) -> Row:
        vectors = json.dumps(self.vectors, sort_keys=True)
        return {"kb_version": self.kb_version, "encoder": self.encoder, "vectors": vectors}


@dataclass(frozen=True)
class Evidence:
    document: Row
    mentions: dict[str, Row] = field(default_factory=dict)
    """By id."""
    claims: dict[FactKey, Row] = field(default_factory=dict)
    """Between mentions."""
    linking: Linking = Linking()
    spatial: dict[str, Row] = field(default_factory=dict)
    """By id: the properties of each `link`, and the `roles` that mentions have in it."""
    passages: Passages = field(default_factory=Passages)

    @property
    def failure(self) -> Failure | None:
        cause = self.document.get("error")
        return Failure(source=self.document["id"], cause=cause) if cause else None

    def add_claim(self, subject: str, obj: str, claim: Row) -> None:
        self.claims[FactKey(subject, claim["relation"], obj)] = claim

    def linked(self, links: Mapping[str, Link], linking: Linking) -> "Evidence":
        """With these links in place of any that it had."""
        mentions = {
            each: {name: value for name, value in row.items() if name not in Link._fields}
            | (links[each]._asdict() if each in links else {})
            for each, row in self.mentions.items()
        }
        return replace(self, mentions=mentions, linking=linking)


def mention_ids(extraction: Extraction) -> dict[str, str]:
    """Within a document, things of one type and one name or value are one mention.

    Only places that lie apart are not. These ids are handed out as entities' ids, so the recipe
    must not change.
    """
    ids, first_places = {}, dict[str, str]()
    for entity in extraction.entities:
        ids[entity.id] = own = _mention_id(extraction.id, entity)
        if (place := entity.geonames_id) and first_places.setdefault(own, place) != place:
            ids[entity.id] = digest([own, place])
    return ids


def _mention_id(document_id: str, entity: Entity) -> str:
    if entity.type not in VALUE_TYPES:
        identity: list[object] = [fold(entity.name).replace("\u2019", "'").removeprefix("the ")]
    elif entity.value is not None:
        identity = [entity.value, entity.unit]
    else:
        identity = [document_id, None, fold(entity.name)]
    return digest([document_id, f"{entity.type}:{digest(identity)}"])


def digest(parts: Sequence[object]) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]


def failure_evidence(document: Document, cause: str) -> Evidence:
    return Evidence({**document_row(document), "status": "failed", "error": cause})


def extraction_evidence(document: Document, extraction: Extraction) -> Evidence:
    keys = mention_ids(extraction)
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
                "extractor": fact.extractor or extraction.extractor,
                **_cited(document.text, fact.evidence),
            } | _given(pages=fact.pages, reasoning=fact.reasoning)
    outcome = {"status": "done", "language": extraction.language, "extractor": extraction.extractor}
    warnings = _given(extractor_warnings=extraction.warnings)
    spatial = {row["link"]["id"]: row for row in _spatial_rows(extraction, keys)}
    row = {**document_row(document), **outcome, **warnings}
    return Evidence(row, mentions, claims, spatial=spatial)


def _spatial_rows(extraction: Extraction, mentions: Mapping[str, str]) -> Iterator[Row]:
    text, elements = extraction.text, {one.id: one for one in extraction.spatial.elements}
    for link in extraction.spatial.links:
        fillers = {role.value: elements[each] for role, each in sorted(link.roles.items())}
        places = [(role, one.start, one.end) for role, one in fillers.items()]
        properties = {
            "id": digest([extraction.id, link.type, places]),
            "document": extraction.id,
            "type": link.type.value,
            **{role: tidy(text[start:end]) for role, start, end in places},
            "confidence": link.confidence,
            "extractor": extraction.extractor,
            **_cited(text, link.evidence),
            **_given(relation=link.relation, pages=link.pages),
        }
        roles = {role: mentions[one.entity] for role, one in fillers.items() if one.entity}
        yield {"link": properties, "roles": roles}


def _cited(text: str, spans: Sequence[Span]) -> Row:
    return {"sentence": " ".join(text[one.start : one.end] for one in spans), "spans": _flat(spans)}


def _given(**properties: object) -> Row:
    return {name: value for name, value in properties.items() if value}


def _mention_row(document: Document, key: str, entities: Sequence[Entity]) -> Row:
    spans = [span for entity in entities for span in entity.mentions]
    written = {tidy(document.text[span.start : span.end]) for span in spans}
    return {
        "id": key,
        **entities[0].model_dump(
            mode="json", include={"name", "type", "value", "unit"}, exclude_none=True
        ),
        **max(entities, key=lambda one: bool(one.geonames_id)).model_dump(
            include=set(PLACE_FIELDS), exclude_none=True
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


def stored_document(row: Row) -> Document:
    """A document that is stored as this row is."""
    return Document.model_validate({name: row[name] for name in row.keys() - OWN_PROPERTIES})


def _is_storable(value: JsonValue) -> bool:
    """A property is a scalar, or a list of scalars of one type."""
    if isinstance(value, list):
        flat = not any(isinstance(each, list) for each in value)
        return flat and len(set(map(type, value))) <= 1 and all(map(_is_storable, value))
    if isinstance(value, int):
        return abs(value) <= LARGEST_INTEGER
    return isinstance(value, str | float)
