"""Drops the claims that cannot hold beside a surer claim, or beside the gazetteer."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from triplemill.models.annotations import Claim, Cluster
from triplemill.models.places.gazetteer import Gazetteer
from triplemill.models.reading import Reading
from triplemill.models.relations.inputs import longest_name
from triplemill.models.review.places import Places, nesting
from triplemill.schemas.ontology import EntityType

SHARED_DATE_MARGIN = 0.2
NUMBER = re.compile(r"\d+")


def without_conflicts(
    gazetteer: Gazetteer, reading: Reading, clusters: Sequence[Cluster], claims: Sequence[Claim]
) -> list[Claim]:
    places = Places(gazetteer, reading, clusters)
    claims = _without_borrowed_dates(clusters, [one for one in claims if not places.deny(one)])
    nested = {frozenset(ends) for claim in claims if (ends := nesting(claim))}

    def agree(one: int, other: int) -> bool:
        """One is the other, given more exactly."""
        if clusters[one].type == EntityType.DATE:
            first, second = (
                set(NUMBER.findall(longest_name(reading, clusters[each]))) for each in (one, other)
            )
            return first <= second or second <= first
        return frozenset((one, other)) in nested or places.are_nested(one, other)

    beaten = {claim.key for claim in _beaten(claims, agree)}
    return [claim for claim in claims if claim.key not in beaten]


def _without_borrowed_dates(clusters: Sequence[Cluster], claims: Sequence[Claim]) -> list[Claim]:
    """A date of birth or death that is written once is one person's, unless it is twins'."""
    best: dict[tuple[int, str], float] = defaultdict(float)
    for claim in claims:
        obj = clusters[claim.object]
        if claim.relation.is_single and obj.type == EntityType.DATE and len(obj.mentions) == 1:
            best[claim.key[1:]] = max(best[claim.key[1:]], claim.confidence)
    return [one for one in claims if one.confidence > best[one.key[1:]] - SHARED_DATE_MARGIN]


def _beaten(claims: Sequence[Claim], agree: Callable[[int, int], bool]) -> Iterator[Claim]:
    kept: dict[tuple[int, str], list[int]] = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: -claim.confidence):
        if claim.relation.is_single:
            surer = kept[claim.subject, claim.relation.name]
            if all(agree(claim.object, other) for other in surer):
                surer.append(claim.object)
            else:
                yield claim
