"""What the coreference network learns from."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from triplemill.models.coreference.inputs import candidate_pairs, coreference_inputs, group_by_name
from triplemill.models.coreference.network import CoreferenceNetwork
from triplemill.models.datasets.labelled import LabelledDocument
from triplemill.models.gold import gold_clusters, read_for_training
from triplemill.models.training.loop import tensors
from triplemill.models.trunk.encoder import Trunk


def coreference_loss(
    network: CoreferenceNetwork, trunk: Trunk, document: LabelledDocument
) -> Tensor:
    reading = read_for_training(trunk, document)
    clusters = gold_clusters(reading, document)
    entity_of = {each: index for index, one in enumerate(clusters) for each in one.mentions}
    groups = group_by_name(reading, list(entity_of))
    entities = [{entity_of[mention] for mention in group} for group in groups]
    pairs = candidate_pairs(reading, groups)
    if not pairs:
        return torch.zeros((), requires_grad=True)
    same = torch.tensor([float(bool(entities[one] & entities[two])) for one, two in pairs])
    logits = network(**tensors(coreference_inputs(reading, groups, pairs)))["same"]
    return cross_entropy(logits, same, reduction="sum")
