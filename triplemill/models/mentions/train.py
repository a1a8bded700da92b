"""What the mention network learns from."""

import torch
from torch import Tensor, nn

from triplemill.models.annotations import ENTITY_TYPES
from triplemill.models.datasets.labelled import LabelledDocument
from triplemill.models.gold import gold_clusters, read_for_training
from triplemill.models.mentions.inputs import LONGEST_MENTION, mention_inputs
from triplemill.models.mentions.network import MentionNetwork
from triplemill.models.training.loop import tensors
from triplemill.models.trunk.encoder import Trunk

TYPICAL_MENTIONS = 26
TOKEN_LOSS_WEIGHT = 0.2


def mention_loss(network: MentionNetwork, trunk: Trunk, document: LabelledDocument) -> Tensor:
    reading = read_for_training(trunk, document)
    count = len(reading.ids)
    outputs = network(**tensors(mention_inputs(reading, 0, count, reading.title_tokens)))
    gold_spans = torch.zeros_like(outputs["spans"])
    inside = torch.zeros(count, dtype=torch.long)
    for cluster in gold_clusters(reading, document):
        for first, stop, kind, _ in cluster.mentions:
            inside[first:stop] = ENTITY_TYPES.index(kind) + 1
            if stop - first <= LONGEST_MENTION:
                gold_spans[first, stop - first - 1] = torch.eye(len(ENTITY_TYPES))[
                    inside[first] - 1
                ]
    in_text = torch.arange(count)[:, None] + torch.arange(LONGEST_MENTION) < count
    normaliser = outputs["spans"].clamp(max=30).exp().sum(-1).log1p()
    span_loss = (normaliser * in_text).sum() - (outputs["spans"] * gold_spans).sum()
    token_loss = nn.functional.cross_entropy(outputs["inside"], inside, reduction="sum")
    total: Tensor = span_loss + TOKEN_LOSS_WEIGHT * token_loss
    return total / TYPICAL_MENTIONS
