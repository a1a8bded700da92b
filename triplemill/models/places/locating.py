"""Gives a document's places their locations, and parts those that lie apart."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from triplemill.models.annotations import Cluster, Mention
from triplemill.models.places.gazetteer import Gazetteer
from triplemill.models.places.geocoder import geocode
from triplemill.models.places.location import Location
from triplemill.models.reading import Reading
from triplemill.schemas.ontology import EntityType


def locate(gazetteer: Gazetteer, reading: Reading, clusters: Sequence[Cluster]) -> list[Cluster]:
    places = sorted(
        each for one in clusters if one.label == EntityType.PLACE for each in one.mentions
    )
    spans = [
        (int(reading.starts[first]), reading.name_end(first, stop)) for first, stop, *_ in places
    ]
    openings = [int(reading.starts[at]) for at in reading.section_bounds[1:-1]]
    found = geocode(gazetteer, reading.text, spans, lambda start: bisect_right(openings, start))
    located = {each: location for each, location in zip(places, found, strict=True) if location}
    return [part for cluster in clusters for part in _parted(cluster, located)]


def _parted(cluster: Cluster, located: Mapping[Mention, Location]) -> Iterator[Cluster]:
    """A mention without a location, or a pronoun, stays with the mention before it."""
    known = [located[each] for each in cluster.mentions if each in located]
    if not known:
        yield cluster
        return
    groups: dict[Location, list[Mention]] = {}
    current, owners = known[0], []
    for mention in cluster.mentions:
        current = located.get(mention, current)
        groups.setdefault(current, []).append(mention)
        owners.append(current)
    firsts = [each.first for each in cluster.mentions]
    for location, own in groups.items():
        pronouns = (
            at
            for at in cluster.pronouns
            if owners[max(bisect_right(firsts, at) - 1, 0)] == location
        )
        yield replace(cluster, mentions=tuple(own), pronouns=tuple(pronouns), location=location)
