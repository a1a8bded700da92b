"""The mention network's inputs."""

import numpy as np

from triplemill.models.arrays import Inputs, Ints
from triplemill.models.korean.morphemes import TAGS
from triplemill.models.korean.reading import KoreanReading
from triplemill.models.reading import Reading

LONGEST_MENTION = 20
SHAPES = 5 * 2 * 2 * 2
KOREAN_SHAPES = SHAPES + 2 * len(TAGS)


def mention_inputs(reading: Reading, first: int, stop: int, partly_labelled: int = 0) -> Inputs:
    """In training, the first `partly_labelled` tokens are a title, where only names that the body
    repeats have labels. Marking them keeps the network from learning that of titles at large.
    """
    ids = reading.ids[first:stop]
    shapes = [_shape(reading, token) + (token < partly_labelled) for token in range(first, stop)]
    repeats = (ids[:, None] == ids) & ~np.eye(len(ids), dtype=bool)
    ends = np.arange(len(ids))[:, None] + np.arange(LONGEST_MENTION)
    return {
        "features": reading.features[first:stop],
        "shapes": _with_tags(reading, first, np.array(shapes, np.int64)),
        "repeats": repeats.astype(np.float32),
        "span_ends": np.minimum(ends, len(ids) - 1),
    }


def _with_tags(reading: Reading, first: int, shapes: Ints) -> Ints:
    if not isinstance(reading, KoreanReading):
        return shapes
    tags = reading.tags[first : first + len(shapes)] + np.array([SHAPES, SHAPES + len(TAGS)])
    return np.column_stack([shapes, tags])


def _shape(reading: Reading, token: int) -> int:
    start = reading.starts[token]
    piece = reading.text[start : reading.ends[token]]
    letters = [piece.isupper(), piece[:1].isupper(), piece[:1].isalpha(), piece[:1].isdigit(), True]
    opens_word = start == 0 or reading.text[start - 1].isspace()
    opens_sentence = reading.sentence_bounds[reading.sentence_of[token]] == token
    return letters.index(True) * 8 + int(opens_word) * 4 + int(opens_sentence) * 2
