"""Fits confidences and thresholds on documents that no head learned from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from triplemill.models.arrays import Floats
from triplemill.models.datasets.entailment import with_entailed
from triplemill.models.datasets.labelled import LabelledDocument, Triple
from triplemill.models.english import English
from triplemill.models.relations.confidence import Calibration, cues
from triplemill.models.relations.predict import LOWEST_LOGIT
from triplemill.models.scoring.given_entities import logits_given_entities
from triplemill.models.scoring.matching import match_facts
from triplemill.schemas.errors import ModelError

LEAST_CONFIDENCE = 0.5
"""A fact is kept if it is more likely right than wrong. F1 would be higher a little below."""
RIDGE = 1.0


def calibrate(english: English, documents: Sequence[LabelledDocument]) -> Calibration:
    rows, correct = [], []
    for document in tqdm(documents, "Calibrating", unit="doc"):
        reading, clusters = english.find_entities(document.text)
        claims = sorted(english.finder.find(reading, clusters), key=lambda claim: -claim.logit)
        spans = [[reading.body_span(*each[:2]) for each in one.mentions] for one in clusters]
        triples = [Triple(one.subject, str(one.relation.property), one.object) for one in claims]
        rows += [cues(claim, clusters) for claim in claims]
        # A true fact that the labels merely leave out should not lower confidences.
        true = replace(
            document, facts=dict.fromkeys(with_entailed(document.facts or ()), frozenset())
        )
        correct += [match is not None for match in match_facts(spans, triples, true)]
    if not any(correct):
        raise ModelError("The heads find no true fact to calibrate on. Train them for longer.")
    weights = _logistic_regression(np.array(rows), np.array(correct, float))
    return Calibration(
        weights=tuple(weights.round(4).tolist()),
        threshold=LEAST_CONFIDENCE,
        gold_entity_logit=gold_entity_logit(english, documents),
    )


def gold_entity_logit(english: English, documents: Sequence[LabelledDocument]) -> float:
    """A fact raises F1 if its chance of being right is over half of the best F1.

    A fitted curve finds that logit more steadily than the peak of F1, which is flat and ragged.
    """
    scored = [
        (logit, triple in (document.facts or ()))
        for document in documents
        for triple, logit in logits_given_entities(english, document).items()
    ]
    logits, correct = np.array(sorted(scored, reverse=True) or [(0.0, False)]).T
    gold = sum(len(document.facts or ()) for document in documents)
    half = np.max(np.cumsum(correct) / (np.arange(1, len(logits) + 1) + gold))
    bias, slope = _logistic_regression(np.stack([np.ones_like(logits), logits], 1), correct)
    worthwhile = logits[_sigmoid(bias + slope * logits) >= half]
    return round(float(min(worthwhile, default=LOWEST_LOGIT)), 3)


def _logistic_regression(rows: Floats, outcomes: Floats) -> Floats:
    weights = np.zeros(rows.shape[1])
    for _ in range(25):
        predicted = _sigmoid(rows @ weights)
        curvature = (rows.T * predicted * (1 - predicted)) @ rows + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, rows.T @ (predicted - outcomes) + RIDGE * weights)
    return weights


def _sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-logits))
    return probabilities
