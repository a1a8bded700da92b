"""Divides a document into passages, and gives each a vector of its meaning."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from triplemill.models.arrays import Floats
from triplemill.models.head_sets import head_digest
from triplemill.models.heads import Head
from triplemill.models.reading import Reading
from triplemill.models.trunk.spec import BuiltTrunk
from triplemill.schemas.passages import MEANING_WIDTH, Passages

PASSAGE_TOKENS = 256


class PassageEncoder:
    def __init__(self, folder: Path) -> None:
        self.head = Head(folder)
        self.name = head_digest(folder)

    def passages(self, reading: Reading, trunk: BuiltTrunk) -> Passages:
        """On another trunk than the head's, they are found by their words alone."""
        bounds = list(passage_bounds(reading))
        spans = tuple(reading.body_span(*each) for each in bounds)
        if trunk.fingerprint != self.head.manifest.trunk.fingerprint:
            return Passages(spans, "", bytes(len(spans) * MEANING_WIDTH))
        title = reading.features[: reading.title_tokens]
        vectors = [self.vector(np.concatenate([title, reading.features[a:b]])) for a, b in bounds]
        scaled = b"".join(
            np.round(127 * one / np.abs(one).max()).astype(np.int8).tobytes() for one in vectors
        )
        return Passages(spans, self.name, scaled)

    def vector(self, features: Floats) -> Floats:
        members = np.ones((1, len(features)), np.float32)
        vector: Floats = self.head({"features": features, "members": members})["vectors"][0]
        return vector


def passage_bounds(reading: Reading) -> Iterator[tuple[int, int]]:
    """Each section in equal parts of whole sentences."""
    sentences = reading.sentence_bounds
    for first, stop in pairwise(reading.section_bounds):
        marks = np.linspace(first, stop, -((first - stop) // PASSAGE_TOKENS) + 1)[1:-1]
        cuts = sentences[np.searchsorted(sentences, marks)].clip(max=stop).tolist()
        yield from pairwise(sorted({first, *cuts, stop}))
