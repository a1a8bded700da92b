"""Lets a generative model tip the claims that the heads are unsure of."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from triplemill.models.annotations import Claim, Cluster, Mention
from triplemill.models.datasets.pairs import NO_RELATION, LabelledPair, PairEnd
from triplemill.models.generative.model import Generator, Written
from triplemill.models.reading import Reading
from triplemill.schemas.batches import batches

BORDERLINE = (0.35, 0.65)
WEIGHT = 0.3
PAIRS_PER_CALL = 16


class SecondOpinion:
    def __init__(self, folder: Path, cache: Path) -> None:
        self._generator = Generator.load(folder, cache)

    def review(
        self, language: str, reading: Reading, clusters: Sequence[Cluster], claims: list[Claim]
    ) -> list[Claim]:
        """Of those whose evidence has a sentence that names both ends, and that it can read."""
        if language != self._generator.manifest.language:
            return claims
        asked = {
            (claim.subject, claim.object): pair
            for claim in claims
            if _is_borderline(claim) and (pair := _pair(reading, clusters, claim))
            if self._generator.can_read([pair.text])
        }
        written = [
            one
            for some in batches(asked.values(), PAIRS_PER_CALL)
            for one in self._generator.write(some)
        ]
        opinions = dict(zip(asked, written, strict=True))
        return [
            _tipped(claim, opinion)
            if _is_borderline(claim) and (opinion := opinions.get((claim.subject, claim.object)))
            else claim
            for claim in claims
        ]


def _is_borderline(claim: Claim) -> bool:
    return BORDERLINE[0] < claim.confidence < BORDERLINE[1]


def _pair(reading: Reading, clusters: Sequence[Cluster], claim: Claim) -> LabelledPair | None:
    subject, obj = clusters[claim.subject], clusters[claim.object]
    for sentence in claim.sentences:
        first, stop = reading.sentence_bounds[sentence : sentence + 2].tolist()
        inside = (
            [each for each in one.mentions if first <= each.first and each.stop <= stop]
            for one in (subject, obj)
        )
        nearest = min(
            product(*inside), key=lambda ends: abs(ends[0].first - ends[1].first), default=None
        )
        if nearest:
            ends = (_end(reading, first, mention) for mention in nearest)
            return LabelledPair(reading.surface(first, stop), next(ends), next(ends), NO_RELATION)
    return None


def _end(reading: Reading, first: int, mention: Mention) -> PairEnd:
    start, end = reading.starts[mention.first], reading.ends[mention.stop - 1]
    return PairEnd(
        int(start - reading.starts[first]), int(end - reading.starts[first]), mention.type
    )


def _tipped(claim: Claim, opinion: Written) -> Claim:
    """Another relation says nothing against this one: a pair can have several."""
    label, relation = opinion.answer.label, claim.relation
    agrees = label in (relation.name, *relation.klue, *relation.klue_narrower)
    target = 1.0 if agrees else 0.0 if label == NO_RELATION else claim.confidence
    confidence = claim.confidence + WEIGHT * opinion.probability * (target - claim.confidence)
    return replace(claim, confidence=confidence, reasoning=opinion.text)
