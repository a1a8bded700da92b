"""An entry of the gazetteer."""

import re
from enum import IntEnum
from typing import Any, NamedTuple

from triplemill.schemas.names import plain
from triplemill.schemas.places import Point

HANGUL = re.compile("[가-힣]")
SAME_PLACE_KILOMETRES = 40


class Level(IntEnum):
    TOWN = 0
    PROVINCE = 1
    COUNTRY = 2
    CONTINENT = 3


class Location(NamedTuple):
    id: str
    name: str
    level: Level
    country: str
    province: str
    """With its country, as "US.TX"."""
    population: int
    is_capital: bool
    centre: Point
    is_compact: bool = True
    """Whether its centre can stand for it."""
    bounds: tuple[float, ...] = ()

    def holds(self, other: "Location") -> bool:
        """A town holds its districts, which GeoNames lists as smaller towns."""
        if self.level == Level.TOWN:
            return other.population < self.population and self.is_at(other)
        if other.level >= self.level or self.level == Level.CONTINENT:
            return False
        return self.province in ("", other.province) and self.country == other.country

    def is_at(self, other: "Location") -> bool:
        is_near = self.centre.kilometres_to(other.centre) < SAME_PLACE_KILOMETRES
        return is_near and self.is_compact and other.is_compact

    def fields(self) -> dict[str, Any]:
        """As an entity has them."""
        return {
            "geonames_id": self.id,
            "geonames_name": self.name,
            "country": self.country or None,
            **(self.centre._asdict() if self.is_compact else {}),
            "bounds": list(self.bounds) or None,
        }


def name_key(name: str) -> str:
    key = re.sub(r"\bst\b", "saint", plain(name))
    return key.replace(" ", "") if HANGUL.search(key) else key
