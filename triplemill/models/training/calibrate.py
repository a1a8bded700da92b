"""Fits confidences and thresholds on documents that no head learned from."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from triplemill.models.arrays import Floats
from triplemill.models.datasets.labelled import LabelledDocument, Triple
from triplemill.models.extractor import Extractor
from triplemill.models.relations.confidence import Calibration, cues
from triplemill.models.scoring.given_entities import logits_given_entities
from triplemill.models.scoring.matching import match_facts
from triplemill.schemas.errors import ModelError

LEAST_PRECISION = 0.7
RIDGE = 1.0


def calibrate(extractor: Extractor, documents: Sequence[LabelledDocument]) -> Calibration:
    rows, correct = [], []
    given_logits: list[float] = []
    given_correct = []
    for document in tqdm(documents, "Calibrating", unit="doc"):
        analysis = extractor.analyse(document.text)
        reading, clusters = analysis.reading, analysis.clusters
        claims = sorted(analysis.claims, key=lambda claim: -claim.logit)
        spans = [[reading.body_span(*each[:2]) for each in one.mentions] for one in clusters]
        triples = [Triple(one.subject, one.relation.property, one.object) for one in claims]
        rows += [cues(claim, clusters) for claim in claims]
        correct += [match is not None for match in match_facts(spans, triples, document)]
        given = logits_given_entities(extractor, document)
        given_logits += given.values()
        given_correct += [triple in (document.facts or ()) for triple in given]
    if not any(correct) or not any(given_correct):
        raise ModelError("The heads find no true fact to calibrate on. Train them for longer.")
    gold = sum(len(document.facts or ()) for document in documents)
    weights = _logistic_regression(np.array(rows), np.array(correct, float))
    confidences = _sigmoid(np.array(rows) @ weights)
    return Calibration(
        weights=tuple(weights.round(4).tolist()),
        threshold=_best_threshold(confidences, correct, gold, LEAST_PRECISION),
        gold_entity_logit=_best_threshold(np.array(given_logits), given_correct, gold, 0),
    )


def _best_threshold(scores: Floats, correct: Sequence[bool], gold: int, precision: float) -> float:
    """The one with the best F1 among those that reach `precision`, or among all if none does."""
    order = np.argsort(-scores)
    found, kept = np.cumsum(np.array(correct)[order]), np.arange(1, len(order) + 1)
    f1 = 2 * found / (kept + gold)
    return round(float(scores[order][np.argmax(f1 + (found / kept >= precision))]), 3)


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
