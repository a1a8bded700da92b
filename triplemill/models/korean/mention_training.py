"""What the Korean mention network learns from.

KLUE-NER labels every name but no Thing, and has no encyclopedia text. KLUE-RE has both, but labels
only two spans of a sentence.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from triplemill.models.datasets.klue import NamedSentence
from triplemill.models.datasets.pairs import LabelledPair
from triplemill.models.korean.mentions import KLUE_TYPES, LABELS
from triplemill.models.korean.reading import Parse, joined, read_parsed
from triplemill.models.mentions.inputs import LONGEST_MENTION, mention_inputs
from triplemill.models.mentions.network import MentionNetwork
from triplemill.models.mentions.train import TYPICAL_MENTIONS, in_text
from triplemill.models.training.loop import tensors
from triplemill.models.trunk.encoder import Trunk
from triplemill.schemas.batches import batches
from triplemill.schemas.ontology import EntityType

PACK_TOKENS = 400
SHARE_WITH_THING, SHARE_WITHOUT = 0.6, 0.06
LABELLED_THINGS = 0.2
"""About the share of a sentence's things that KLUE-RE labels."""
LIKELY = 0.3
THING = LABELS.index(EntityType.THING)
NAMES = [LABELS.index(each) for each in KLUE_TYPES.values()]
# KLUE-RE calls a country or a city an organization when it is the subject.
AGENCIES = [LABELS.index(EntityType.ORGANIZATION), LABELS.index(EntityType.PLACE)]
WITH_THINGS = ("no_relation", "title", "product", "member_of", "affiliation", "religion")
Choice = tuple[int, int, Sequence[int]]
"""A span of the text, and the labels of which one is right."""


@dataclass(frozen=True)
class MentionExample:
    parse: Parse
    spans: Sequence[Choice]
    is_complete: bool


def from_names(sentence: NamedSentence, parse: Parse) -> MentionExample:
    spans = [(start, end, [LABELS.index(KLUE_TYPES[kind])]) for start, end, kind in sentence.names]
    return MentionExample(parse, spans, is_complete=True)


def from_pairs(pairs: Iterable[LabelledPair], parses: dict[str, Parse]) -> list[MentionExample]:
    spans: dict[str, list[Choice]] = defaultdict(list)
    for pair in pairs:
        for start, end, kind in (pair.subject, pair.object):
            labels = [LABELS.index(kind)]
            if labels[0] in AGENCIES:
                labels = AGENCIES
            elif labels == [THING] and not pair.label.endswith(WITH_THINGS):
                labels = [THING, *NAMES]
            spans[pair.text].append((start, end, labels))
    return [MentionExample(parses[text], own, is_complete=False) for text, own in spans.items()]


def draw_packs(
    examples: Sequence[MentionExample], order: random.Random
) -> list[list[MentionExample]]:
    def share(example: MentionExample) -> float:
        has_thing = any(labels == [THING] for _, _, labels in example.spans)
        return 1 if example.is_complete else SHARE_WITH_THING if has_thing else SHARE_WITHOUT

    drawn = [each for each in examples if order.random() < share(each)]
    order.shuffle(drawn)
    return list(batches(drawn, PACK_TOKENS, PACK_TOKENS, lambda one: len(one.parse.tokens.ids)))


def pack_loss(network: MentionNetwork, trunk: Trunk, pack: Sequence[MentionExample]) -> Tensor:
    parse, offsets = joined([each.parse for each in pack])
    reading = read_parsed(trunk, parse)
    count = len(reading.ids)
    odds = network(**tensors(mention_inputs(reading, 0, count)))["spans"].clamp(-30, 30).exp()
    lengths = torch.tensor([len(each.parse.tokens.ids) for each in pack])
    complete = torch.tensor([each.is_complete for each in pack]).repeat_interleave(lengths)[:, None]
    total = 1 + odds.sum(-1)
    names, things = odds[..., NAMES].sum(-1), odds[..., THING]
    # Where names are not all labelled, those that the network believes in count as right.
    believed = names * (names.detach() > LIKELY * total.detach())
    unlabelled = torch.where(complete, 1 + things, 1 + believed)
    losses = (total / unlabelled).log() * torch.where(complete, 1.0, LABELLED_THINGS)
    right = torch.zeros_like(odds)
    for example, offset in zip(pack, offsets, strict=True):
        for start, end, labels in example.spans:
            first, stop = reading.tokens_in(offset + start, offset + end)
            if 0 < stop - first <= LONGEST_MENTION:
                right[first, stop - first - 1, labels] = 1
    is_gold = right.any(-1)
    gold = (total[is_gold] / (odds[is_gold] * right[is_gold]).sum(-1)).log().sum()
    loss: Tensor = ((losses * (in_text(count) & ~is_gold)).sum() + gold) / TYPICAL_MENTIONS
    return loss
