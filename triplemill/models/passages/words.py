"""A text's words, for search by what is written."""

import hashlib
from collections import Counter
from functools import lru_cache
from itertools import pairwise

import numpy as np
import regex

from triplemill.models.arrays import Floats, unit
from triplemill.schemas.names import MINOR_WORDS, plain

SKETCH_WIDTH = 192
COMMON_WEIGHT = 0.2
TITLE_WEIGHT = 1.5
HANGUL_WORD = regex.compile(r"\p{Hangul}+")
QUALIFIER = regex.compile(r"\s*\([^()]*\)$")


def terms(text: str) -> list[str]:
    """Korean in pairs of syllables, since particles join its words."""
    paired = HANGUL_WORD.sub(
        lambda word: f" {' '.join(map(''.join, pairwise(word[0]))) or word[0]} ", plain(text)
    )
    return paired.split()


def title_key(title: str) -> str:
    """Without a qualifier such as "(film)"."""
    return plain(QUALIFIER.sub("", title.strip()))


def count_names(names: set[str], text: str) -> int:
    """How often the most used of these plain names stands in a plain text."""
    ends = {name: "" if HANGUL_WORD.match(name[-1:]) else " " for name in names}
    return max((f" {text} ".count(f" {name}{end}") for name, end in ends.items()), default=0)


def sketch(text: str, title: str = "") -> Floats:
    """A random projection of its words, so that a name is near the passages that are about it."""
    common = set(regex.findall(r"\b\p{Ll}+\b", text))
    counts = Counter(word for word in terms(text) if word not in MINOR_WORDS)
    weights = [
        count**0.5 * (COMMON_WEIGHT if word in common else 1) for word, count in counts.items()
    ]
    signs = np.unpackbits(np.frombuffer(b"".join(map(_bits, counts)), np.uint8))
    own = unit(np.array(weights, np.float32) @ (signs.reshape(-1, SKETCH_WIDTH) - np.float32(0.5)))
    return unit(own + TITLE_WEIGHT * sketch(QUALIFIER.sub("", title))) if title else own


@lru_cache(maxsize=100_000)
def _bits(word: str) -> bytes:
    return hashlib.blake2b(word.encode(), digest_size=SKETCH_WIDTH // 8).digest()
