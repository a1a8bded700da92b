"""From span scores to mentions that do not overlap."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np
import regex

from triplemill.models.annotations import ENTITY_TYPES, Mention
from triplemill.models.arrays import Floats
from triplemill.models.reading import Reading

LEAST_PROBABILITY = 0.4
MOST_CHARACTERS = 500  # One token can stand for any number of characters that the trunk lacks.
# Korean joins particles to names, so only scripts that space their words are held to word ends.
INSIDE_WORD = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{M}]{2}|\d{2}")


def candidates(
    reading: Reading, offset: int, logits: Floats, labels: Sequence[str] = ENTITY_TYPES
) -> list[Mention]:
    """The likely spans of a window that begins at token `offset`. An empty label is ignored."""
    every = np.exp(np.minimum(logits, 30))
    odds = every * [bool(label) for label in labels]
    probabilities = odds.sum(-1) / (1 + every.sum(-1))
    found = []
    for at, extra in np.argwhere(probabilities > LEAST_PROBABILITY).tolist():
        first, stop = offset + at, offset + at + extra + 1
        if at + extra < len(logits) and _is_whole(reading, first, stop):
            label = labels[int(odds[at, extra].argmax())]
            found.append(Mention.labelled(first, stop, label, float(probabilities[at, extra])))
    return found


def best_arrangement(mentions: Sequence[Mention]) -> list[Mention]:
    """The mentions that do not overlap and have the most probability to spare."""
    ordered = sorted(mentions, key=lambda mention: (mention.stop, mention.first))
    stops = [mention.stop for mention in ordered]
    earlier = [bisect_right(stops, mention.first) for mention in ordered]
    best = [0.0]
    for mention, before in zip(ordered, earlier, strict=True):
        best.append(max(best[-1], best[before] + mention.confidence - LEAST_PROBABILITY))
    chosen = []
    count = len(ordered)
    while count:
        if best[count] > best[count - 1]:
            chosen.append(ordered[count - 1])
            count = earlier[count - 1]
        else:
            count -= 1
    return chosen[::-1]


def _is_whole(reading: Reading, first: int, stop: int) -> bool:
    edges = (int(reading.starts[first]), int(reading.ends[stop - 1]))
    return (
        not first < reading.title_tokens < stop
        and edges[1] - edges[0] <= MOST_CHARACTERS
        and not any(edge and INSIDE_WORD.match(reading.text, edge - 1) for edge in edges)
        and any(character.isalnum() for character in reading.surface(first, stop))
    )
