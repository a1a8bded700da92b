"""A document as the heads see it: tokens, their trunk features, and sentences."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from triplemill.models.annotations import Mention
from triplemill.models.arrays import Floats, Ints
from triplemill.models.sections import section_bounds
from triplemill.models.sentences import sentence_starts
from triplemill.models.trunk.encoder import Trunk

LONGEST_SENTENCE = 256
"""In tokens. Text with no sentence ends is divided, so that every passage stays small."""


@dataclass(frozen=True)
class Reading:
    text: str
    """The title, if there is one, then the body."""
    body_start: int
    ids: Ints
    starts: Ints
    ends: Ints
    features: Floats
    sentence_bounds: Ints
    """Each sentence's first token, then the number of tokens."""
    section_bounds: list[int]
    """The same for the sections of the body."""

    @cached_property
    def sentence_of(self) -> Ints:
        lengths = np.diff(self.sentence_bounds)
        return np.repeat(np.arange(len(lengths)), lengths)

    @cached_property
    def title_tokens(self) -> int:
        return int(np.searchsorted(self.starts, self.body_start))

    def section_of(self, token: int) -> int:
        """The title is part of the first."""
        return max(bisect_right(self.section_bounds, token) - 1, 0)

    def surface(self, first: int, stop: int) -> str:
        return self.text[self.starts[first] : self.ends[stop - 1]]

    def body_span(self, first: int, stop: int) -> tuple[int, int]:
        """Offsets into the body. They are negative for tokens of the title."""
        return int(self.starts[first]) - self.body_start, int(self.ends[stop - 1]) - self.body_start

    def sentence_span(self, sentence: int) -> tuple[int, int]:
        return self.body_span(*self.sentence_bounds[sentence : sentence + 2])

    def name_end(self, first: int, stop: int) -> int:
        """Where in `text` the name that these tokens hold ends."""
        return int(self.ends[stop - 1])

    def tokens_in(self, start: int, end: int) -> tuple[int, int]:
        """The tokens that overlap a span given as `body_span` gives it."""
        first = np.searchsorted(self.ends, start + self.body_start, side="right")
        return int(first), int(np.searchsorted(self.starts, end + self.body_start))

    def keeping_whole(self, mentions: Iterable[Mention]) -> "Reading":
        """Without the sentence ends that fall inside a mention, as in "Yahoo! Japan"."""
        inside = {at for mention in mentions for at in range(mention.first + 1, mention.stop)}
        return replace(self, sentence_bounds=divided(set(self.sentence_bounds.tolist()) - inside))


def read(trunk: Trunk, body: str, title: str | None = None) -> Reading:
    # The title has a window of its own, so the body's features are the same without it.
    prefix = f"{title}\n" if title else ""
    head, rest = trunk.tokenize(prefix), trunk.tokenize(body)
    firsts = np.searchsorted(rest.starts, list(sentence_starts(body)))
    sentences = divided({0, *firsts.tolist(), len(rest.ids)})
    sections = [len(head.ids) + at for at in section_bounds(trunk, body, rest, sentences)]
    ids = np.concatenate([head.ids, rest.ids])
    features = np.empty((len(ids), trunk.width), np.float16)
    for first, stop in pairwise(sorted({0, *sections})):
        features[first:stop] = trunk.features(ids[first:stop])
    return Reading(
        text=prefix + body,
        body_start=len(prefix),
        ids=ids,
        starts=np.concatenate([head.starts, rest.starts + len(prefix)]),
        ends=np.concatenate([head.ends, rest.ends + len(prefix)]),
        features=features,
        sentence_bounds=divided({0, *(sentences + len(head.ids)).tolist()}),
        section_bounds=sections,
    )


def divided(bounds: set[int]) -> Ints:
    pairs = pairwise(sorted(bounds))
    firsts = [at for first, stop in pairs for at in range(first, stop, LONGEST_SENTENCE)]
    return np.array([*firsts, max(bounds)])
