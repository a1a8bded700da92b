"""Scores every relation for every ordered pair of a passage's entities.

Inter-pair encoding, relation-context co-attention and label attention follow Park and Kim (2020).
"""

import torch
from torch import Tensor, nn

from triplemill.models.annotations import ENTITY_TYPES
from triplemill.models.names import LIKENESS_FEATURES
from triplemill.models.relations.geography import GEOGRAPHY_FEATURES
from triplemill.models.relations.inputs import PLACES, RANKS, TOKEN_TAGS
from triplemill.models.relations.layers import (
    WIDTH,
    CoAttention,
    EvidenceScorer,
    LabelAttention,
    MentionPairs,
    PairTableLayer,
    SharedContext,
)
from triplemill.models.training.layers import ContextLayers, Dropout, TrunkProjection, embedding

TRUNK_DROPOUT = 0.3
DROPOUT = 0.2


class RelationNetwork(nn.Module):
    def __init__(self, trunk_width: int, labels: int, is_informed: bool = False) -> None:
        """An informed one also reads `geography`, and has a third layer to follow it through."""
        super().__init__()
        self.projection = TrunkProjection(trunk_width, WIDTH, TRUNK_DROPOUT)
        self.tag = embedding(TOKEN_TAGS, WIDTH)
        self.place = embedding(PLACES, WIDTH, scale=0.1)
        self.context = ContextLayers(WIDTH, DROPOUT)
        self.dropout = Dropout(DROPOUT)
        self.mention = nn.Linear(3 * WIDTH, WIDTH)
        self.kind = embedding(len(ENTITY_TYPES) * RANKS, WIDTH)
        self.mention_pairs = MentionPairs()
        self.shared_context = SharedContext()
        self.context_value = nn.Linear(WIDTH, WIDTH)
        self.entity_ends = nn.Linear(WIDTH, 2 * WIDTH)
        self.pair = nn.Linear(3 * WIDTH, WIDTH)
        self.likeness = nn.Linear(LIKENESS_FEATURES, WIDTH)
        self.geography = nn.Linear(2 * GEOGRAPHY_FEATURES, WIDTH) if is_informed else None
        self.table_layers = nn.ModuleList(PairTableLayer(DROPOUT) for _ in range(2 + is_informed))
        self.co_attention = CoAttention(labels)
        self.label_attention = LabelAttention()
        self.norm = nn.LayerNorm(WIDTH)
        self.bias = nn.Parameter(torch.full((labels,), -7.0))
        self.first_pass = nn.Linear(WIDTH, labels)
        self.evidence = EvidenceScorer()

    def forward(self, **inputs: Tensor) -> dict[str, Tensor]:
        """Takes what `relation_inputs` gives. `relations` is (subject, object, label) logits."""
        states = self.projection(inputs["features"])
        states = states + self.tag(inputs["tags"]) + self.place(inputs["places"])
        states = self.dropout(self.context(states, inputs["same_entity"]))
        covers, owns = inputs["covers"], inputs["owns"]
        means = covers @ states / covers.sum(1, keepdim=True)
        mentions = self.mention(
            torch.cat([means, states[inputs["first"]], states[inputs["last"]]], 1)
        )
        entities = owns @ mentions / owns.sum(1, keepdim=True) + self.kind(inputs["kinds"])

        # One linear map over [s, o, |s - o|, s * o], with the parts for s and o done per entity.
        subject, obj = entities[:, None], entities[None]
        as_subject, as_object = self.entity_ends(entities).split(WIDTH, dim=-1)
        local = self.mention_pairs(states, mentions, inputs)
        joint = self.dropout(torch.cat([(subject - obj).abs(), subject * obj, local], dim=-1))
        attention = self.shared_context(states, mentions, inputs)
        table = as_subject[:, None] + as_object[None] + self.pair(joint)
        table = table + attention @ self.context_value(states) + self.likeness(inputs["likeness"])
        if self.geography:
            one_way = inputs["geography"]
            table = table + 2 * self.geography(torch.cat([one_way, one_way.transpose(0, 1)], -1))

        labels = self.co_attention(states)
        table = self.label_attention(self.table_layers[0](table), labels)
        for layer in self.table_layers[1:]:
            table = layer(table)
        pairs = self.norm(table)
        by_sentence = attention @ inputs["in_sentence"].T
        return {
            "relations": pairs @ labels.T / WIDTH**0.5 + self.bias,
            "evidence": self.evidence(pairs, states, by_sentence, inputs),
            "first_pass": self.first_pass(pairs.detach()),
            "attention": by_sentence,
        }
