"""Weighs the claims about places against the gazetteer."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

from triplemill.models.annotations import Claim, Cluster
from triplemill.models.places.continents import countries_on
from triplemill.models.places.gazetteer import Gazetteer
from triplemill.models.places.location import Level, Location
from triplemill.models.reading import Reading
from triplemill.models.relations.geography import Meanings, meanings
from triplemill.models.relations.inputs import longest_name
from triplemill.schemas.names import NATIONALITIES, plain
from triplemill.schemas.ontology import EntityType

COUNTRY, CONTINENT, CITIZENSHIP = "P17", "P30", "P27"
INNER_FIRST = ("P131", COUNTRY, CONTINENT, "P361", "P1376")
OUTER_FIRST = ("P150", "P527", "P36")
ADDRESS_GAP = re.compile(r"[\s,(]*(?:(?:in|near|now|of|the|then|present-day|의)\b[\s,]*)*")


class Places:
    """Those of one document."""

    def __init__(self, gazetteer: Gazetteer, reading: Reading, clusters: Sequence[Cluster]) -> None:
        self._reading, self._clusters = reading, clusters

        @cache
        def meanings_of(index: int) -> Meanings | None:
            return meanings(gazetteer, reading, clusters[index])

        self._meanings = meanings_of

    def deny(self, claim: Claim) -> bool:
        return self._is_misplaced(claim) or self._is_guess(claim)

    def are_nested(self, one: int, other: int) -> bool:
        here, there = self._meanings(one), self._meanings(other)
        if here and there and (here.holders & there.regions or there.holders & here.regions):
            return True
        return self._are_adjacent(one, other)

    def _is_misplaced(self, claim: Claim) -> bool:
        if not (ends := nesting(claim)):
            return False
        place, outer = self._clusters[ends[0]].location, self._meanings(ends[1])
        if outer is None:
            return False
        levels = {one.level for one in outer.places}
        if claim.relation.property == CONTINENT and Level.CONTINENT not in levels:
            return True
        if (
            claim.relation.property == COUNTRY
            and max(levels) == Level.CONTINENT
            and Level.COUNTRY not in levels
        ):
            return True
        inner = self._meanings(ends[0])
        if inner is None or not (place or inner.is_nationality) or self._are_adjacent(*ends):
            return False
        if outer.places[0].level == Level.CONTINENT:
            country = (place or inner.places[0]).country
            return bool(country) and country not in countries_on(outer.places[0].id)
        # Borders move and the gazetteer lacks namesakes, so one sentence with both is believed.
        if len(claim.sentences) == 1:
            return False
        is_region = outer.places[0].level > Level.TOWN
        return is_region and inner.holders.isdisjoint(outer.regions)

    def _is_guess(self, claim: Claim) -> bool:
        """Of a country that no sentence joins to the subject, where another has as good a claim."""
        subject, country = self._clusters[claim.subject], self._countries.get(claim.object)
        if country is None or self._share_a_sentence(claim):
            return False
        others = {*self._countries.values()} - {country}
        if claim.relation.property == CITIZENSHIP:
            return bool(others)
        if subject.type == EntityType.PLACE or not nesting(claim):
            return False
        opening = plain(longest_name(self._reading, subject)).partition(" ")[0]
        return any(plain(one.name) in (opening, NATIONALITIES.get(opening)) for one in others)

    def _share_a_sentence(self, claim: Claim) -> bool:
        one, other = (
            set(self._reading.sentence_of[self._clusters[end].references[:, 0]])
            for end in claim.key[:2]
        )
        return not one.isdisjoint(other)

    @cached_property
    def _countries(self) -> dict[int, Location]:
        found = {at: self._meanings(at) for at in range(len(self._clusters))}
        return {
            at: one.places[0]
            for at, one in found.items()
            if one and one.places[0].level == Level.COUNTRY
        }

    def _are_adjacent(self, one: int, other: int) -> bool:
        return not self._addresses[one].isdisjoint(self._addresses[other])

    @cached_property
    def _addresses(self) -> dict[int, set[int]]:
        """For each place, the runs of places' names that it stands in, as "Lyon, Rhône, France"."""
        named = sorted(
            (first, stop, index)
            for index, cluster in enumerate(self._clusters)
            if cluster.type == EntityType.PLACE
            for first, stop, *_ in cluster.mentions
        )
        addresses, run, end = defaultdict(set), 0, 0
        for first, stop, index in named:
            run += not ADDRESS_GAP.fullmatch(self._reading.text, end, self._reading.starts[first])
            addresses[index].add(run)
            end = self._reading.name_end(first, stop)
        return addresses


def nesting(claim: Claim) -> tuple[int, int] | None:
    """The inner end and the outer one, if it says that one lies in the other."""
    if claim.relation.property in INNER_FIRST:
        return claim.subject, claim.object
    return (claim.object, claim.subject) if claim.relation.property in OUTER_FIRST else None
