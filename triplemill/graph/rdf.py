"""The graph as RDF, streamed."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import StrEnum
from functools import partial
from itertools import chain, groupby
from typing import IO

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, serialize

from triplemill.graph.cypher import export as cypher
from triplemill.graph.cypher import spatial
from triplemill.graph.geosparql import geometry, link_quads
from triplemill.graph.lookups import require_relations
from triplemill.graph.rdf_terms import (
    PREFIXES,
    Term,
    date_literal,
    decimal_literal,
    iri,
    quad,
    term,
)
from triplemill.graph.rejected import all_rejected_facts
from triplemill.graph.store import Row, Store, steady_rows
from triplemill.schemas.kb import wikidata_number
from triplemill.schemas.knowledge import Selection
from triplemill.schemas.ontology import NAMED_TYPES, RELATIONS, EntityType
from triplemill.schemas.places import PLACE_FIELDS

LITERAL_TYPES = (EntityType.DATE, EntityType.QUANTITY)
REMEMBERED_ENTITIES = 100_000


class ExportFormat(StrEnum):
    NT = "nt"
    NQ = "nq"
    TTL = "ttl"
    JSONLD = "jsonld"

    @property
    def media_type(self) -> str:
        return self.syntax.media_type

    @property
    def syntax(self) -> RdfFormat:
        syntax = RdfFormat.from_extension(self.value)
        assert syntax is not None
        return syntax


def export(
    store: Store, output: IO[bytes], style: ExportFormat, base: str, part: Selection
) -> None:
    """N-Quads also holds each claim, in a named graph, and where it came from."""
    require_relations(partial(steady_rows, store), part.relations)
    parameters = part.model_dump()
    claims = cypher.CLAIMS_OF_DOCUMENTS if part.documents else cypher.CLAIMS_OF_ALL

    def standing_claims() -> Iterator[Row]:
        rejected = all_rejected_facts(partial(steady_rows, store))
        for row in store.read(claims, parameters):
            if (row["key"], row["relation"], row["object_key"]) not in rejected:
                yield row

    is_whole = part == Selection(inferred=part.inferred)
    if is_whole:
        quads = _whole_entities(store.read(cypher.ALL_ENTITIES, parameters), base)
    else:
        rows = standing_claims() if part.documents else store.read(cypher.CHOSEN_FACTS, parameters)
        quads = _facts_with_their_ends(rows, base)
    if style == ExportFormat.NQ:
        quads = chain(quads, _provenance(standing_claims(), base))
    if style == ExportFormat.NQ and part.inferred and not part.documents:
        quads = chain(quads, _inferences(store.read(cypher.INFERENCES, parameters), base))
    if not part.relations:
        rows = store.read(
            spatial.LINKS_OF_DOCUMENTS if part.documents else spatial.LINKS_OF_ALL, parameters
        )
        quads = chain(quads, _spatial_links(rows, base, style, not is_whole))
    with store.steady():
        serialize(quads, output, style.syntax, prefixes=PREFIXES)


def describe_entity(
    store: Store, entity: Row, asked_id: str, style: ExportFormat, base: str
) -> bytes:
    """The entity and the facts whose subject it is."""
    with store.steady():
        quads = list(
            _facts_with_their_ends(
                store.read(cypher.ONE_ENTITY, {"key": entity["key"], "inferred": True}), base
            )
        )
    asked, current = (iri(base, "entities", each) for each in (asked_id, entity["id"]))
    if entity["type"] in LITERAL_TYPES:
        quads.append(quad(current, "rdfs:label", Literal(entity["name"])))
    if asked != current:
        quads.append(quad(asked, "owl:sameAs", current))
    return serialize(quads, None, style.syntax, prefixes=PREFIXES) or b""


def _whole_entities(rows: Iterable[Row], base: str) -> Iterator[Quad]:
    for _, own in groupby(rows, lambda row: row["id"]):
        first = next(own)
        yield from _description(base, first)
        if first["relation"]:
            yield from (_fact(base, row) for row in chain([first], own))


def _facts_with_their_ends(rows: Iterable[Row], base: str) -> Iterator[Quad]:
    described: set[str] = set()
    for row in rows:
        if len(described) > REMEMBERED_ENTITIES:  # A repeated triple does no harm.
            described.clear()
        for end in ("", "object_"):
            if row[f"{end}id"] not in described and row[f"{end}type"] not in (None, *LITERAL_TYPES):
                described.add(row[f"{end}id"])
                yield from _description(base, row, end)
        if row["relation"]:
            yield _fact(base, row)


def _description(base: str, row: Row, end: str = "") -> Iterator[Quad]:
    entity, name = iri(base, "entities", row[f"{end}id"]), row[f"{end}name"]
    yield quad(entity, "rdf:type", _class(base, row[f"{end}type"]))
    yield quad(entity, "rdfs:label", Literal(name))
    for alias in row[f"{end}aliases"]:
        if alias != name:
            yield quad(entity, "schema:alternateName", Literal(alias))
    yield from geometry(entity, {name: row.get(f"{end}{name}") for name in PLACE_FIELDS})
    if kb_id := row.get(f"{end}kb_id"):
        yield quad(entity, "owl:sameAs", _kb_iri(base, kb_id))
        for fine_type in row[f"{end}fine_types"]:
            yield quad(entity, "schema:additionalType", Literal(fine_type))


def _kb_iri(base: str, kb_id: str) -> NamedNode:
    if wikidata_number(kb_id):
        return NamedNode(f"{PREFIXES['wd']}{kb_id}")
    if kb_id.startswith(("http://", "https://", "urn:")):
        with suppress(ValueError):
            return NamedNode(kb_id)
    return iri(base, "kb", kb_id)


def _spatial_links(
    rows: Iterable[Row], base: str, style: ExportFormat, with_ends: bool
) -> Iterator[Quad]:
    for identifier, group in groupby(rows, lambda row: row["link"]["id"]):
        own, node = list(group), iri(base, "links", identifier)
        entities = {row["role"]: row["entity"] for row in own if row["entity"]}
        yield from link_quads(base, node, own[0]["link"], entities)
        for entity in entities.values() if with_ends else ():
            yield from _description(base, entity)
        if style == ExportFormat.NQ:
            yield from _document(base, own[0])
            yield from _evidence(base, node, own[0]["link"])


def _provenance(rows: Iterable[Row], base: str) -> Iterator[Quad]:
    for _, own in groupby(rows, lambda row: row["document"]):
        first = next(own)
        yield from _document(base, first)
        for row in chain([first], own):
            claim, fact = iri(base, "claims", row["claim"]), _fact(base, row)
            yield Quad(fact.subject, fact.predicate, fact.object, claim)
            yield from _evidence(base, claim, row)


def _inferences(rows: Iterable[Row], base: str) -> Iterator[Quad]:
    """A row for each premise."""
    for row in rows:
        inference, fact = row["inference"], _fact(base, row)
        node = iri(base, "claims", inference["id"])
        premise = NamedNode(f"{node.value}-{row['premise']['step']}")
        yield Quad(fact.subject, fact.predicate, fact.object, node)
        yield quad(node, "tm:inferred", Literal(True))
        yield quad(node, "tm:confidence", decimal_literal(inference["confidence"]))
        yield quad(node, "prov:wasAttributedTo", iri(base, "extractors", inference["extractor"]))
        yield quad(node, "prov:wasDerivedFrom", iri(base, "documents", row["document"]))
        yield quad(node, "prov:value", Literal(row["premise"]["sentence"]))
        yield quad(node, "tm:premise", premise)
        yield from _document(base, row)
        yield from _evidence(base, premise, {**row["premise"], "document": row["document"]})


def _document(base: str, row: Row) -> Iterator[Quad]:
    document = iri(base, "documents", row["document"])
    yield quad(document, "rdf:type", term("prov:Entity"))
    for key, predicate in (("document", "identifier"), ("title", "name"), ("url", "url")):
        if row[key]:
            yield quad(document, f"schema:{predicate}", Literal(row[key]))
    if row["date"]:
        yield quad(document, "schema:datePublished", date_literal(row["date"]))


def _evidence(base: str, claim: NamedNode, row: Row) -> Iterator[Quad]:
    yield quad(claim, "rdf:type", term("prov:Entity"))
    yield quad(claim, "prov:wasDerivedFrom", iri(base, "documents", row["document"]))
    yield quad(claim, "prov:wasAttributedTo", iri(base, "extractors", row["extractor"]))
    yield quad(claim, "prov:value", Literal(row["sentence"]))
    yield quad(claim, "tm:confidence", decimal_literal(row["confidence"]))
    if row.get("reasoning"):
        yield quad(claim, "tm:reasoning", Literal(row["reasoning"]))
    for page in row.get("pages") or ():
        yield quad(claim, "tm:page", Literal(page))
    for start, end in zip(row["spans"][::2], row["spans"][1::2], strict=True):
        span = NamedNode(f"{claim.value}#{start}-{end}")
        yield quad(claim, "tm:evidence", span)
        yield quad(span, "oa:start", Literal(start))
        yield quad(span, "oa:end", Literal(end))


def _fact(base: str, row: Row) -> Quad:
    kind, value = row["object_type"], row["object_value"]
    obj: Term
    if kind not in LITERAL_TYPES:
        obj = iri(base, "entities", row["object_id"])
    elif value is None:
        obj = Literal(row["object_name"])
    else:
        obj = date_literal(value) if kind == EntityType.DATE else decimal_literal(value)
    return Quad(iri(base, "entities", row["id"]), _predicate(base, row["relation"]), obj)


def _predicate(base: str, name: str) -> NamedNode:
    if name not in RELATIONS:
        return iri(base, "relations", name)
    wikidata = RELATIONS[name].property
    return term(f"wdt:{wikidata}" if wikidata else f"tm:{name}")


def _class(base: str, kind: str) -> NamedNode:
    return term(f"schema:{kind}") if kind in NAMED_TYPES else iri(base, "types", kind)
