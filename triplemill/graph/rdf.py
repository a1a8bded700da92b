"""The graph as RDF, streamed."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from enum import StrEnum
from functools import cache, partial
from itertools import chain, groupby
from typing import IO
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, serialize

from triplemill.graph.cypher import export as cypher
from triplemill.graph.lookups import require_relations
from triplemill.graph.rejected import all_rejected_facts
from triplemill.graph.store import Row, Store, steady_rows
from triplemill.schemas.kb import wikidata_number
from triplemill.schemas.knowledge import Selection
from triplemill.schemas.ontology import NAMED_TYPES, RELATIONS, EntityType

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "schema": "http://schema.org/",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "prov": "http://www.w3.org/ns/prov#",
    "oa": "http://www.w3.org/ns/oa#",
    "tm": "urn:triplemill:vocabulary:",
}
DATE_TYPES = {4: "xsd:gYear", 7: "xsd:gYearMonth", 10: "xsd:date"}
LITERAL_TYPES = (EntityType.DATE, EntityType.QUANTITY)
REMEMBERED_ENTITIES = 100_000
Term = NamedNode | Literal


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

    if part == Selection():
        quads = _whole_entities(store.read(cypher.ALL_ENTITIES), base)
    else:
        rows = standing_claims() if part.documents else store.read(cypher.CHOSEN_FACTS, parameters)
        quads = _facts_with_their_ends(rows, base)
    if style == ExportFormat.NQ:
        quads = chain(quads, _provenance(standing_claims(), base))
    with store.steady():
        serialize(quads, output, style.syntax, prefixes=PREFIXES)


def describe_entity(
    store: Store, entity: Row, asked_id: str, style: ExportFormat, base: str
) -> bytes:
    """The entity and the facts whose subject it is."""
    with store.steady():
        quads = list(
            _facts_with_their_ends(store.read(cypher.ONE_ENTITY, {"key": entity["key"]}), base)
        )
    asked, current = (_iri(base, "entities", each) for each in (asked_id, entity["id"]))
    if entity["type"] in LITERAL_TYPES:
        quads.append(_quad(current, "rdfs:label", Literal(entity["name"])))
    if asked != current:
        quads.append(_quad(asked, "owl:sameAs", current))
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
    entity, name = _iri(base, "entities", row[f"{end}id"]), row[f"{end}name"]
    yield _quad(entity, "rdf:type", _class(base, row[f"{end}type"]))
    yield _quad(entity, "rdfs:label", Literal(name))
    for alias in row[f"{end}aliases"]:
        if alias != name:
            yield _quad(entity, "schema:alternateName", Literal(alias))
    if kb_id := row[f"{end}kb_id"]:
        yield _quad(entity, "owl:sameAs", _kb_iri(base, kb_id))
        for fine_type in row[f"{end}fine_types"]:
            yield _quad(entity, "schema:additionalType", Literal(fine_type))


def _kb_iri(base: str, kb_id: str) -> NamedNode:
    if wikidata_number(kb_id):
        return NamedNode(f"{PREFIXES['wd']}{kb_id}")
    if kb_id.startswith(("http://", "https://", "urn:")):
        with suppress(ValueError):
            return NamedNode(kb_id)
    return _iri(base, "kb", kb_id)


def _provenance(rows: Iterable[Row], base: str) -> Iterator[Quad]:
    for identifier, own in groupby(rows, lambda row: row["document"]):
        first = next(own)
        document = _iri(base, "documents", identifier)
        yield _quad(document, "rdf:type", _term("prov:Entity"))
        for key, predicate in (("document", "identifier"), ("title", "name"), ("url", "url")):
            if first[key]:
                yield _quad(document, f"schema:{predicate}", Literal(first[key]))
        if first["date"]:
            yield _quad(document, "schema:datePublished", _date(first["date"]))
        for row in chain([first], own):
            yield from _claim(base, row, document)


def _claim(base: str, row: Row, document: NamedNode) -> Iterator[Quad]:
    claim, fact = _iri(base, "claims", row["claim"]), _fact(base, row)
    yield Quad(fact.subject, fact.predicate, fact.object, claim)
    yield _quad(claim, "rdf:type", _term("prov:Entity"))
    yield _quad(claim, "prov:wasDerivedFrom", document)
    yield _quad(claim, "prov:wasAttributedTo", _iri(base, "extractors", row["extractor"]))
    yield _quad(claim, "prov:value", Literal(row["sentence"]))
    yield _quad(claim, "tm:confidence", _decimal(row["confidence"]))
    if row["reasoning"]:
        yield _quad(claim, "tm:reasoning", Literal(row["reasoning"]))
    for page in row["pages"] or ():
        yield _quad(claim, "tm:page", Literal(page))
    for start, end in zip(row["spans"][::2], row["spans"][1::2], strict=True):
        span = NamedNode(f"{claim.value}#{start}-{end}")
        yield _quad(claim, "tm:evidence", span)
        yield _quad(span, "oa:start", Literal(start))
        yield _quad(span, "oa:end", Literal(end))


def _fact(base: str, row: Row) -> Quad:
    kind, value = row["object_type"], row["object_value"]
    obj: Term
    if kind not in LITERAL_TYPES:
        obj = _iri(base, "entities", row["object_id"])
    elif value is None:
        obj = Literal(row["object_name"])
    else:
        obj = _date(value) if kind == EntityType.DATE else _decimal(value)
    return Quad(_iri(base, "entities", row["id"]), _predicate(base, row["relation"]), obj)


def _predicate(base: str, name: str) -> NamedNode:
    if name not in RELATIONS:
        return _iri(base, "relations", name)
    wikidata = RELATIONS[name].property
    return _term(f"wdt:{wikidata}" if wikidata else f"tm:{name}")


def _class(base: str, kind: str) -> NamedNode:
    return _term(f"schema:{kind}") if kind in NAMED_TYPES else _iri(base, "types", kind)


def _date(value: str) -> Literal:
    return Literal(value, datatype=_term(DATE_TYPES.get(len(value), "xsd:dateTime")))


def _decimal(value: float) -> Literal:
    return Literal(f"{Decimal(str(value)):f}", datatype=_term("xsd:decimal"))


def _iri(base: str, collection: str, identifier: str) -> NamedNode:
    # Dots too, or a parser would resolve the id ".." away.
    encoded = quote(identifier, safe="")
    return NamedNode(
        f"{base}{collection}/{encoded if encoded.strip('.') else '%2E' * len(encoded)}"
    )


@cache
def _term(name: str) -> NamedNode:
    prefix, _, local = name.partition(":")
    return NamedNode(PREFIXES[prefix] + local)


def _quad(subject: NamedNode, predicate: str, obj: Term) -> Quad:
    return Quad(subject, _term(predicate), obj)
