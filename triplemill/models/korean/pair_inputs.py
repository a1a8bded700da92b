"""The Korean relation network's inputs: sentences of one length, and pairs of spans in them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from triplemill.models.annotations import ENTITY_TYPES, Mention
from triplemill.models.arrays import Inputs
from triplemill.models.datasets.pairs import NO_RELATION
from triplemill.models.korean.morphemes import TAGS
from triplemill.models.korean.reading import KoreanReading
from triplemill.models.relations.inputs import DISTANCES, signed_bucket
from triplemill.schemas.ontology import KLUE_LABELS, EntityType

LABELS = [NO_RELATION, *KLUE_LABELS]
MARKS = 2 * (DISTANCES + 1 + len(ENTITY_TYPES))
SUBJECT_TYPES = {EntityType.PERSON, EntityType.ORGANIZATION, EntityType.PLACE}


class Pair(NamedTuple):
    """An end that the sentence leaves unsaid stands on the token before the sentence."""

    subject: Mention
    object: Mention


class Question(NamedTuple):
    reading: KoreanReading
    first: int
    stop: int
    pairs: Sequence[Pair]


def unsaid(first: int, kind: EntityType) -> Mention:
    return Mention(first - 1, first, kind)


def pair_inputs(questions: Sequence[Question]) -> Inputs:
    rows = [
        [
            (end.first - one.first + 1, end.stop - one.first, ENTITY_TYPES.index(end.type))
            for end in pair
        ]
        for one in questions
        for pair in one.pairs
    ]
    firsts, lasts, types = np.array(rows).transpose(2, 0, 1)
    positions = np.arange(questions[0].stop - questions[0].first + 1)[:, None, None]
    offsets = np.maximum(positions - lasts, 0) - np.maximum(firsts - positions, 0)
    inside = offsets == 0
    # From the empty place before the sentence, distance means nothing.
    marks = np.where(
        inside, DISTANCES + 1 + types, np.where(lasts, signed_bucket(offsets), DISTANCES)
    )
    return {
        "features": np.stack([one.reading.features[one.first : one.stop] for one in questions], 1),
        "tags": np.stack([one.reading.tags[one.first : one.stop] for one in questions], 1)
        + np.array([0, len(TAGS)]),
        "sentences": np.repeat(np.arange(len(questions)), [len(one.pairs) for one in questions]),
        "marks": marks + np.array([0, MARKS // 2]),
        "ends": (inside / inside.sum(0)).transpose(1, 2, 0).astype(np.float32),
    }
