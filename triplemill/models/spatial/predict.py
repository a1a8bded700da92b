"""Finds the elements and links of a document of any length."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from triplemill.models.annotations import Mention
from triplemill.models.head_sets import SPATIAL
from triplemill.models.heads import Head
from triplemill.models.korean.reading import KoreanReading
from triplemill.models.reading import Reading
from triplemill.models.spatial.annotations import Element, Link, Scene
from triplemill.models.spatial.elements import decode_elements
from triplemill.models.spatial.inputs import element_inputs, link_inputs, token_looks
from triplemill.models.spatial.links import decode_links
from triplemill.models.spatial.particles import by_particles
from triplemill.models.trunk.spec import BuiltTrunk

WINDOW = 512


class SpatialFinder:
    def __init__(self, folder: Path) -> None:
        self.elements, self.links = (Head(folder / name) for name in SPATIAL)

    def reads(self, trunk: BuiltTrunk) -> bool:
        return self.elements.manifest.trunk.fingerprint == trunk.fingerprint

    def find(
        self, reading: Reading, mentions: Sequence[Mention], given: Sequence[Element] | None = None
    ) -> Scene:
        """In the body. With `given` elements it only links those."""
        looks = token_looks(reading, mentions)
        elements: list[Element] = []
        links: list[Link] = []
        participants: dict[int, int] = {}
        for first, stop in windows(reading, WINDOW):
            tagged = self.elements(element_inputs(reading, looks, first, stop))
            if given is None:
                likely = decode_elements(reading, first, tagged["tags"], looks)
                own, sureties = list(likely), list(likely.values())
            else:
                inside = (each for each in given if first <= each.first < stop)
                own = [Element(a - first, min(b, stop) - first, kind) for a, b, kind in inside]
                sureties = [1.0] * len(own)
            if len(own) > 1:
                inputs = link_inputs(own, reading.sentence_of[first:stop])
                scores = self.links({"states": tagged["states"], **inputs})
                scene, earlier = decode_links(own, sureties, inputs, scores), len(elements)
                links += (
                    replace(one, roles={role: at + earlier for role, at in one.roles.items()})
                    for one in scene.links
                )
                participants |= {a + earlier: b + earlier for a, b in scene.participants.items()}
            elements += (Element(a + first, b + first, kind) for a, b, kind in own)
        whole = Scene(elements, links, participants)
        return by_particles(reading, whole) if isinstance(reading, KoreanReading) else whole


def windows(reading: Reading, size: int, shift: int = 0) -> Iterator[tuple[int, int]]:
    """Whole sentences of the body, of about `size` tokens. The first is shorter by `shift`."""
    bounds = reading.sentence_bounds
    marks = np.arange(reading.title_tokens + size - shift, bounds[-1], size)
    cuts = bounds[np.searchsorted(bounds, marks)].tolist()
    return pairwise(sorted({reading.title_tokens, *cuts, int(bounds[-1])}))
