"""Which entity each element stands for, and the claims that a link thereby bears out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from triplemill.models.annotations import Claim, Cluster
from triplemill.models.reading import Reading
from triplemill.models.spatial.annotations import Element, Scene
from triplemill.schemas.ontology import VALUE_TYPES, EntityType
from triplemill.schemas.spatial import ElementType, Role

REFERRING = (ElementType.PLACE, ElementType.PATH, ElementType.SPATIAL_ENTITY)
# "The city of Cusco" is Cusco, but "the capital of Peru" is not Peru.
NAMED_BY_OF = re.compile(
    r"(?:city|town|village|hamlet|port|borough|municipality|commune|district|county|province|state"
    r"|region|island|kingdom|republic)\s+of\s+",
    re.I,
)
CONTAINING = ("IN", "TPP", "NTPP")
LOCATED_IN = "P131"
BORNE_OUT = 0.7
"""The confidence of a claim that both heads make."""


def referents(reading: Reading, scene: Scene, clusters: Sequence[Cluster]) -> list[int | None]:
    """For each element, the index of its cluster. An event has its participant's."""
    named = {
        token: (index, stop)
        for index, cluster in enumerate(clusters)
        if cluster.type not in VALUE_TYPES
        for first, stop, _ in cluster.references.tolist()
        for token in range(first, stop)
    }

    def referent(element: Element) -> int | None:
        if element.type not in REFERRING:
            return None
        index, stop = named.get(element.stop - 1, (None, 0))  # A phrase's head is its last word.
        # Not "Oxford University Press" for the place "Oxford".
        needs_place = element.stop < stop and element.type != ElementType.SPATIAL_ENTITY
        if index is None and (of := NAMED_BY_OF.match(reading.text, reading.starts[element.first])):
            after = of.end() - reading.body_start
            index, needs_place = named.get(reading.tokens_in(after, after + 1)[0], (None,))[0], True
        is_wrong = index is not None and needs_place and clusters[index].type != EntityType.PLACE
        return None if is_wrong else index

    return [
        referent(scene.elements[scene.participants.get(at, at)])
        for at in range(len(scene.elements))
    ]


def borne_out(claims: Iterable[Claim], scene: Scene, referent: Sequence[int | None]) -> list[Claim]:
    """The relation head is unsure of a lone "X is in Y", which the spatial head is not."""
    inside = {
        (referent[link.roles[Role.TRAJECTOR]], referent[link.roles[Role.LANDMARK]])
        for link in scene.links
        if link.relation in CONTAINING and Role.LANDMARK in link.roles and link.confidence >= 0.5
    }
    return [
        replace(one, confidence=max(one.confidence, BORNE_OUT))
        if one.relation.property == LOCATED_IN and (one.subject, one.object) in inside
        else one
        for one in claims
    ]
