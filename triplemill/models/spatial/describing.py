"""Turns a scene into what an extraction holds: character spans, entities and evidence."""

from collections.abc import Sequence

from triplemill.models.reading import Reading
from triplemill.models.spatial.annotations import Link, Scene
from triplemill.models.spatial.elements import element_span
from triplemill.schemas.documents import Document
from triplemill.schemas.spans import Span
from triplemill.schemas.spatial import ElementType, Spatial, SpatialElement, SpatialLink


def describe_scene(
    document: Document, reading: Reading, scene: Scene, entities: Sequence[str | None]
) -> Spatial:
    """`entities` has each element's."""
    in_links = {at for link in scene.links for at in link.roles.values()}
    elements = [
        SpatialElement(
            id=f"s{at}",
            type=element.type,
            start=start,
            end=end,
            entity=entities[at],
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
    spans = [reading.sentence_span(at) for at in sentences]
    return SpatialLink(
        type=link.type,
        relation=link.relation or None,
        roles={role: f"s{at}" for role, at in link.roles.items()},
        confidence=round(link.confidence, 3),
        evidence=[Span(start=start, end=end) for start, end in spans],
        pages=document.pages_of(spans),
    )
