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
    repeats = (ids[:, None] == ids) & ~np.eye(len(ids), dtype=bool)
    ends = np.arange(len(ids))[:, None] + np.arange(LONGEST_MENTION)
    return {
        "features": reading.features[first:stop],
        "shapes": token_shapes(reading, first, stop, partly_labelled),
        "repeats": repeats.astype(np.float32),
        "span_ends": np.minimum(ends, len(ids) - 1),
    }


def token_shapes(reading: Reading, first: int, stop: int, partly_labelled: int = 0) -> Ints:
    """One number a token, or in Korean three."""
    text, tokens = reading.text, np.arange(first, stop)
    spans = zip(reading.starts[first:stop].tolist(), reading.ends[first:stop].tolist(), strict=True)
    written = [
        _letters(text[start:end]) * 8 + (start == 0 or text[start - 1].isspace()) * 4
        for start, end in spans
    ]
    opens_sentence = reading.sentence_bounds[reading.sentence_of[first:stop]] == tokens
    shapes: Ints = np.array(written, np.int64) + 2 * opens_sentence + (tokens < partly_labelled)
    if not isinstance(reading, KoreanReading):
        return shapes
    tags = reading.tags[first:stop] + np.array([SHAPES, SHAPES + len(TAGS)])
    return np.column_stack([shapes, tags])


def _letters(piece: str) -> int:
    opening = piece[:1]
    return [piece.isupper(), opening.isupper(), opening.isalpha(), opening.isdigit(), True].index(
        True
    )
