"""From each token's IOB scores to elements."""

import re

import numpy as np
import regex

from triplemill.models.arrays import Floats, Ints, softmax
from triplemill.models.korean.morphemes import TAGS
from triplemill.models.korean.reading import KoreanReading
from triplemill.models.mentions.decoding import INSIDE_WORD
from triplemill.models.reading import Reading
from triplemill.models.spatial.annotations import ELEMENT_TYPES, Element
from triplemill.models.spatial.inputs import continues_name
from triplemill.schemas.names import tidy
from triplemill.schemas.spatial import ElementType

LEAST_PROBABILITY = 0.5
SIGNALS = (ElementType.SPATIAL_SIGNAL, ElementType.MOTION_SIGNAL)
STANDS_APART = np.array([bool(re.match("J|VCP|S[^LHN]", tag)) for tag in TAGS])
# One token can hold a signal and the particle after it, as "에는" does.
FURTHER_PARTICLE = re.compile("(?:에|에서|로|까지|부터)[는도만의]$")


def decode_elements(
    reading: Reading, first: int, logits: Floats, looks: Ints
) -> dict[Element, float]:
    """Each with its probability. Positions count from `first`.

    A word is tagged whole. No element leaves its sentence, or holds a comma between two names.
    """
    words = _word_starts(reading, first, first + len(logits))
    edges = [*words, len(logits)]
    tags = softmax(logits)
    opens, continues = tags[:, 1::2], tags[:, 2::2]
    shares = np.add.reduceat(opens + continues, words) / np.diff(edges)[:, None]
    sentences, in_name = reading.sentence_of[first:], continues_name(looks[first:][: len(logits)])
    in_name &= not isinstance(reading, KoreanReading)  # There a name can be a whole address.
    elements: list[Element] = []
    for word in np.flatnonzero(shares.sum(1) > LEAST_PROBABILITY).tolist():
        at, stop, kind = edges[word], edges[word + 1], int(shares[word].argmax())
        last = elements[-1] if elements else None
        is_next = last and last.stop == at and sentences[at - 1] == sentences[at]
        goes_on = in_name[at] or continues[at].sum() > opens[at].sum()
        written = reading.surface(first + at, first + stop)
        if written == "," and not in_name[at] and ELEMENT_TYPES[kind] != ElementType.MEASURE:
            continue
        if last and is_next and goes_on:
            kind = int((opens + continues)[last.first : stop].sum(0).argmax())
            elements[-1] = Element(last.first, stop, ELEMENT_TYPES[kind])
        elif any(map(str.isalnum, written)):
            elements.append(Element(at, stop, ELEMENT_TYPES[kind]))
    return {each: float(1 - tags[each.first : each.stop, 0].mean()) for each in elements}


def element_span(reading: Reading, element: Element) -> tuple[int, int]:
    """Offsets into the body."""
    start, end = reading.body_span(element.first, element.stop)
    written = reading.surface(element.first, element.stop)
    if element.type in SIGNALS and FURTHER_PARTICLE.search(tidy(written)):
        end -= len(regex.findall(r"\X", written)[-1])
    return start + len(written) - len(written.lstrip()), end


def _word_starts(reading: Reading, first: int, stop: int) -> list[int]:
    """In Korean a particle is a word of its own, and a verb's endings are not."""
    starts, text = reading.starts[first:stop].tolist(), reading.text
    if isinstance(reading, KoreanReading):
        is_apart = STANDS_APART[reading.tags[first:stop]]
        is_apart[[text[at] == "들" for at in starts]] = True
        is_spaced = reading.starts[first + 1 : stop] > reading.ends[first : stop - 1]
        is_joined = ~(is_apart[1:, 0] | is_apart[:-1, 1] | is_spaced)
    else:
        is_joined = np.array([bool(INSIDE_WORD.match(text, at - 1)) for at in starts[1:]], bool)
    return [0, *(np.flatnonzero(~is_joined & (np.diff(starts) > 0)) + 1).tolist()]
