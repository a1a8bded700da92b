"""What the Korean relation network learns from: KLUE's one pair a sentence, and the others."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, permutations
from math import log

import torch
from torch import Tensor

from triplemill.models.annotations import Mention
from triplemill.models.korean.pair_inputs import (
    LABELS,
    SUBJECT_TYPES,
    Pair,
    Question,
    pair_inputs,
    unsaid,
)
from triplemill.models.korean.pair_network import PairNetwork
from triplemill.models.korean.reading import Parse, read_parsed
from triplemill.models.training.loop import tensors
from triplemill.models.trunk.encoder import Trunk
from triplemill.schemas.batches import batches

SENTENCES_PER_CALL = 16
FOUND_TYPE_SHARE = 0.5
UNSAID_SHARE = 0.15
UNLABELLED_WEIGHT = 0.5
ODDS_IF_UNLABELLED = 0.25
"""KLUE chose pairs that were likely to be related, so one that it passed over is less so."""


@dataclass(frozen=True)
class PairExample:
    parse: Parse
    pair: Pair
    label: str
    found: Sequence[Mention]
    """What the mention head makes of the sentence."""


def draw_groups(examples: Sequence[PairExample], order: random.Random) -> list[list[PairExample]]:
    """Each of one length, so that nothing is padded."""

    def length(example: PairExample) -> int:
        return len(example.parse.tokens.ids)

    by_length = groupby(sorted(order.sample(examples, len(examples)), key=length), length)
    return [group for _, own in by_length for group in batches(own, SENTENCES_PER_CALL)]


def group_loss(
    network: PairNetwork, trunk: Trunk, is_wary: bool, group: Sequence[PairExample]
) -> Tensor:
    questions, labels = [], []
    for example in group:
        pairs = [_retyped(example), *(_unlabelled(example) if is_wary else ())]
        reading = read_parsed(trunk, example.parse)
        questions.append(Question(reading, 0, len(reading.ids), pairs))
        labels += [LABELS.index(example.label), -1][: len(pairs)]
    scores = network(**tensors(pair_inputs(questions)))["labels"].log_softmax(-1)
    gold = torch.tensor(labels)
    labelled = -scores[gold >= 0].gather(1, gold[gold >= 0, None]).sum()
    # An unlabelled pair counts as unrelated, except as far as the network is sure of a relation.
    doubt = torch.tensor([0.0] + [log(ODDS_IF_UNLABELLED)] * (len(LABELS) - 1))
    others = scores[gold < 0]
    unlabelled = -((others.detach() + doubt).softmax(-1) * others).sum()
    loss: Tensor = (labelled + UNLABELLED_WEIGHT * unlabelled) / SENTENCES_PER_CALL
    return loss


def _retyped(example: PairExample) -> Pair:
    """In use the types are the mention head's, which are not always KLUE's."""
    if random.random() > FOUND_TYPE_SHARE:
        return example.pair
    types = {each.stop: each.type for each in example.found}
    return Pair(*(end._replace(type=types.get(end.stop, end.type)) for end in example.pair))


def _unlabelled(example: PairExample) -> list[Pair]:
    gold = example.pair
    others = [each for each in example.found if not any(map(each.overlaps, gold))]
    if random.random() < UNSAID_SHARE and min(gold).first >= 0:
        others.append(topic := unsaid(0, random.choice(sorted(SUBJECT_TYPES))))
        pairs = [pair for pair in permutations([*gold, *others], 2) if topic in pair]
    else:
        pairs = [pair for pair in permutations([*gold, *others], 2) if set(pair) != set(gold)]
    pairs = [pair for pair in pairs if pair[0].type in SUBJECT_TYPES]
    return [Pair(*random.choice(pairs))] if pairs else []
