"""Korean sentences and their morphemes, by Kiwi."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import regex

from triplemill.models.arrays import Ints
from triplemill.models.sentences import PARAGRAPH_END
from triplemill.models.trunk.encoder import PLAIN_TYPOGRAPHY

# Heads are trained on these positions, so add at the end. The first stands for any other.
TAGS = (  # noqa: SIM905
    "UN NNG NNP NNB NR NP VV VA VX VCP VCN MM MAG MAJ IC JKS JKC JKG JKO JKB JKV JKQ JX JC EP EF "
    "EC ETN ETM XPN XSN XSV XSA XSM XR SF SP SS SSO SSC SE SO SW SL SH SN SB"
).split()
TAG_INDEX = {tag: index for index, tag in enumerate(TAGS)}
# The analyser's memory grows with what it is given at once.
PIECE = re.compile(r"(?:.{1,4000}$|.{2000,4000}[.?!] |.{2000,4000} |.{4000})")
_analysing = Lock()


class Morpheme(NamedTuple):
    start: int
    end: int
    tag: str


@dataclass(frozen=True)
class Sentence:
    text: str
    """In NFC, with single spaces. The morphemes' offsets are into this."""
    morphemes: list[Morpheme]
    starts: Ints
    ends: Ints
    """Where each character stands in the text that was given."""


def sentences(text: str) -> Iterator[Sentence]:
    """A blank line ends a sentence. Any other space, a line end too, is only a space."""
    edges = [0, *(blank.end() for blank in PARAGRAPH_END.finditer(text)), len(text)]
    for first, stop in pairwise(edges):
        plain, starts, ends = _plain(text, first, stop)
        for piece in PIECE.finditer(plain):
            with _analysing:
                found = _analyser().tokenize(piece.group(), split_sents=True)
            for tokens in found:
                start = tokens[0].start
                morphemes = [
                    Morpheme(each.start - start, each.end - start, each.tag.split("-")[0])
                    for each in tokens
                ]
                start += piece.start()
                own = slice(start, start + max(each.end for each in morphemes))
                yield Sentence(plain[own], morphemes, starts[own], ends[own])


def _plain(text: str, first: int, stop: int) -> tuple[str, Ints, Ints]:
    letters: list[str] = []
    spans = []
    for cluster in regex.finditer(r"([\s\0\u200b\ufeff]+)|\X", text, pos=first, endpos=stop):
        written = " " if cluster[1] else unicodedata.normalize("NFC", cluster[0])
        letters.append(written)
        spans += [cluster.span()] * len(written)
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    return "".join(letters).translate(PLAIN_TYPOGRAPHY), starts, ends


@cache
def _analyser() -> Any:
    from kiwipiepy import Kiwi  # Takes 280 MB, which English never needs.

    return Kiwi(num_workers=1, load_multi_dict=False, load_typo_dict=False)
