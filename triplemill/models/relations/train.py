"""What the relation network learns from."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import softplus

from triplemill.models.annotations import Cluster
from triplemill.models.coreference.pronouns import attach_pronouns
from triplemill.models.datasets.labelled import LabelledDocument
from triplemill.models.gold import gold_clusters, read_for_training
from triplemill.models.places.gazetteer import Gazetteer
from triplemill.models.relations.inputs import Passage, relation_inputs
from triplemill.models.relations.network import RelationNetwork
from triplemill.models.relations.targets import INDEX, Targets, build_targets
from triplemill.models.training.loop import tensors
from triplemill.models.trunk.encoder import Trunk

TYPICAL_FACTS = 30
EVIDENCE_WEIGHT = 0.2
ATTENTION_WEIGHT = 0.2
PREDICTED_SHARE = 0.35
ENTITY_DROPOUT = 0.05
# KnowledgeNet has one label, "employee or member of", for all of these.
EMPLOYER = INDEX["P108"]
EMPLOYER_OR_MEMBER = [INDEX[label] for label in ("P108", "P463", "P54", "P241", "P102")]


@dataclass(frozen=True)
class RelationExample:
    document: LabelledDocument
    predicted: Sequence[Cluster]
    """What the mention and coreference heads make of it, mistakes included."""


def draw_epoch(examples: Sequence[RelationExample], order: random.Random) -> list[RelationExample]:
    """Every completely labelled document, and a fresh share of those that teach less."""
    return [example for example in examples if order.random() < _share(example.document)]


def _share(document: LabelledDocument) -> float:
    return 0.25 if document.checked else 0.5 if document.facts is None else 1.0


def relation_loss(
    network: RelationNetwork,
    trunk: Trunk,
    example: RelationExample,
    gazetteer: Gazetteer | None = None,
) -> Tensor:
    document = example.document
    reading = read_for_training(trunk, document)
    clusters = example.predicted
    if not clusters or (not document.checked and random.random() > PREDICTED_SHARE):
        clusters = attach_pronouns(reading, gold_clusters(reading, document))
    clusters = [each for each in clusters if random.random() > ENTITY_DROPOUT] or clusters
    passage = Passage.whole(reading, clusters)
    outputs = network(**tensors(relation_inputs(reading, clusters, passage, gazetteer)))
    targets = build_targets(reading, document, clusters)
    fact_loss = _fact_loss(outputs, targets, merged_employers=bool(document.checked))
    return (fact_loss + _evidence_loss(outputs, targets)) / TYPICAL_FACTS


def _fact_loss(outputs: dict[str, Tensor], targets: Targets, merged_employers: bool) -> Tensor:
    """DocRED's first pass labelled a true fact with a probability that the network also learns,
    from the documents that have both passes. Given it, a missing label in the other documents
    counts against a fact only as far as the first pass would have caught that fact.
    """
    logits, caught = outputs["relations"], outputs["first_pass"]
    known = torch.from_numpy(targets.known)
    first_pass = None if targets.first_pass is None else torch.from_numpy(targets.first_pass)
    if targets.facts is None:
        assert first_pass is not None
        true_but_missed = (logits - softplus(caught)).detach().sigmoid()
        soft = torch.where(first_pass, 1.0, true_but_missed)
        return cross_entropy(logits, soft, known.float(), reduction="sum")
    facts = torch.from_numpy(targets.facts)
    loss = torch.zeros(())
    if merged_employers:
        employed = facts[..., EMPLOYER] & known[..., EMPLOYER]
        loss = softplus(-logits[employed][:, EMPLOYER_OR_MEMBER].logsumexp(-1)).sum()
        known[..., EMPLOYER] &= ~employed
    if first_pass is not None:
        loss = loss + cross_entropy(caught[facts], first_pass[facts].float(), reduction="sum")
    return loss + cross_entropy(logits, facts.float(), known.float(), reduction="sum")


def _evidence_loss(outputs: dict[str, Tensor], targets: Targets) -> Tensor:
    evidence = torch.from_numpy(targets.evidence)
    labelled = evidence.any(-1)
    gold = evidence[labelled].float()
    chosen = cross_entropy(outputs["evidence"][labelled], gold, reduction="sum")
    # Attention that is drawn to the evidence also helps to find the relation.
    attended = -(gold / gold.sum(-1, keepdim=True) * outputs["attention"][labelled].log()).sum()
    return EVIDENCE_WEIGHT * chosen + ATTENTION_WEIGHT * attended
