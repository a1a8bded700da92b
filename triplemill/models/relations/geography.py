"""What the gazetteer says of a passage's names, for the relation network.

Every namesake counts, and not only the one that the geocoder chose: a pair such as Paris and
Texas settles which is meant, even where a name alone does not.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from triplemill.models.annotations import Cluster
from triplemill.models.arrays import Floats
from triplemill.models.places.gazetteer import Gazetteer
from triplemill.models.places.location import Level, Location
from triplemill.models.places.toponyms import find_toponyms
from triplemill.models.reading import Reading
from triplemill.schemas.names import country_of
from triplemill.schemas.ontology import EntityType

PAIR_FEATURES = 7
GEOGRAPHY_FEATURES = PAIR_FEATURES + len(Level) + 1
MOST_MENTIONS = 5


@dataclass(frozen=True)
class Meanings:
    """The places that a name may stand for, the likeliest first."""

    places: Sequence[Location]
    is_nationality: bool

    @cached_property
    def regions(self) -> set[str]:
        """The codes of those that are countries or provinces."""
        return {one.province or one.country for one in self.places if one.level > Level.TOWN} - {""}

    @cached_property
    def holders(self) -> set[str]:
        return set().union(*map(_holders, self.places))


def geography(gazetteer: Gazetteer, reading: Reading, clusters: Sequence[Cluster]) -> Floats:
    """(subject, object, feature). The last features are the subject's own."""
    table = np.zeros((len(clusters), len(clusters), GEOGRAPHY_FEATURES), np.float32)
    every = (meanings(gazetteer, reading, cluster) for cluster in clusters)
    known = {row: one for row, one in enumerate(every) if one}
    for row, inner in known.items():
        table[row, :, PAIR_FEATURES + inner.places[0].level] = 1
        table[row, :, -1] = inner.is_nationality
        for column, outer in known.items():
            table[row, column, :PAIR_FEATURES] = _compared(inner, outer)
    return table


def meanings(gazetteer: Gazetteer, reading: Reading, cluster: Cluster) -> Meanings | None:
    # A nationality is often taken for its language, which is a Thing.
    if cluster.type not in (EntityType.PLACE, EntityType.THING):
        return None
    for first, stop, *_ in cluster.mentions[:MOST_MENTIONS]:
        span = (int(reading.starts[first]), reading.name_end(first, stop))
        toponym = find_toponyms(gazetteer, reading.text, [span])[0][0]
        if country := country_of(toponym.key):
            # The widest, so that "Georgian" is not of the US state.
            namesakes = sorted(gazetteer.named(country), key=lambda one: -one.location.level)[:1]
        else:
            namesakes = list(toponym.namesakes) * (cluster.type == EntityType.PLACE)
        if namesakes:
            usual_first = sorted(namesakes, key=lambda one: not one.is_main)
            return Meanings([one.location for one in usual_first], bool(country))
    return None


def _compared(inner: Meanings, outer: Meanings) -> tuple[bool, ...]:
    one, other = inner.places[0], outer.places[0]
    is_inside = not _holders(one).isdisjoint(outer.regions)
    may_be_inside = not inner.holders.isdisjoint(outer.regions)
    have_countries = bool(one.country and other.country)
    return (
        is_inside,
        may_be_inside,
        bool(outer.regions) and not may_be_inside,
        is_inside and one.is_capital,
        one == other,
        have_countries and one.country == other.country,
        have_countries and one.country != other.country,
    )


def _holders(place: Location) -> set[str]:
    return set([place.province, place.country][place.level :])
