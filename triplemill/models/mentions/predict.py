"""Finds the mentions of a document of any length."""

from collections.abc import Sequence

from triplemill.models.annotations import ENTITY_TYPES, Mention
from triplemill.models.arrays import Network
from triplemill.models.mentions.decoding import best_arrangement, candidates
from triplemill.models.mentions.inputs import mention_inputs
from triplemill.models.reading import Reading

STRIDE = 768
MARGIN = 64


def find_mentions(
    network: Network, reading: Reading, labels: Sequence[str] = ENTITY_TYPES
) -> list[Mention]:
    found: list[Mention] = []
    for start in range(0, len(reading.ids), STRIDE):
        first, stop = max(start - MARGIN, 0), min(start + STRIDE + MARGIN, len(reading.ids))
        logits = network(mention_inputs(reading, first, stop))["spans"]
        window = candidates(reading, first, logits, labels)
        found += [mention for mention in window if start <= mention.first < start + STRIDE]
    return best_arrangement(found)
