"""The graph's places and movements as GeoJSON features."""

from triplemill.graph.cypher import spatial as cypher
from triplemill.graph.store import Row, Store, steady_rows
from triplemill.schemas.geojson import (
    Feature,
    LineGeometry,
    MappedPlace,
    Movement,
    PointGeometry,
    PolygonGeometry,
    Position,
)
from triplemill.schemas.places import middle_of, rectangles


def places(store: Store, offset: int, limit: int) -> list[Feature[MappedPlace]]:
    """Those that most documents name come first."""
    return [
        Feature(
            id=entity["id"],
            geometry=PointGeometry(coordinates=_position(entity))
            if "latitude" in entity
            else PolygonGeometry(coordinates=[[ring] for ring in rectangles(entity["bounds"])]),
            properties=MappedPlace(**entity, documents=row["documents"]),
        )
        for row in steady_rows(store, cypher.PLACES, offset=offset, limit=limit)
        for entity in [row["entity"]]
    ]


def movements(store: Store, offset: int, limit: int) -> list[Feature[Movement]]:
    """Those whose source and goal both have a location, the surest first."""
    rows = steady_rows(store, cypher.MOVEMENTS, offset=offset, limit=limit)
    return list(map(_movement, rows))


def _movement(row: Row) -> Feature[Movement]:
    link, ends = row["link"], (row["source"], row["goal"])
    described = {"pages": [], "mover": None, **link, "url": row["url"]}
    for role in ("mover", "source", "goal"):
        described[f"{role}_id"] = row[role] and row[role]["id"]
        described |= {role: row[role]["name"]} if row[role] else {}
    return Feature(
        id=link["id"],
        geometry=LineGeometry(coordinates=list(map(_position, ends))),
        properties=Movement(**described, approximate=any("latitude" not in end for end in ends)),
    )


def _position(entity: Row) -> Position:
    if "latitude" in entity:
        return entity["longitude"], entity["latitude"]
    middle = middle_of(entity["bounds"])
    return middle.longitude, middle.latitude
