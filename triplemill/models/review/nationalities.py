"""A nationality stands for its country in some facts, and for its language in others."""

from collections.abc import Sequence
from dataclasses import replace

from triplemill.models.annotations import Claim, Cluster
from triplemill.models.places.gazetteer import Gazetteer
from triplemill.models.reading import Reading
from triplemill.models.relations.geography import meanings
from triplemill.schemas.ontology import RELATIONS, EntityType

TO_LANGUAGE = ("P37", "P364", "P1412")
TO_PEOPLE = "P172"


def settle_nationalities(
    gazetteer: Gazetteer, reading: Reading, clusters: Sequence[Cluster], claims: Sequence[Claim]
) -> tuple[list[Cluster], list[Claim]]:
    """The country takes its own name and location. The language or people is a Thing apart."""
    clusters, claims = list(clusters), list(claims)
    for index, cluster in enumerate(clusters[:]):
        found = meanings(gazetteer, reading, cluster) if cluster.label == EntityType.PLACE else None
        if not (found and found.is_nationality):
            continue
        own = [at for at, claim in enumerate(claims) if index in (claim.subject, claim.object)]
        if any(claims[at].relation.name not in RELATIONS for at in own):
            continue  # A user's relation may mean either.
        apart = [
            at
            for at in own
            if claims[at].object == index
            and claims[at].relation.property in (*TO_LANGUAGE, TO_PEOPLE)
        ]
        thing = replace(cluster, type=EntityType.THING)
        if apart == own:
            clusters[index] = thing if own else cluster
            continue
        clusters[index] = replace(cluster, name=found.places[0].name, location=found.places[0])
        for at in apart:
            claims[at] = replace(claims[at], object=len(clusters))
        clusters += [thing] * bool(apart)
    return clusters, claims
