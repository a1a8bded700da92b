"""What a labelled document says of each pair of clusters, be they gold or predicted."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from triplemill.models.annotations import Cluster
from triplemill.models.arrays import Bools
from triplemill.models.datasets.labelled import LabelledDocument, Triple
from triplemill.models.gold import gold_clusters, overlaps
from triplemill.models.reading import Reading
from triplemill.schemas.ontology import BY_PROPERTY, RELATIONS, EntityType

LABELS = [label for label, relation in BY_PROPERTY.items() if not relation.korean_only]
INDEX = {label: index for index, label in enumerate(LABELS)}
INVERSES = {
    INDEX[label]: INDEX[str(RELATIONS[inverse].property)]
    for label in LABELS
    if (inverse := BY_PROPERTY[label].inverse)
}
CHIEF_EXECUTIVE = INDEX["P169"]
CHIEF_EXECUTIVE_WORDS = re.compile(r"\bC\.?E\.?O\b|chief executive", re.IGNORECASE)


@dataclass(frozen=True)
class Targets:
    """Each is (subject, object, label), but `evidence`, which is (subject, object, sentence)."""

    facts: Bools | None
    first_pass: Bools | None
    known: Bools
    evidence: Bools


def build_targets(
    reading: Reading, document: LabelledDocument, clusters: Sequence[Cluster]
) -> Targets:
    shared = overlaps(clusters, gold_clusters(reading, document), len(reading.ids))
    stands_for = {
        gold: int(column.argmax()) for gold, column in enumerate(shared.T) if column.any()
    }
    size = len(clusters)
    sentence_map = _sentence_map(reading, document)
    evidence = np.zeros((size, size, sentence_map.shape[1]), bool)

    def table(facts: Mapping[Triple, frozenset[int]] | None) -> Bools | None:
        if facts is None:
            return None
        holds = np.zeros((size, size, len(LABELS)), bool)
        for (subject, label, obj), sentences in facts.items():
            if subject in stands_for and obj in stands_for:
                row, column = stands_for[subject], stands_for[obj]
                holds[row, column, INDEX[label]] = True
                evidence[row, column] |= sentence_map[list(sentences)].any(0)
                if INDEX[label] in INVERSES:
                    holds[column, row, INVERSES[INDEX[label]]] = True
        return holds

    facts, first_pass = table(document.facts), table(document.first_pass)
    present = _presence(reading, clusters) @ sentence_map.T
    known = _checked(document, clusters, present, facts)
    # A stray piece of a gold entity is neither right nor wrong to relate.
    stray = shared.any(1) & ~np.isin(np.arange(size), list(stands_for.values()))
    known &= ~(stray[:, None] | stray | np.eye(size, dtype=bool))[..., None]
    return Targets(facts, first_pass, known, evidence | evidence.transpose(1, 0, 2))


def _checked(
    document: LabelledDocument, clusters: Sequence[Cluster], present: Bools, facts: Bools | None
) -> Bools:
    """The labels whose absence means something. `present` is (cluster, labelled sentence)."""
    known = np.ones((len(clusters), len(clusters), len(LABELS)), bool)
    for number, span in enumerate(document.sentences):
        in_sentence = np.full(len(LABELS), not document.checked)
        # DocRED has no chief executives. A sentence that never speaks of one is still a negative.
        in_sentence[CHIEF_EXECUTIVE] = not CHIEF_EXECUTIVE_WORDS.search(document.text, *span)
        if document.checked:
            labels = [INDEX[label] for label in document.checked[number]]
            in_sentence[labels + [INVERSES.get(label, label) for label in labels]] = True
        known[np.ix_(present[:, number], present[:, number])] &= in_sentence
    if document.checked and facts is not None:
        # Places from unrelated sentences may well contain one another.
        places = np.array([cluster.type == EntityType.PLACE for cluster in clusters])
        known[np.ix_(places, places)] = False
        known |= facts
    return known


def _presence(reading: Reading, clusters: Sequence[Cluster]) -> Bools:
    present = np.zeros((len(clusters), len(reading.sentence_bounds) - 1), bool)
    for row, cluster in zip(present, clusters, strict=True):
        row[reading.sentence_of[cluster.references[:, 0]]] = True
    return present


def _sentence_map(reading: Reading, document: LabelledDocument) -> Bools:
    """Which of the reading's sentences each labelled sentence overlaps."""
    ours = np.array([reading.body_span(*pair) for pair in pairwise(reading.sentence_bounds)])
    theirs = np.array(document.sentences)
    overlap: Bools = (theirs[:, :1] < ours[:, 1]) & (ours[:, 0] < theirs[:, 1:])
    return overlap
