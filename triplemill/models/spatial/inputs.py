"""The inputs of the two spatial networks."""

from collections.abc import Sequence

import numpy as np

from triplemill.models.annotations import ENTITY_TYPES, Mention
from triplemill.models.arrays import Bools, Inputs, Ints
from triplemill.models.korean.reading import KoreanReading
from triplemill.models.mentions.inputs import KOREAN_SHAPES, token_shapes
from triplemill.models.reading import Reading
from triplemill.models.spatial.annotations import ELEMENT_TYPES, Element

UNTAGGED = KOREAN_SHAPES
UNNAMED = UNTAGGED + 1
LOOKS = UNNAMED + 1 + 2 * len(ENTITY_TYPES)
REACH = 9
"""How many elements to either side may share a link with one."""
OFFSETS = np.array([offset for offset in range(-REACH, REACH + 1) if offset])
DISTANCES = np.array([1, 2, 3, 4, 6, 9, 13, 20, 30, 50])
PLACINGS = len(OFFSETS) + len(DISTANCES) + 1 + 2 + len(ELEMENT_TYPES) ** 2


def token_looks(reading: Reading, mentions: Sequence[Mention]) -> Ints:
    """For each token its shape, two parts of speech, and where it stands in what kind of name."""
    shapes = token_shapes(reading, 0, len(reading.ids))
    if not isinstance(reading, KoreanReading):
        shapes = np.column_stack([shapes, np.full((len(shapes), 2), UNTAGGED)])
    names = np.full(len(shapes), UNNAMED)
    for mention in mentions:
        names[mention.first : mention.stop] = UNNAMED + 2 + 2 * ENTITY_TYPES.index(mention.type)
        names[mention.first] -= 1
    return np.column_stack([shapes, names])


def continues_name(looks: Ints) -> Bools:
    names = looks[:, -1] - UNNAMED
    inside: Bools = (names > 0) & (names % 2 == 0)
    return inside


def element_inputs(reading: Reading, looks: Ints, first: int, stop: int) -> Inputs:
    return {
        "features": reading.features[first:stop],
        "looks": looks[first:stop],
        "korean": np.full((stop - first, 1), isinstance(reading, KoreanReading), np.float32),
    }


def link_inputs(elements: Sequence[Element], sentence_of: Ints) -> Inputs:
    """Each element is paired with its neighbours, in its own sentence and those beside it."""
    firsts, stops = np.array([each[:2] for each in elements], np.int64).T
    types = np.array([ELEMENT_TYPES.index(each.type) for each in elements])
    own = np.arange(len(elements))[:, None]
    others = (own + OFFSETS).clip(0, len(elements) - 1)
    apart = np.abs(sentence_of[firsts][others] - sentence_of[firsts][own])
    between = np.minimum(stops[own], stops[others]), np.maximum(firsts[own], firsts[others])
    placings = [
        (np.broadcast_to(np.arange(len(OFFSETS)), others.shape), len(OFFSETS)),
        (np.searchsorted(DISTANCES, between[1] - between[0], "right"), len(DISTANCES) + 1),
        (apart.clip(max=1), 2),
        (types[own] * len(ELEMENT_TYPES) + types[others], 0),
    ]
    bases = np.cumsum([0, *(count for _, count in placings[:-1])])
    edges = [np.append(0, stops[:-1]), firsts, stops, np.append(firsts[1:], len(sentence_of))]
    return {
        "types": types,
        "edges": np.stack(edges),
        "others": others,
        "between": np.stack(between),
        "mirrors": others * len(OFFSETS) + np.arange(len(OFFSETS))[::-1],
        "placings": np.stack([each for each, _ in placings], -1) + bases,
        "paired": ((others == own + OFFSETS) & (apart <= 1)).astype(np.float32),
    }
