"""Weighs the Korean head's verdicts together with what the English head makes of the text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import exp, log
from typing import TypeAlias

from triplemill.models.annotations import Claim, Cluster, surest
from triplemill.models.korean.ontology import Meaning, meanings
from triplemill.models.korean.relations import Verdict
from triplemill.schemas.ontology import RELATIONS, EntityType

Key: TypeAlias = tuple[int, int, str]
SILENT = -4.0
"""The English head's logit where it makes no claim."""
NARROWING_LOGIT = -1.0
# The log odds of a fact. They were set by reading the facts of articles kept for tuning.
KOREAN_BIAS, ENGLISH_WEIGHT, UNSAID_COST = -0.7, 0.45, 0.5
ALONE_BIAS, ALONE_WEIGHT, FAR_COST = -1.2, 0.6, 0.5
LABEL_COSTS = {"colleagues": 2.0, "alternate_names": 2.5, "other_family": 1.0}
"""The head gives these to many a pair of names that merely stand in one list."""
DOUBT_COST = 3.0
"""For each unit of probability that the less sure end lacks."""


def combine(
    clusters: Sequence[Cluster], verdicts: Iterable[Verdict], english: Sequence[Claim]
) -> list[Claim]:
    logits = {claim.key: claim.logit for claim in english}
    weighed = [
        replace(
            one, logit=ALONE_BIAS + ALONE_WEIGHT * one.logit - FAR_COST * (len(one.sentences) > 1)
        )
        for one in english
    ]
    weighed += (claim for verdict in verdicts for claim in _claims(clusters, verdict, logits))
    sureness = list(map(_sureness, clusters))
    claims: list[Claim] = []
    for claim in weighed:
        doubt = 1 - min(sureness[claim.subject], sureness[claim.object])
        confidence = 1 / (1 + exp(DOUBT_COST * doubt - claim.logit))
        claims += _with_inverse(replace(claim, confidence=confidence))
    return sorted(surest(claims), key=lambda claim: claim.key)


def _sureness(cluster: Cluster) -> float:
    """Mentions that disagree on the type make it doubtful too."""
    agreeing = [each.confidence for each in cluster.mentions if each.type == cluster.type]
    return max(agreeing) * (1 + len(agreeing) / len(cluster.mentions)) / 2


def _claims(
    clusters: Sequence[Cluster], verdict: Verdict, logits: Mapping[Key, float]
) -> Iterator[Claim]:
    def english(meaning: Meaning) -> float:
        key = (*meaning.ends(verdict.subject, verdict.object), meaning.relation.name)
        return logits.get(key, SILENT)

    types = clusters[verdict.subject].type, clusters[verdict.object].type
    options = meanings(verdict.label, *types)
    plain = [one for one in options if not one.is_narrower and not _is_strained(one, *types)]
    least = max([NARROWING_LOGIT, *map(english, plain)])
    narrower = [one for one in options if one.is_narrower and english(one) > least]
    for meaning in [max(narrower, key=english)] if narrower else plain:
        odds = log(verdict.probability / max(1 - verdict.probability, 1e-3))
        odds -= LABEL_COSTS.get(verdict.label.partition(":")[2], 0)
        support = SILENT / 2 if meaning.relation.korean_only else english(meaning)
        logit = KOREAN_BIAS + odds + ENGLISH_WEIGHT * support - UNSAID_COST * verdict.is_unsaid
        subject, obj = meaning.ends(verdict.subject, verdict.object)
        yield Claim(subject, meaning.relation, obj, logit, verdict.sentences)


def _is_strained(meaning: Meaning, *types: EntityType) -> bool:
    """KLUE says "member of" and "headquarters" also of a town in a province."""
    subject, obj = reversed(types) if meaning.is_reversed else types
    if meaning.relation.name == "MEMBER_OF":
        return obj == EntityType.PLACE
    return meaning.relation.name == "HEADQUARTERS_LOCATION" and subject == EntityType.PLACE


def _with_inverse(claim: Claim) -> Iterator[Claim]:
    yield claim
    if claim.relation.inverse:
        inverse = RELATIONS[claim.relation.inverse]
        yield replace(claim, subject=claim.object, relation=inverse, object=claim.subject)
