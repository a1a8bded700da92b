"""Scores the geocoder on GeoVirus, with its spans, beside taking the largest namesake."""

from collections import defaultdict
from itertools import accumulate, groupby
from pathlib import Path

from triplemill.models.datasets.labelled import read_rows
from triplemill.models.places.gazetteer import Gazetteer
from triplemill.models.places.geocoder import geocode
from triplemill.models.places.location import Location, name_key
from triplemill.models.scoring.metrics import Tally, percent
from triplemill.schemas.places import Point

NEAR_KILOMETRES = 161


def evaluate_geocoder(gazetteer: Gazetteer, data: Path, limit: int | None) -> dict[str, float]:
    """A figure "with_regions" also takes the middle of each wide region for its coordinates."""
    rows = read_rows(data / "spatial" / "geovirus.jsonl.gz")
    articles = [list(own) for _, own in groupby(rows, lambda row: row["url"])][:limit]
    tallies = defaultdict[str, Tally](Tally)
    for parts in articles:
        text = "\n\n".join(part["text"] for part in parts)
        offsets = accumulate((len(part["text"]) + 2 for part in parts), initial=0)
        gold = sorted(
            ((one["start"] + at, one["end"] + at), Point(one["lat"], one["lon"]))
            for part, at in zip(parts, offsets, strict=False)
            for one in part["toponyms"]
        )
        found = geocode(gazetteer, text, [span for span, _ in gold])
        for ((start, end), point), location in zip(gold, found, strict=True):
            largest = next(
                (one.location for one in gazetteer.named(name_key(text[start:end]))), None
            )
            for name, chosen in (("", location), ("largest_", largest)):
                _count(tallies[f"{name}"], chosen if chosen and chosen.is_compact else None, point)
                _count(tallies[f"{name}with_regions_"], chosen, point)
    figures: dict[str, float] = {"articles": len(articles), "toponyms": tallies[""].gold}
    for name, tally in tallies.items():
        figures[f"{name}within_161_km"] = percent(tally.precision)
        figures[f"{name}coverage"] = percent(tally.predicted / tally.gold)
    return figures


def _count(tally: Tally, location: Location | None, gold: Point) -> None:
    tally.gold += 1
    if location:
        tally.predicted += 1
        tally.correct += location.centre.kilometres_to(gold) <= NEAR_KILOMETRES
