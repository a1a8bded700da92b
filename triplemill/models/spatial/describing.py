"""Turns a scene into what an extraction holds: character spans, entities and evidence."""

import re
from collections.abc import Mapping

from triplemill.models.annotations import Cluster
from triplemill.models.reading import Reading
from triplemill.models.spatial.annotations import Element, Link, Scene
from triplemill.models.spatial.elements import element_span
from triplemill.schemas.documents import Document
from triplemill.schemas.ontology import VALUE_TYPES, EntityType
from triplemill.schemas.spans import Span
from triplemill.schemas.spatial import ElementType, Spatial, SpatialElement, SpatialLink

REFERRING = (ElementType.PLACE, ElementType.PATH, ElementType.SPATIAL_ENTITY)
# "The city of Cusco" is Cusco, but "the capital of Peru" is not Peru.
NAMED_BY_OF = re.compile(
    r"(?:city|town|village|hamlet|port|borough|municipality|commune|district|county|province|state"
    r"|region|island|kingdom|republic)\s+of\s+",
    re.I,
)


def describe_scene(
    document: Document, reading: Reading, scene: Scene, entities: Mapping[str, Cluster]
) -> Spatial:
    named = {
        token: (identifier, stop)
        for identifier, cluster in entities.items()
        if cluster.type not in VALUE_TYPES
        for first, stop, _ in cluster.references.tolist()
        for token in range(first, stop)
    }

    def entity_of(element: Element) -> str | None:
        if element.type not in REFERRING:
            return None
        # The head of a phrase is its last word.
        identifier, stop = named.get(element.stop - 1, (None, 0))
        if not identifier and (
            of := NAMED_BY_OF.match(reading.text, reading.starts[element.first])
        ):
            after = of.end() - reading.body_start
            identifier = named.get(reading.tokens_in(after, after + 1)[0], (None,))[0]
            is_place = identifier and entities[identifier].type == EntityType.PLACE
            return identifier if is_place else None
        # Not "Oxford" for "Oxford University Press".
        is_part = identifier and element.stop < stop and element.type != ElementType.SPATIAL_ENTITY
        return (
            None if is_part and entities[identifier or ""].type != EntityType.PLACE else identifier
        )

    in_links = {at for link in scene.links for at in link.roles.values()}
    elements = [
        SpatialElement(
            id=f"s{at}",
            type=element.type,
            start=start,
            end=end,
            entity=entity_of(scene.elements[scene.participants.get(at, at)]),
        )
        for at, element in enumerate(scene.elements)
        if at in in_links or element.type != ElementType.NONMOTION_EVENT
        for start, end in [element_span(reading, element)]
    ]
    return Spatial(
        elements=elements, links=[_link(document, reading, scene, one) for one in scene.links]
    )


def _link(document: Document, reading: Reading, scene: Scene, link: Link) -> SpatialLink:
    sentences = sorted(
        {reading.sentence_of[scene.elements[at].first] for at in link.roles.values()}
    )
    spans = [reading.body_span(*reading.sentence_bounds[at : at + 2]) for at in sentences]
    return SpatialLink(
        type=link.type,
        relation=link.relation or None,
        roles={role: f"s{at}" for role, at in link.roles.items()},
        confidence=round(link.confidence, 3),
        evidence=[Span(start=start, end=end) for start, end in spans],
        pages=document.pages_of(spans),
    )
