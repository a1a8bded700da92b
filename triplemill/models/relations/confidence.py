"""Turns a claim's logit into the probability that the whole fact is right."""

import math
from collections.abc import Sequence

from pydantic import BaseModel

from triplemill.models.annotations import Claim, Cluster


def cues(claim: Claim, clusters: Sequence[Cluster]) -> list[float]:
    """A fact is also wrong when a mention is, and more often when it spans several sentences."""
    ends = [clusters[claim.subject], clusters[claim.object]]
    weakest = min(max(mention.confidence for mention in end.mentions) for end in ends)
    return [1.0, claim.logit, max(claim.logit - 2, 0), weakest, float(len(claim.sentences) > 1)]


class Calibration(BaseModel, frozen=True):
    weights: tuple[float, ...]
    """Of a logistic regression over `cues`."""
    threshold: float
    """The least confidence of a fact that is kept."""
    gold_entity_logit: float
    """The logit that gives the best F1 when the entities are given, for scoring."""

    def confidence(self, claim: Claim, clusters: Sequence[Cluster]) -> float:
        terms = zip(self.weights, cues(claim, clusters), strict=True)
        return 1 / (1 + math.exp(-sum(weight * cue for weight, cue in terms)))
