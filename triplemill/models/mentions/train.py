"""What the mention network learns from."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from triplemill.models.annotations import ENTITY_TYPES, Mention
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
    inputs = mention_inputs(reading, 0, len(reading.ids), reading.title_tokens)
    gold = [each for cluster in gold_clusters(reading, document) for each in cluster.mentions]
    return span_loss(network(**tensors(inputs)), gold, ENTITY_TYPES)


def span_loss(outputs: dict[str, Tensor], gold: Iterable[Mention], labels: Sequence[str]) -> Tensor:
    """Any span that is not in `gold` is no mention."""
    count = len(outputs["inside"])
    gold_spans = torch.zeros_like(outputs["spans"])
    inside = torch.zeros(count, dtype=torch.long)
    for mention in gold:
        first, stop, label = mention.first, mention.stop, labels.index(mention.label)
        inside[first:stop] = label + 1
        if stop - first <= LONGEST_MENTION:
            gold_spans[first, stop - first - 1] = torch.eye(len(labels))[label]
    normaliser = outputs["spans"].clamp(max=30).exp().sum(-1).log1p()
    spans = (normaliser * in_text(count)).sum() - (outputs["spans"] * gold_spans).sum()
    tokens = nn.functional.cross_entropy(outputs["inside"], inside, reduction="sum")
    total: Tensor = spans + TOKEN_LOSS_WEIGHT * tokens
    return total / TYPICAL_MENTIONS


def in_text(tokens: int) -> Tensor:
    """Which spans end before the text does."""
    return torch.arange(tokens)[:, None] + torch.arange(LONGEST_MENTION) < tokens
