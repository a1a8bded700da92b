"""Divides a long document into overlapping passages that the relation network can hold."""

from collections.abc import Iterator, Sequence

import numpy as np

from triplemill.models.annotations import Cluster
from triplemill.models.reading import Reading
from triplemill.models.relations.inputs import Passage

MOST_TOKENS = 768
MOST_CLUSTERS = 48


def clusters_by_sentence(reading: Reading, clusters: Sequence[Cluster]) -> list[set[int]]:
    present: list[set[int]] = [set() for _ in reading.sentence_bounds[1:]]
    for index, cluster in enumerate(clusters):
        for token in cluster.references:
            present[reading.sentence_of[token]].add(index)
    return present


def passages(reading: Reading, present: Sequence[set[int]]) -> Iterator[Passage]:
    """Each repeats the title and the last third of the one before."""
    lengths = np.diff(reading.sentence_bounds)
    title = [0] if reading.title_tokens else []
    start = covered = len(title)
    while covered < len(present):
        stop = covered + 1
        clusters = set().union(*(present[at] for at in [*title, *range(start, stop)]))
        while (
            stop < len(present)
            and lengths[start : stop + 1].sum() <= MOST_TOKENS
            and len(clusters | present[stop]) <= MOST_CLUSTERS
        ):
            clusters |= present[stop]
            stop += 1
        if len(clusters) > 1:
            yield Passage([*title, *range(start, stop)], sorted(clusters))
        start, covered = stop - (stop - start + 1) // 3, stop
