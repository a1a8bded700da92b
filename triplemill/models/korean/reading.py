"""A Korean document as the heads see it. The trunk reads each sentence alone, as in KLUE."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import regex

from triplemill.models.arrays import Ints
from triplemill.models.korean.morphemes import TAG_INDEX, TAGS, Sentence, sentences
from triplemill.models.reading import Reading, divided
from triplemill.models.sections import section_bounds
from triplemill.models.trunk.encoder import Tokens, Trunk
from triplemill.schemas.names import tidy

# Kiwi can take "자치시의" for one name.
BEFORE_POSSESSIVE = re.compile(r"(?<=\w\w)[시군](?=의\s)")
KEPT_PARTICLE = re.compile(r"\w{3}[는를]$")
NOMINAL = ("N", "S", "W", "XSN", "XR")


@dataclass(frozen=True)
class KoreanReading(Reading):
    tags: Ints
    """For each token, the parts of speech of its first and last character, as in TAGS."""

    def tag(self, token: int) -> str:
        return TAGS[self.tags[token, 0]] if 0 <= token < len(self.ids) else ""

    def name_end(self, first: int, stop: int) -> int:
        """Kiwi can take a particle for part of a foreign name, so that no token ends before it."""
        end = int(self.ends[stop - 1])
        if self.text[end : end + 1].isspace() and KEPT_PARTICLE.search(
            tidy(self.surface(first, stop))
        ):
            return end - len(regex.findall(r"\X", self.surface(stop - 1, stop))[-1])
        return end


@dataclass(frozen=True)
class Parse:
    """A text's tokens, before the trunk has read them."""

    text: str
    tokens: Tokens
    tags: Ints
    sentence_bounds: Ints


def parse(trunk: Trunk, text: str) -> Parse:
    rows = [_token_rows(trunk, sentence) for sentence in sentences(text)]
    table = np.concatenate([np.empty((0, 5), np.int64), *rows])
    bounds = divided(set(accumulate(map(len, rows), initial=0)))
    return Parse(text, Tokens(*table[:, :3].T.copy()), table[:, 3:], bounds)


def joined(parses: Sequence[Parse]) -> tuple[Parse, list[int]]:
    """Several as one text, and where each begins in it."""
    offsets = list(accumulate((len(each.text) + 1 for each in parses[:-1]), initial=0))
    placed = list(zip(parses, offsets, strict=True))
    tokens = Tokens(
        np.concatenate([each.tokens.ids for each in parses]),
        np.concatenate([each.tokens.starts + at for each, at in placed]),
        np.concatenate([each.tokens.ends + at for each, at in placed]),
    )
    lengths = np.concatenate([[0], *(np.diff(each.sentence_bounds) for each in parses)])
    tags = np.concatenate([each.tags for each in parses])
    return Parse(" ".join(each.text for each in parses), tokens, tags, lengths.cumsum()), offsets


def read_korean(trunk: Trunk, body: str, title: str | None = None) -> KoreanReading:
    return read_parsed(trunk, parse(trunk, body), parse(trunk, f"{title}\n") if title else None)


def read_parsed(trunk: Trunk, body: Parse, title: Parse | None = None) -> KoreanReading:
    title = title or parse(trunk, "")
    head, rest = title.tokens, body.tokens
    ids = np.concatenate([head.ids, rest.ids])
    bounds = divided({0, *(body.sentence_bounds + len(head.ids)).tolist()})
    features = np.empty((len(ids), trunk.width), np.float16)
    for first, stop in pairwise(bounds):
        features[first:stop] = trunk.features(ids[first:stop])
    sections = section_bounds(trunk, body.text, rest, body.sentence_bounds)
    return KoreanReading(
        text=title.text + body.text,
        body_start=len(title.text),
        ids=ids,
        starts=np.concatenate([head.starts, rest.starts + len(title.text)]),
        ends=np.concatenate([head.ends, rest.ends + len(title.text)]),
        features=features,
        sentence_bounds=bounds,
        section_bounds=[len(head.ids) + at for at in sections],
        tags=np.concatenate([title.tags, body.tags]),
    )


def _token_rows(trunk: Trunk, sentence: Sentence) -> Ints:
    """Id, start, end and two tags. No token joins a noun to what follows it, as "서울에" would."""
    cuts = {each.end for each in sentence.morphemes if each.tag.startswith(NOMINAL)}
    cuts |= {found.end() for found in BEFORE_POSSESSIVE.finditer(sentence.text)}
    tokens = trunk.divide(trunk.tokenize(sentence.text), sentence.text, cuts)
    tags = np.zeros(len(sentence.text), np.int64)
    for start, end, tag in reversed(sentence.morphemes):
        tags[start:end] = TAG_INDEX.get(tag, 0)
    firsts = np.minimum(tokens.starts, len(tags) - 1)
    lasts = np.maximum(tokens.ends - 1, firsts)
    columns = [tokens.ids, sentence.starts[firsts], sentence.ends[lasts], tags[firsts], tags[lasts]]
    return np.stack(columns, axis=1)
