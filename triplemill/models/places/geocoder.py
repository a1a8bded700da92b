"""Chooses among namesakes by their size and by the other places that a text names.

Each namesake has a weight, and so has a place that the gazetteer lacks. One is chosen only if it
has most of the total.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from triplemill.models.places.gazetteer import Gazetteer, Namesake
from triplemill.models.places.location import HANGUL, Level, Location
from triplemill.models.places.toponyms import Toponym, find_toponyms
from triplemill.schemas.names import NATIONALITIES

LEAST_SHARE = 0.8
FAME = 1.25
"""How often a town is named grows faster than its population."""
LEAST_POPULATION = 500
UNLISTED = 20_000**FAME
ABROAD, BORROWING = 10, ("AU", "CA", "NZ", "US", "ZA")
"""Towns in these are often named after places elsewhere, which a text set elsewhere may mean."""
BY_LEVEL = {Level.TOWN: 1, Level.PROVINCE: 0.3, Level.COUNTRY: 3, Level.CONTINENT: 1}
CAPITAL, OTHER_NAME, NAMED_AFTER_ITS_TOWN = 5, 0.1, 0.01
NAMED_COUNTRY, NAMED_PROVINCE, NEARBY_TOWN, SAME_COUNTRY = 20, 200, 60, 5
NEARBY_KILOMETRES = 100
IN_ADDRESS, AGAINST_ADDRESS, UNKNOWN_ADDRESS = 1e5, 1e-5, 0.03


@dataclass
class Context:
    """The places that are known so far, each with the name that gave it."""

    known: dict[str, Location] = field(default_factory=dict)

    def support(self, key: str, place: Location) -> float:
        fellows = [
            one for name, one in self.known.items() if name != key and one.country == place.country
        ]
        if any(one.level == Level.PROVINCE and one.holds(place) for one in fellows):
            return NAMED_PROVINCE
        towns = [one for one in fellows if one.level == Level.TOWN]
        if any(
            place.holds(one) or one.centre.kilometres_to(place.centre) < NEARBY_KILOMETRES
            for one in towns
        ):
            return NEARBY_TOWN
        country = next((one for one in fellows if one.level == Level.COUNTRY), None)
        # A wide country says little once the text has named another part of it.
        if country and (country.is_compact or all(one.level == Level.COUNTRY for one in fellows)):
            return NAMED_COUNTRY
        return SAME_COUNTRY if fellows else 1


def geocode(
    gazetteer: Gazetteer,
    text: str,
    spans: Sequence[tuple[int, int]],
    section_of: Callable[[int], int] = lambda _: 0,
) -> list[Location | None]:
    """One for each span. They must be in the order of the text."""
    found = find_toponyms(gazetteer, text, spans)
    every = [one for own in found for one in own]
    contexts: dict[int, Context] = defaultdict(Context)
    chosen: dict[Toponym, Location | None] = {}
    for one in every:
        country = "대한민국" if HANGUL.search(one.key) else NATIONALITIES.get(one.key, "")
        for namesake in gazetteer.named(country)[:1]:
            contexts[section_of(one.start)].known[f"of {country}"] = namesake.location
    # Those that are sure alone are the context of the others.
    for _ in range(2):
        by_name: dict[str, Location | None] = {}
        for one in every:
            context = contexts[section_of(one.start)]
            if _has_address(one) or (one.namesakes and one.key not in by_name):
                chosen[one] = by_name[one.key] = _choose(one, context)
            else:  # A name keeps its sense until an address changes it.
                chosen[one] = by_name.get(one.key) if one.namesakes else None
        for one in every:
            if location := chosen[one]:
                contexts[section_of(one.start)].known[one.key] = location
    _look_ahead(every, chosen)
    return [chosen[own[0]] for own in found]


def _has_address(toponym: Toponym) -> bool:
    return bool(toponym.namesakes and toponym.wider) or any(
        _holds_narrower(toponym, one.location) for one in toponym.namesakes
    )


def _look_ahead(every: Sequence[Toponym], chosen: dict[Toponym, Location | None]) -> None:
    """A headline's "Paris" is the one whose address the text gives first."""
    first: dict[str, Toponym] = {}
    for one in filter(_has_address, every):
        first.setdefault(one.key, one)
    for one in every:
        later = first.get(one.key)
        if later and later.wider and chosen[later] and one.namesakes and one.start < later.start:
            chosen[one] = chosen[later]


def _choose(toponym: Toponym, context: Context) -> Location | None:
    weights = [
        (
            _fame(toponym, one)
            * _fit(toponym, one.location)
            * context.support(toponym.key, one.location),
            one.location,
        )
        for one in toponym.namesakes
    ]
    best = max(weights)[1]
    there = [(weight, place) for weight, place in weights if place is best or place.is_at(best)]
    usual = {one.location for one in toponym.namesakes if one.is_main}
    best = max(there, key=lambda one: (one[1] in usual and one[0] > UNLISTED, one))[1]
    share = sum(weight for weight, _ in there)
    is_abroad = context.known.keys() - {toponym.key} and context.support(toponym.key, best) == 1
    total = UNLISTED * (ABROAD if is_abroad and best.country in BORROWING else 1) + sum(
        weight for weight, _ in weights
    )
    return best if share >= LEAST_SHARE * total else None


def _fame(toponym: Toponym, namesake: Namesake) -> float:
    place = namesake.location
    fame: float = max(place.population, LEAST_POPULATION) ** FAME * BY_LEVEL[place.level]
    if place.level == Level.COUNTRY:  # Even the smallest is known.
        fame = max(fame, 100 * UNLISTED)
    has_great_town = place.level == Level.PROVINCE and any(
        place.holds(one.location) and one.location.population > place.population / 4
        for one in toponym.namesakes
    )
    if has_great_town and not _holds_narrower(toponym, place):
        fame *= NAMED_AFTER_ITS_TOWN
    if not namesake.is_main and place.level == Level.PROVINCE:  # "IN" is a state only after a town.
        return fame * _holds_narrower(toponym, place)
    return fame * (CAPITAL if place.is_capital else 1) * (1 if namesake.is_main else OTHER_NAME)


def _fit(toponym: Toponym, place: Location) -> float:
    """How well it suits the address that the name stands in."""
    fit = IN_ADDRESS if place.level and _holds_narrower(toponym, place) else 1.0
    if toponym.is_listed and any(one.location.level >= Level.COUNTRY for one in toponym.namesakes):
        return fit
    for wide in toponym.wider:
        holders = [one.location for one in wide.namesakes if one.location.holds(place)]
        if holders:
            fit *= (
                IN_ADDRESS
                if any(one.level == Level.PROVINCE for one in holders)
                else NAMED_PROVINCE
            )
        elif toponym.is_listed or place.level >= max(_level_of(wide), Level.PROVINCE):
            continue
        elif Level.TOWN < _level_of(wide) < Level.CONTINENT:
            fit *= AGAINST_ADDRESS
        elif wide is toponym.wider[0] and not any(
            one.location.population > 10**5 for one in wide.namesakes
        ):
            fit *= UNKNOWN_ADDRESS
    return fit


def _holds_narrower(toponym: Toponym, place: Location) -> bool:
    narrow = toponym.narrower
    return bool(
        narrow and place.level and any(place.holds(one.location) for one in narrow.namesakes)
    )


def _level_of(toponym: Toponym) -> Level:
    return toponym.namesakes[0].location.level if toponym.namesakes else Level.TOWN
