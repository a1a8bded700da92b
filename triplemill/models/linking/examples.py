"""Labelled texts as the linking network's training examples."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from triplemill.models.arrays import Ints
from triplemill.models.datasets.linking import LinkedText
from triplemill.models.linking.altered import AlteredIndex
from triplemill.models.linking.candidates import find_candidates
from triplemill.models.linking.inputs import Context, Described
from triplemill.models.linking.tables import Tables
from triplemill.models.linking.vectors import Span, token_spans, windows
from triplemill.models.trunk.encoder import Trunk
from triplemill.schemas.kb import KbEntry

NIL = 0
FOREIGN_SHARE = 0.2
ABSENT_FROM_FOREIGN = 0.15
ADDED_SHARE = 0.5
BARE_SHARES = (0, 0, 0.5, 0.5, 1)


class Target(NamedTuple):
    described: Described
    link: int
    """NIL, or one more than the right candidate's position."""
    types: list[int] | None
    """Positions among the type vectors. None for a thing outside the KB."""


@dataclass(frozen=True)
class Example:
    ids: Ints
    stretch: slice
    spans: list[Span]
    targets: list[Target]


def make_examples(
    text: LinkedText,
    trunk: Trunk,
    index: AlteredIndex,
    tables: Tables,
    kb: Mapping[str, KbEntry],
    draw: random.Random,
) -> list[Example]:
    written = sorted(zip(text.names, text.mentions, strict=True), key=lambda each: len(each[0]))
    gold = {mention.kb_id: name for name, mention in written if mention.kb_id}
    index.is_foreign = draw.random() < FOREIGN_SHARE
    index.absent = {one for one in gold if draw.random() < ABSENT_FROM_FOREIGN * index.is_foreign}
    index.added = {one: gold[one] for one in gold if one not in kb and draw.random() < ADDED_SHARE}
    index.bare_share, index.well_known = draw.choice(BARE_SHARES), tables.times_linked
    index.seed, index.true_ids = str(draw.random()), {}
    queries = find_candidates(index, tables, text.names)
    context, tokens = Context(text.text, queries, tables), trunk.tokenize(text.text)
    spans, targets = [], []
    for mention, query in zip(text.mentions, queries, strict=True):
        if mention.is_labelled:
            offered = [index.true_ids[kb_id] for kb_id in query.candidates]
            entry = kb.get(mention.kb_id or "")
            link = offered.index(mention.kb_id) + 1 if mention.kb_id in offered else NIL
            spans.append(mention[:2])
            targets.append(Target(context.describe(query), link, entry and _types(entry, tables)))
    return [
        Example(tokens.ids, stretch, inside, [targets[at] for at in positions])
        for stretch, positions, inside in windows(token_spans(tokens.starts, tokens.ends, spans))
    ]


def _types(entry: KbEntry, tables: Tables) -> list[int]:
    return [at for kind in entry.types if (at := tables.type_position(kind)) is not None]


def packed(examples: Sequence[Example], tokens: int, draw: random.Random) -> list[list[Example]]:
    """Short texts are read end to end, since one alone is too small to compute well."""
    packs: list[list[Example]] = [[]]
    size = 0
    for example in draw.sample(examples, len(examples)):
        if size >= tokens:
            packs.append([])
            size = 0
        packs[-1].append(example)
        size += len(example.ids[example.stretch])
    return packs
