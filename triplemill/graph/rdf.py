"""The graph as RDF, streamed."""

from collections.abc import Iterator
from decimal import Decimal
from enum import StrEnum
from itertools import chain, groupby
from typing import IO
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, serialize

from triplemill.graph import cypher
from triplemill.graph.store import Row, Store
from triplemill.schemas.ontology import RELATIONS, EntityType

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "schema": "http://schema.org/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "prov": "http://www.w3.org/ns/prov#",
    "oa": "http://www.w3.org/ns/oa#",
    "tm": "urn:triplemill:vocabulary:",
}
DATE_TYPES = {4: "xsd:gYear", 7: "xsd:gYearMonth", 10: "xsd:date"}
Term = NamedNode | Literal


class ExportFormat(StrEnum):
    NT = "nt"
    NQ = "nq"
    TTL = "ttl"
    JSONLD = "jsonld"


def export(store: Store, output: IO[bytes], syntax: ExportFormat, base: str) -> None:
    """N-Quads also holds each claim, in a named graph, and where it came from."""
    quads = _knowledge(store, base)
    if syntax == ExportFormat.NQ:
        quads = chain(quads, _documents(store, base), _claims(store, base))
    serialize(quads, output, RdfFormat.from_extension(syntax), prefixes=PREFIXES)


def _knowledge(store: Store, base: str) -> Iterator[Quad]:
    for _, rows in groupby(store.read(cypher.EXPORT_ENTITIES), lambda row: row["id"]):
        first = next(rows)
        entity = _iri(base, "entities", first["id"])
        yield _quad(entity, "rdf:type", _term(f"schema:{first['type']}"))
        yield _quad(entity, "rdfs:label", Literal(first["name"]))
        for alias in first["aliases"]:
            if alias != first["name"]:
                yield _quad(entity, "schema:alternateName", Literal(alias))
        if first["relation"]:
            yield from (_fact(base, row) for row in chain([first], rows))


def _documents(store: Store, base: str) -> Iterator[Quad]:
    for row in store.read(cypher.EXPORT_DOCUMENTS):
        document = _iri(base, "documents", row["id"])
        yield _quad(document, "rdf:type", _term("prov:Entity"))
        for key, predicate in (("id", "identifier"), ("title", "name"), ("url", "url")):
            if row[key]:
                yield _quad(document, f"schema:{predicate}", Literal(row[key]))
        if row["date"]:
            yield _quad(document, "schema:datePublished", _date(row["date"]))


def _claims(store: Store, base: str) -> Iterator[Quad]:
    for row in store.read(cypher.EXPORT_CLAIMS):
        claim = _iri(base, "claims", row["claim"])
        fact = _fact(base, row)
        yield Quad(fact.subject, fact.predicate, fact.object, claim)
        yield _quad(claim, "rdf:type", _term("prov:Entity"))
        yield _quad(claim, "prov:wasDerivedFrom", _iri(base, "documents", row["document"]))
        yield _quad(claim, "prov:wasAttributedTo", _iri(base, "extractors", row["extractor"]))
        yield _quad(claim, "prov:value", Literal(row["sentence"]))
        yield _quad(claim, "tm:confidence", _decimal(row["confidence"]))
        for start, end in zip(row["spans"][::2], row["spans"][1::2], strict=True):
            span = NamedNode(f"{claim.value}#{start}-{end}")
            yield _quad(claim, "tm:evidence", span)
            yield _quad(span, "oa:start", Literal(start))
            yield _quad(span, "oa:end", Literal(end))


def _fact(base: str, row: Row) -> Quad:
    kind, value = row["object_type"], row["object_value"]
    obj: Term
    if kind not in (EntityType.DATE, EntityType.QUANTITY):
        obj = _iri(base, "entities", row["object_id"])
    elif value is None:
        obj = Literal(row["object_name"])
    else:
        obj = _date(value) if kind == EntityType.DATE else _decimal(value)
    return _quad(
        _iri(base, "entities", row["id"]), f"wdt:{RELATIONS[row['relation']].property}", obj
    )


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


def _term(name: str) -> NamedNode:
    prefix, _, local = name.partition(":")
    return NamedNode(PREFIXES[prefix] + local)


def _quad(subject: NamedNode, predicate: str, obj: Term) -> Quad:
    return Quad(subject, _term(predicate), obj)
