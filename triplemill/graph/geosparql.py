"""Locations and spatial links in GeoSPARQL's terms."""

from collections.abc import Iterator, Mapping

from pyoxigraph import Literal, NamedNode, Quad

from triplemill.graph.rdf_terms import iri, quad, term
from triplemill.graph.store import Row
from triplemill.schemas.ontology import EntityType
from triplemill.schemas.places import rectangles
from triplemill.schemas.spatial import LinkType, Role

TOPOLOGY = {
    "IN": "sfWithin",
    "TPP": "sfWithin",
    "NTPP": "sfWithin",
    "EC": "sfTouches",
    "PO": "sfOverlaps",
    "EQ": "sfEquals",
    "DC": "sfDisjoint",
    "OUT": "sfDisjoint",
}
LEAST_ASSERTED = 0.5


def geometry(place: NamedNode, located: Row) -> Iterator[Quad]:
    if not located["geonames_id"]:
        return
    yield quad(place, "rdf:type", term("geo:Feature"))
    if located["geonames_id"].isdigit():
        yield quad(
            place, "owl:sameAs", NamedNode(f"https://sws.geonames.org/{located['geonames_id']}/")
        )
    if located["latitude"] is not None:
        point = _pair(located["longitude"], located["latitude"])
        yield from _shape(place, "hasGeometry", "point", f"POINT({point})")
    if located["bounds"]:
        rings = (
            ", ".join(_pair(*corner) for corner in ring) for ring in rectangles(located["bounds"])
        )
        polygons = ", ".join(f"(({ring}))" for ring in rings)
        yield from _shape(place, "hasBoundingBox", "bounds", f"MULTIPOLYGON({polygons})")


def link_quads(
    base: str, node: NamedNode, link: Row, entities: Mapping[str, Row]
) -> Iterator[Quad]:
    """A role's filler is its entity, or else the text's words."""
    nodes = {role: iri(base, "entities", entity["id"]) for role, entity in entities.items()}
    yield quad(node, "rdf:type", term(f"tm:{link['type']}"))
    for name in ("relation", *Role):
        if name in link:
            yield quad(node, f"tm:{name}", nodes.get(name) or Literal(link[name]))
    # Only between places does it last: a person is in a town for a time.
    places = {one["id"] for one in entities.values() if one["type"] == EntityType.PLACE}
    if (
        link["type"] == LinkType.QSLINK
        and len(places) == 2
        and link["confidence"] >= LEAST_ASSERTED
    ):
        yield quad(nodes[Role.TRAJECTOR], f"geo:{TOPOLOGY[link['relation']]}", nodes[Role.LANDMARK])


def _pair(longitude: float, latitude: float) -> str:
    return f"{longitude:.5f} {latitude:.5f}"


def _shape(place: NamedNode, predicate: str, fragment: str, wkt: str) -> Iterator[Quad]:
    shape = NamedNode(f"{place.value}#{fragment}")
    yield quad(place, f"geo:{predicate}", shape)
    yield quad(shape, "rdf:type", term("geo:Geometry"))
    yield quad(shape, "geo:asWKT", Literal(wkt, datatype=term("geo:wktLiteral")))
