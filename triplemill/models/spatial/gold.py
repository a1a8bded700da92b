"""A text labelled with ISO-Space, in terms of a reading's tokens."""

from collections.abc import Callable

from triplemill.models.analyser import Analyser
from triplemill.models.annotations import Mention
from triplemill.models.datasets.isospace import SpatialText
from triplemill.models.language import language_of
from triplemill.models.reading import Reading
from triplemill.models.spatial.annotations import Element
from triplemill.schemas.errors import InputError


def read_labelled(
    analyser_of: Callable[[str], Analyser], labelled: SpatialText
) -> tuple[Reading, list[Mention], list[Element]]:
    try:
        analyser = analyser_of(language_of(labelled.text))
    except InputError as error:
        raise InputError(f"{labelled.name[:80]}: {error}") from error
    reading = analyser.read(labelled.text)
    mentions = analyser.find_mentions(reading)
    elements = []
    for start, end, kind in labelled.scene.elements:
        first, stop = reading.tokens_in(start, end)
        first = min(first, len(reading.ids) - 1)
        elements.append(Element(first, max(stop, first + 1), kind))
    return reading.keeping_whole(mentions), mentions, elements
