"""Precision, recall, F1 and calibration error."""

from collections.abc import Hashable, Sequence, Set
from dataclasses import dataclass

import numpy as np

CALIBRATION_BINS = 10


@dataclass
class Tally:
    correct: int = 0
    predicted: int = 0
    gold: int = 0

    def add(self, predicted: Set[Hashable], gold: Set[Hashable]) -> None:
        self.correct += len(predicted & gold)
        self.predicted += len(predicted)
        self.gold += len(gold)

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return harmonic_mean(self.precision, self.recall)

    def figures(self, name: str) -> dict[str, float]:
        scores = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        return {f"{name}_{score}": percent(value) for score, value in scores.items()}


def harmonic_mean(one: float, other: float) -> float:
    return 2 * one * other / (one + other) if one + other else 0.0


def percent(share: float) -> float:
    return round(100 * share, 1)


def calibration_error(confidences: Sequence[float], correct: Sequence[bool]) -> float:
    """The expected gap between confidence and accuracy, over bins of equal width."""
    bins = np.minimum(np.array(confidences) * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, np.subtract(confidences, correct, dtype=float))
    return float(np.abs(gaps).sum() / max(len(confidences), 1))
