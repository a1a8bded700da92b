"""Where on Earth a named place is."""

import math
from typing import NamedTuple

EARTH_KILOMETRES = 6371.0
PLACE_FIELDS = ("geonames_id", "geonames_name", "country", "latitude", "longitude", "bounds")
"""What geocoding adds to an entity."""


class Point(NamedTuple):
    latitude: float
    longitude: float

    def kilometres_to(self, other: "Point") -> float:
        north, east = (math.radians(b - a) for a, b in zip(self, other, strict=True))
        shrink = math.cos(math.radians(self.latitude)) * math.cos(math.radians(other.latitude))
        half = math.sin(north / 2) ** 2 + shrink * math.sin(east / 2) ** 2
        return 2 * EARTH_KILOMETRES * math.asin(math.sqrt(min(half, 1)))


def middle_of(bounds: list[float]) -> Point:
    """West is greater than east where they lie across the 180th meridian."""
    west, south, east, north = bounds
    return Point(round((south + north) / 2, 2), wrapped(west + (east - west) % 360 / 2))


def rectangles(bounds: list[float]) -> list[list[tuple[float, float]]]:
    """Closed rings of longitudes and latitudes: two, where the 180th meridian cuts the bounds."""
    west, south, east, north = bounds
    sides = [(west, east)] if west <= east else [(west, 180), (-180, east)]
    return [[(a, south), (b, south), (b, north), (a, north), (a, south)] for a, b in sides]


def wrapped(longitude: float) -> float:
    return round((longitude + 180) % 360 - 180, 2)
