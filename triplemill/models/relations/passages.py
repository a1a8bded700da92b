"""Divides a document into passages that the relation network can hold."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np

from triplemill.models.annotations import Cluster
from triplemill.models.reading import Reading
from triplemill.models.relations.inputs import Passage

MOST_TOKENS = 768
MOST_CLUSTERS = 48


class Layout:
    """Which sentences refer to which clusters."""

    def __init__(self, reading: Reading, clusters: Sequence[Cluster]) -> None:
        self._reading = reading
        self._lengths = np.diff(reading.sentence_bounds).tolist()
        self._title = [0] if reading.title_tokens else []
        self.sentences_of = [
            sorted(set(reading.sentence_of[cluster.references[:, 0]].tolist()))
            for cluster in clusters
        ]
        self.present: list[set[int]] = [set() for _ in self._lengths]
        for index, sentences in enumerate(self.sentences_of):
            for sentence in sentences:
                self.present[sentence].add(index)

    def passage(self, sentences: Collection[int]) -> Passage:
        """Each has the title."""
        chosen = sorted({*self._title, *sentences})
        return Passage(chosen, sorted(set().union(*(self.present[at] for at in chosen))))

    def tokens(self, sentences: Collection[int]) -> int:
        return int(sum(self._lengths[at] for at in sentences))

    def fits(self, sentences: Collection[int]) -> bool:
        return (
            self.tokens(sentences) <= MOST_TOKENS
            and len(self.passage(sentences).clusters) <= MOST_CLUSTERS
        )

    def sections(self) -> Iterator[Passage]:
        """A short document is one. A section that names too many things is divided."""
        bounds = np.searchsorted(self._reading.sentence_bounds, self._reading.section_bounds)
        if self.fits(range(bounds[0], bounds[-1])):
            bounds = bounds[[0, -1]]
        for first, stop in pairwise(sorted(set(bounds.tolist()))):
            for at in range(first + 1, stop):
                if not self.fits(range(first, at + 1)):
                    yield self.passage(range(first, at))
                    first = at
            yield self.passage(range(first, stop))
