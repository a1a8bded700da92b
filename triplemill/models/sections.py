"""Divides a long text where its subject changes. Each section is one window of the trunk."""

import re
from itertools import pairwise

import numpy as np

from triplemill.models.arrays import Floats, Ints, unit
from triplemill.models.sentences import PARAGRAPH_END
from triplemill.models.trunk.encoder import Tokens, Trunk

MOST_SENTENCES = 40
LEAST_LIKENESS = 0.02
FADE = 0.85
INSIDE_PARAGRAPH = 0.5
CONTINUING = 0.4
REFERS_BACK = re.compile(
    r"(?:\S+ ){0,5}?(?:he|she|it|they|his|her|its|their|this|these|also)\b", re.I
)


def section_bounds(trunk: Trunk, text: str, tokens: Tokens, sentences: Ints) -> list[int]:
    """Each section's first token, then the number of tokens.

    The division keeps the most likeness between the sentences inside sections.
    """
    if len(tokens.ids) <= trunk.window:
        return [0, len(tokens.ids)]
    vectors = _sentence_vectors(trunk, tokens.ids, sentences)
    within = -_opening_costs(text, tokens, sentences, trunk.window)
    best, starts = np.zeros(len(sentences)), {}
    for stop in range(1, len(sentences)):
        last = stop - 1
        reach = int(np.searchsorted(sentences, sentences[stop] - trunk.window))
        earliest = min(max(reach, stop - MOST_SENTENCES), last)
        likeness = vectors[earliest:last][::-1] @ vectors[last] - LEAST_LIKENESS
        within[earliest:last] += np.cumsum(likeness * FADE ** np.arange(len(likeness)))[::-1]
        totals = best[earliest:stop] + within[earliest:stop]
        best[stop], starts[stop] = totals.max(), earliest + int(totals.argmax())
    chosen = [len(sentences) - 1]
    while chosen[-1]:
        chosen.append(starts[chosen[-1]])
    return [int(sentences[at]) for at in reversed(chosen)]


def _opening_costs(text: str, tokens: Tokens, sentences: Ints, window: int) -> Floats:
    """What speaks against a section that begins at each sentence."""
    firsts = sentences[:-1]
    after_blanks = [blank.end() for blank in PARAGRAPH_END.finditer(text)]
    paragraphs = np.unique([0, *np.searchsorted(tokens.starts, after_blanks), len(tokens.ids)])
    own = np.searchsorted(paragraphs, firsts, side="right") - 1
    needlessly_inside = (paragraphs[own] != firsts) & (np.diff(paragraphs)[own] <= window)
    openings = (" ".join(text[start : start + 200].split()) for start in tokens.starts[firsts])
    continuing = np.array([bool(REFERS_BACK.match(words)) for words in openings])
    costs: Floats = INSIDE_PARAGRAPH * needlessly_inside + CONTINUING * continuing
    return costs


def _sentence_vectors(trunk: Trunk, ids: Ints, sentences: Ints) -> Floats:
    """From the word table, which lists the rare words last. They weigh most."""
    vocabulary, positions = np.unique(ids, return_inverse=True)
    words = trunk.token_vectors(vocabulary)
    words = unit(words - words.mean(0)) * np.log(vocabulary + 2, dtype=np.float32)[:, None] ** 2
    sums = unit(
        np.stack([words[positions[first:stop]].sum(0) for first, stop in pairwise(sentences)])
    )
    return unit(sums - sums.mean(0))
