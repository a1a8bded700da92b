"""The small vector of a thing that a document names. Linking needs nothing else of the trunk."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from triplemill.models.arrays import Floats, Ints
from triplemill.models.heads import Head
from triplemill.models.linking.inputs import mention_inputs

MENTION_WIDTH = 96
STRIDE = 384
MARGIN = 48
SCALE = 127
Span = tuple[int, int]


def token_spans(starts: Ints, ends: Ints, spans: Sequence[Span]) -> list[Span]:
    """The tokens that overlap each span of characters: always one at least."""
    bounds = np.array(spans, np.int64).reshape(-1, 2)
    firsts = np.searchsorted(ends, bounds[:, 0], side="right").clip(max=len(ends) - 1)
    stops = np.maximum(np.searchsorted(starts, bounds[:, 1]), firsts + 1)
    return list(zip(firsts.tolist(), stops.tolist(), strict=True))


def windows(spans: Sequence[Span]) -> Iterator[tuple[slice, list[int], list[Span]]]:
    """Stretches of tokens, each with the positions of its spans, and those spans within it."""
    groups = defaultdict(list)
    for at, (first, _) in enumerate(spans):
        groups[first // STRIDE].append(at)
    for number, own in groups.items():
        start = max(number * STRIDE - MARGIN, 0)
        stop = max(spans[at][1] for at in own) + MARGIN
        yield slice(start, stop), own, [(spans[at][0] - start, spans[at][1] - start) for at in own]


class MentionVectors:
    def __init__(self, folder: Path) -> None:
        self.head = Head(folder)
        self.name = self.head.digest().hex()[:8]

    def encode(self, features: Floats, things: Sequence[Sequence[Span]]) -> list[bytes]:
        """For each thing, the mean over its spans of tokens, a byte for each number."""
        spans = [span for own in things for span in own]
        owners = np.array([at for at, own in enumerate(things) for _ in own], np.int64)
        sums = np.zeros((len(things), MENTION_WIDTH))
        for stretch, positions, inside in windows(spans):
            vectors = self.head(mention_inputs(features[stretch], inside))["mentions"]
            np.add.at(sums, owners[positions], vectors)
        means = sums / np.bincount(owners, minlength=len(things)).clip(min=1)[:, None]
        return [row.tobytes() for row in np.round(SCALE * means).astype(np.int8)]


def unpack(vectors: Sequence[bytes]) -> Floats:
    numbers = np.frombuffer(b"".join(vectors), np.int8).reshape(-1, MENTION_WIDTH)
    return numbers.astype(np.float32) / SCALE
