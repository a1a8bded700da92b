"""Chains that the documents' own names speak against."""

from collections.abc import Mapping

from triplemill.graph.chains import Chain
from triplemill.graph.evidence import Evidence
from triplemill.graph.store import Row
from triplemill.schemas.names import plain
from triplemill.schemas.ontology import EntityType

RANKS = {"region": 0, "department": 0, "province": 1, "county": 2, "district": 2, "municipality": 2}


def is_suspect(chain: Chain, evidence: Mapping[str, Evidence]) -> bool:
    (first, one), (second, other) = (
        (evidence[document], claim) for document, claim in chain.premises
    )
    head, near = first.mentions[one.subject], first.mentions[one.object]
    far, tail = second.mentions[other.subject], second.mentions[other.object]
    if head["type"] == EntityType.PERSON:  # A brother's brother may be the same man.
        short, long = sorted((set(plain(each["name"]).split()) for each in (head, tail)), key=len)
        return short <= long
    return _is_elsewhere(first, near, tail) or _is_reversed(head, near) or _is_reversed(far, tail)


def _is_elsewhere(first: Evidence, bridge: Row, tail: Row) -> bool:
    """A bridge without a location may be a namesake, if its document is set in other countries."""
    countries = {row["country"] for row in first.mentions.values() if "country" in row}
    return (
        bool(countries)
        and "country" not in bridge
        and tail.get("country") not in {*countries, None}
    )


def _is_reversed(inner: Row, outer: Row) -> bool:
    """Some addresses begin with the widest part, and are then misread."""
    inside, outside = (RANKS.get(plain(each["name"]).rpartition(" ")[2]) for each in (inner, outer))
    return inside is not None and outside is not None and inside < outside
