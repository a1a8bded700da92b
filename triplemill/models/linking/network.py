"""The linker of Choi et al. 2020, in two halves so that only the first needs the trunk."""

import torch
from torch import Tensor, nn

from triplemill.models.arrays import Floats
from triplemill.models.linking.entries import ENTRY_WIDTH
from triplemill.models.linking.inputs import CANDIDATE_FEATURES, QUERY_FEATURES, SLOTS
from triplemill.models.linking.tables import WIDTH
from triplemill.models.linking.vectors import MENTION_WIDTH
from triplemill.models.training.layers import Dropout, TrunkProjection, embedding

STATE_WIDTH = 160
HIDDEN = 128
RANK = 96
SLOT_WIDTH = 24
TOP_TYPES = 10
ABSENT = -1e4


def _mlp(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, HIDDEN), nn.GELU(), nn.Linear(HIDDEN, outputs))


class MentionEncoder(nn.Module):
    """A mention's start and end states, and its mean, as one small vector within ±1."""

    def __init__(self, trunk_width: int) -> None:
        super().__init__()
        self.projection = TrunkProjection(trunk_width, STATE_WIDTH, 0.15)
        self.lstm = nn.LSTM(STATE_WIDTH, STATE_WIDTH // 2, bidirectional=True)
        self.dropout = Dropout(0.1)
        self.narrow = nn.Sequential(
            nn.LayerNorm(3 * STATE_WIDTH), _mlp(3 * STATE_WIDTH, MENTION_WIDTH)
        )

    def forward(
        self, features: Tensor, firsts: Tensor, lasts: Tensor, inside: Tensor
    ) -> dict[str, Tensor]:
        tokens = self.projection(features)
        states = 3 * self.lstm(tokens[:, None])[0].squeeze(1)
        joined = torch.cat([states[firsts], states[lasts], inside @ tokens], -1)
        return {"mentions": torch.tanh(self.narrow(self.dropout(joined)))}


class CandidateScorer(nn.Module):
    types: Tensor

    def __init__(self, type_vectors: Floats) -> None:
        super().__init__()
        self.register_buffer("types", torch.from_numpy(type_vectors).float())
        # With its bias, this map and the product with a type's vector are the biaffine form.
        self.typing = _mlp(MENTION_WIDTH, WIDTH + 1)
        self.type_factor = _mlp(WIDTH, RANK)
        self.mention_factor = _mlp(MENTION_WIDTH, RANK)
        self.entry_factor = _mlp(ENTRY_WIDTH, RANK)
        self.slots = embedding(SLOTS, SLOT_WIDTH, scale=0.0)
        self.slot_query = nn.Linear(MENTION_WIDTH, SLOT_WIDTH)
        self.gist = nn.Linear(MENTION_WIDTH, 16)
        self.candidate = nn.Sequential(
            _mlp(CANDIDATE_FEATURES + QUERY_FEATURES + 16 + 5, HIDDEN), nn.GELU()
        )
        self.score = _mlp(2 * HIDDEN, 1)
        self.nil = _mlp(HIDDEN + QUERY_FEATURES + 16 + 2, 1)
        self.dropout = Dropout(0.1)

    def forward(
        self,
        mentions: Tensor,
        queries: Tensor,
        candidates: Tensor,
        entries: Tensor,
        slots: Tensor,
        present: Tensor,
        with_types: Tensor,
    ) -> dict[str, Tensor]:
        """`links` has NIL first, then the candidates. `types` has NIL last."""
        asked = 4 * self.typing(mentions)
        logits = asked[:, :WIDTH] @ self.types.T
        total = logits.logsumexp(-1, keepdim=True)
        own_types = entries[..., -WIDTH:] * with_types
        typed = (own_types.abs().sum(-1) > 0).float()
        own_logits = (own_types * asked[:, None, :WIDTH]).sum(-1)
        among_top = typed * (own_logits >= logits.topk(TOP_TYPES).values[:, -1:]).float()
        likelihood = typed * (own_logits - total).clamp(-20, 0) / 5

        mix = logits.softmax(-1) @ self.types * with_types
        agreement = (nn.functional.normalize(own_types, dim=-1) * mix[:, None]).sum(-1)
        # The triaffine tensor, in factors. Adding one keeps its biaffine terms.
        pair = (1 + self.type_factor(4 * mix)) * self.mention_factor(self.dropout(mentions))
        entry = self.entry_factor(
            self.dropout(4 * torch.cat([entries[..., :-WIDTH], own_types], -1))
        )
        triaffine = (pair[:, None] * entry).sum(-1) / RANK**0.5
        learned = (self.slots(slots) * self.slot_query(self.dropout(mentions))[:, None]).sum(-1)

        about = torch.cat([queries, self.gist(self.dropout(mentions))], -1)
        signs = torch.stack([triaffine, likelihood, among_top, agreement, typed], -1)
        hidden = self.candidate(
            torch.cat([candidates, signs, about[:, None] * present[..., None]], -1)
        )
        rivals = (hidden + ABSENT * (1 - present[..., None])).max(1).values.clamp(min=-1)
        scores = self.score(torch.cat([hidden, rivals[:, None] - hidden], -1)).squeeze(-1)

        # The paper's two tests for NIL, with a learned threshold.
        offered = (own_logits + ABSENT * (1 - typed)).logsumexp(-1, keepdim=True)
        margin = (asked[:, WIDTH:] - offered).clamp(-10, 10) / 5 * with_types
        nil = self.nil(torch.cat([rivals, about, margin, among_top.max(1, True).values], -1))
        return {
            "links": torch.cat(
                [nil, scores + triaffine + learned * (slots > 0) + ABSENT * (1 - present)], -1
            ),
            "types": torch.cat([logits, asked[:, WIDTH:]], -1),
        }


class LinkingNetwork(nn.Module):
    def __init__(self, trunk_width: int, type_vectors: Floats) -> None:
        super().__init__()
        self.encoder = MentionEncoder(trunk_width)
        self.scorer = CandidateScorer(type_vectors)
