"""The relation network's inputs for one passage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from triplemill.models.annotations import ENTITY_TYPES, Cluster
from triplemill.models.arrays import Inputs, Ints
from triplemill.models.names import likeness, parse_name
from triplemill.models.places.gazetteer import Gazetteer
from triplemill.models.reading import Reading
from triplemill.models.relations.geography import geography

DISTANCE_EDGES = np.array([1, 2, 3, 4, 6, 9, 13, 19, 28, 42, 64, 128])
DISTANCES = 2 * len(DISTANCE_EDGES) + 1
FARTHEST_SENTENCE = 4
SENTENCE_GAPS = 2 * FARTHEST_SENTENCE + 1
PRONOUN_TAG = 2 * len(ENTITY_TYPES) + 1
TOKEN_TAGS = PRONOUN_TAG + 1
PLACES = 4
"""A sentence is the title, the first, the second or a later one."""
RANKS = 4
NEAR = 40


@dataclass(frozen=True)
class Passage:
    sentences: Sequence[int]
    clusters: Sequence[int]
    """Those that the sentences refer to."""
    pairs: Mapping[frozenset[int], float] | None = None
    """If it was gathered for some pairs only: those, with the highest logit that each may get."""

    def ceiling(self, one: int, other: int) -> float:
        return inf if self.pairs is None else self.pairs.get(frozenset((one, other)), -inf)

    @classmethod
    def whole(cls, reading: Reading, clusters: Sequence[Cluster]) -> "Passage":
        return cls(range(len(reading.sentence_bounds) - 1), range(len(clusters)))


def signed_bucket(distances: Ints) -> Ints:
    steps = np.searchsorted(DISTANCE_EDGES, np.abs(distances), side="right")
    buckets: Ints = np.sign(distances) * steps + len(DISTANCE_EDGES)
    return buckets


def relation_inputs(
    reading: Reading,
    clusters: Sequence[Cluster],
    passage: Passage,
    gazetteer: Gazetteer | None = None,
) -> Inputs:
    """Without a gazetteer, only for a network that is not informed."""
    bounds = reading.sentence_bounds
    tokens = np.concatenate([np.arange(*bounds[at : at + 2]) for at in passage.sentences])
    sentence = np.searchsorted(passage.sentences, reading.sentence_of[tokens])
    chosen = [clusters[index] for index in passage.clusters]
    first, last, owner, is_pronoun = _references(chosen, tokens)
    positions = np.arange(len(tokens))
    covers = (first[:, None] <= positions) & (positions <= last[:, None])
    owns = np.arange(len(chosen))[:, None] == owner
    types = np.array([ENTITY_TYPES.index(cluster.type) for cluster in chosen])

    tags = np.zeros(len(tokens), np.int64)
    reference, token = np.nonzero(covers)
    name_tags = 1 + 2 * types[owner[reference]] + (token == first[reference])
    tags[token] = np.where(is_pronoun[reference], PRONOUN_TAG, name_tags)
    in_title = tokens < reading.title_tokens
    places = np.minimum(sentence + (not in_title[0]), PLACES - 1)

    gap = np.maximum(first - last[:, None], 0) - np.maximum(first[:, None] - last, 0)
    offsets = np.maximum(positions - last[:, None], 0) - np.maximum(first[:, None] - positions, 0)
    sentence_gap = np.clip(sentence - sentence[first, None], -FARTHEST_SENTENCE, FARTHEST_SENTENCE)
    in_sentence = sentence == np.arange(len(passage.sentences))[:, None]
    refers_in = in_sentence[:, first].T.astype(np.float32)
    named_in, pronoun_in = (
        np.minimum((owns & kind) @ refers_in, 1) for kind in (~is_pronoun, is_pronoun)
    )
    first_named_in = named_in * (named_in.cumsum(1) == 1)
    entity_tokens = owns.astype(np.float32) @ covers
    names = [parse_name(longest_name(reading, cluster)) for cluster in chosen]
    order = np.argsort(np.argsort(np.where(owns, first, len(tokens)).min(1), kind="stable"))
    return {
        "features": reading.features[tokens],
        "tags": tags,
        "places": places,
        "same_entity": entity_tokens.T @ entity_tokens,
        "first": first,
        "last": last,
        "covers": covers.astype(np.float32),
        "owns": owns.astype(np.float32),
        "token_offsets": signed_bucket(offsets) * SENTENCE_GAPS + sentence_gap + FARTHEST_SENTENCE,
        "gaps": signed_bucket(gap),
        "sentence_gaps": sentence_gap[:, first] + FARTHEST_SENTENCE,
        "near": ((np.abs(gap) > 1) & (np.abs(gap) < NEAR)) * np.sign(gap).astype(np.float32),
        "kinds": types * RANKS + np.minimum(order, RANKS - 1),
        "likeness": np.array([[likeness(one, two) for two in names] for one in names], np.float32),
        "in_sentence": in_sentence.astype(np.float32),
        "presence": (named_in + first_named_in + 3 * pronoun_in).astype(np.int64),
        **({"geography": geography(gazetteer, reading, chosen)} if gazetteer else {}),
    }


def longest_name(reading: Reading, cluster: Cluster) -> str:
    firsts, stops, _ = cluster.references[: len(cluster.mentions)].T
    longest = int((reading.ends[stops - 1] - reading.starts[firsts]).argmax())
    return reading.surface(firsts[longest], stops[longest])


def _references(clusters: Sequence[Cluster], tokens: Ints) -> tuple[Ints, Ints, Ints, np.ndarray]:
    """First and last position, cluster and kind of each mention or pronoun among `tokens`."""
    rows = np.concatenate([cluster.references for cluster in clusters])
    owners = np.repeat(np.arange(len(clusters)), [len(cluster.references) for cluster in clusters])
    inside = tokens.take(np.searchsorted(tokens, rows[:, 0]), mode="clip") == rows[:, 0]
    first, stop = np.searchsorted(tokens, rows[inside, :2].T)
    return first, stop - 1, owners[inside], rows[inside, 2].astype(bool)
