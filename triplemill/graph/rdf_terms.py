"""The namespaces, IRIs and literals of our RDF."""

from decimal import Decimal
from functools import cache
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad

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
    "geo": "http://www.opengis.net/ont/geosparql#",
    "tm": "urn:triplemill:vocabulary:",
}
DATE_TYPES = {4: "xsd:gYear", 7: "xsd:gYearMonth", 10: "xsd:date"}
Term = NamedNode | Literal


def date_literal(value: str) -> Literal:
    return Literal(value, datatype=term(DATE_TYPES.get(len(value), "xsd:dateTime")))


def decimal_literal(value: float) -> Literal:
    return Literal(f"{Decimal(str(value)):f}", datatype=term("xsd:decimal"))


def iri(base: str, collection: str, identifier: str) -> NamedNode:
    # Dots too, or a parser would resolve the id ".." away.
    encoded = quote(identifier, safe="")
    return NamedNode(
        f"{base}{collection}/{encoded if encoded.strip('.') else '%2E' * len(encoded)}"
    )


@cache
def term(name: str) -> NamedNode:
    prefix, _, local = name.partition(":")
    return NamedNode(PREFIXES[prefix] + local)


def quad(subject: NamedNode, predicate: str, obj: Term) -> Quad:
    return Quad(subject, term(predicate), obj)
