"""Where sentences begin."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from unicodedata import normalize

import sentencex

PARAGRAPH_END = re.compile(r"\n\s*\n")
REACH = 500
"""In characters. The splitter never ends a sentence inside quotes, so a stray one must not
reach far."""


def sentence_starts(text: str) -> Iterator[int]:
    """A blank line ends a sentence. Any other space, a line end too, is only a space."""
    edges = [0, *(blank.end() for blank in PARAGRAPH_END.finditer(text)), len(text)]
    for first, stop in pairwise(edges):
        words = list(re.finditer(r"\S+", text[first:stop]))
        plain = [normalize("NFC", word.group()) for word in words]
        offsets = list(accumulate((len(word) + 1 for word in plain), initial=0))
        for start in _starts(" ".join(plain)):
            at = bisect_right(offsets, start) - 1
            yield first + words[at].start() + start - offsets[at]


def _starts(paragraph: str) -> Iterator[int]:
    at = 0
    if paragraph:
        yield at
    while at < len(paragraph):
        found = sentencex.get_sentence_boundaries("en", paragraph[at : at + REACH])
        is_last = at + REACH >= len(paragraph)
        # The splitter needs to see what follows an end.
        if len(found) > 1 and (is_last or found[1]["start_index"] < REACH - 20):
            at += max(found[1]["start_index"], 1)
            yield at
        elif is_last:
            return
        else:
            at += REACH - 50
