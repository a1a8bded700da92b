"""Asks the Korean relation head about the pairs of each sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from triplemill.models.annotations import Cluster, Mention
from triplemill.models.arrays import Floats, Network
from triplemill.models.datasets.pairs import NO_RELATION
from triplemill.models.korean.ontology import may_relate
from triplemill.models.korean.pair_inputs import LABELS, Pair, Question, pair_inputs, unsaid
from triplemill.models.korean.reading import KoreanReading
from triplemill.models.korean.topics import follow_topics
from triplemill.schemas.batches import batches

NEIGHBOURS = 5
"""A mention is paired with this many on either side, and with the first of its sentence."""
PAIRS_PER_CALL = 64
LEAST_PROBABILITY = 0.2


class Verdict(NamedTuple):
    subject: int
    label: str
    object: int
    probability: float
    sentences: tuple[int, ...]
    is_unsaid: bool


def choose_label(logits: Floats) -> tuple[str, float]:
    """The likeliest relation need not beat none, since training leans towards none."""
    odds = np.exp(logits - logits.max())
    best = 1 + int(odds[1:].argmax())
    probability = float(odds[best] / odds.sum())
    return LABELS[best] if probability >= LEAST_PROBABILITY else NO_RELATION, probability


def judge_pairs(
    network: Network, reading: KoreanReading, clusters: Sequence[Cluster]
) -> Iterator[Verdict]:
    ends: dict[int, dict[Mention, int]] = defaultdict(dict)
    for index, cluster in enumerate(clusters):
        pronouns = (Mention(at, at + 1, cluster.type) for at in cluster.pronouns)
        for mention in (*cluster.mentions, *pronouns):
            own = Mention(mention.first, mention.stop, cluster.type)
            ends[int(reading.sentence_of[mention.first])][own] = index
    topics = follow_topics(reading, clusters).unsaid
    for sentence, (first, stop) in enumerate(pairwise(reading.sentence_bounds.tolist())):
        owners = {end: index for end, index in ends[sentence].items() if end.stop <= stop}
        if first < reading.title_tokens:
            continue
        if sentence in topics:
            owners[unsaid(first, clusters[topics[sentence]].type)] = topics[sentence]
        for pairs in batches(_pairs(owners), PAIRS_PER_CALL):
            logits = network(pair_inputs([Question(reading, first, stop, pairs)]))["labels"]
            for pair, (label, probability) in zip(pairs, map(choose_label, logits), strict=True):
                if label != NO_RELATION:
                    named = [
                        at
                        for end in pair
                        for at in clusters[owners[end]].last_named(reading.title_tokens, stop)
                    ]
                    yield Verdict(
                        subject=owners[pair.subject],
                        label=label,
                        object=owners[pair.object],
                        probability=probability,
                        sentences=tuple(sorted({sentence, *reading.sentence_of[named].tolist()})),
                        is_unsaid=min(pair).first < first,
                    )


def _pairs(owners: dict[Mention, int]) -> Iterator[Pair]:
    ordered = sorted(owners)
    for at, subject in enumerate(ordered):
        around = [ordered[0], *ordered[max(at - NEIGHBOURS, 1) : at + NEIGHBOURS + 1]]
        for obj in around if at else ordered:
            if owners[subject] != owners[obj] and may_relate(subject.type, obj.type):
                yield Pair(subject, obj)
