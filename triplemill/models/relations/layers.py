"""The parts of the relation network. A pair table is (subject, object, WIDTH)."""

import torch
from torch import Tensor, nn

from triplemill.models.relations.inputs import DISTANCES, SENTENCE_GAPS
from triplemill.models.training.layers import Dropout, embedding

WIDTH = 256
NARROW = 96
HEADS = 4
HEAD_WIDTH = 32
PRESENCES = 6


def split_heads(values: Tensor) -> Tensor:
    """(rows, HEADS * HEAD_WIDTH) to (HEADS, rows, HEAD_WIDTH)."""
    return values.reshape(-1, HEADS, HEAD_WIDTH).transpose(0, 1)


def swap_axes(values: Tensor, *order: int) -> Tensor:
    """A permutation that is dense both ways: a batched product copies strided rows one by one."""
    return values.flatten().view_as(values).permute(*order).contiguous()


class MentionPairs(nn.Module):
    """Reads each pair of mentions with the words between them, and pools by entity pair."""

    def __init__(self) -> None:
        super().__init__()
        self.ends = nn.Linear(WIDTH, 4 * WIDTH)
        self.words = nn.Linear(WIDTH, 2 * WIDTH)
        self.gap = embedding(DISTANCES, WIDTH)
        self.sentence_gap = embedding(SENTENCE_GAPS, WIDTH)

    def forward(self, states: Tensor, mentions: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        subject, obj, left, right = self.ends(mentions).split(WIDTH, dim=-1)
        scores = (
            subject[:, None]
            + obj[None]
            + left[:, None] * right[None]
            + self._between(states, inputs)
            + self.gap(inputs["gaps"])
            + self.sentence_gap(inputs["sentence_gaps"])
        )
        # A soft maximum: the one pair of mentions that states the relation should decide.
        owns = inputs["owns"]
        by_object = owns @ (scores - 1).clamp(-20, 20).exp()
        pooled: Tensor = (owns @ by_object.transpose(0, 1)).transpose(0, 1)
        return pooled.log1p()

    def _between(self, states: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        """A gated mean of the words between two near mentions, from running sums."""
        values, gates = self.words(states).split(WIDTH, dim=-1)
        gates = gates.sigmoid() + 0.01
        terms = torch.cat([gates * values, gates], dim=-1)
        running = terms.cumsum(0)
        before, after = (running - terms)[inputs["first"]], running[inputs["last"]]
        forward = inputs["near"].clamp(min=0)[..., None]
        total, weight = torch.split(before[None] - after[:, None], WIDTH, dim=-1)
        mean: Tensor = total * forward / (weight.abs() + 0.1)
        return mean + mean.transpose(0, 1)


class SharedContext(nn.Module):
    """Where both entities of a pair attend, as a distribution: (subject, object, token)."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(WIDTH, HEADS * HEAD_WIDTH)
        self.key = nn.Linear(WIDTH, HEADS * HEAD_WIDTH)
        self.offset = nn.Embedding(DISTANCES * SENTENCE_GAPS, HEADS)
        sentence_gaps = torch.arange(DISTANCES * SENTENCE_GAPS) % SENTENCE_GAPS - SENTENCE_GAPS // 2
        nearness = -sentence_gaps.abs().clamp(max=2)[:, None] * torch.linspace(0.5, 2, HEADS)
        self.offset.weight.data.copy_(nearness)

    def forward(self, states: Tensor, mentions: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        scores = split_heads(self.query(mentions)) @ split_heads(self.key(states)).transpose(1, 2)
        scores = scores / HEAD_WIDTH**0.5 + self.offset(inputs["token_offsets"]).permute(2, 0, 1)
        attention = swap_axes(inputs["owns"] @ scores.softmax(-1), 2, 1, 0)
        both = swap_axes(attention @ attention.transpose(1, 2), 1, 2, 0) + 1e-12
        shared: Tensor = both / both.sum(-1, keepdim=True)
        return shared


class PairTableLayer(nn.Module):
    """Updates (a, c) from every (a, b) with (b, c), from (c, a), and from its rivals."""

    def __init__(self, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.parts = nn.Linear(WIDTH, 5 * NARROW)
        self.chain_norm = nn.LayerNorm(NARROW)
        self.widen = nn.Linear(WIDTH + 2 * NARROW, WIDTH + NARROW)
        self.rivals = nn.ModuleList(nn.Linear(NARROW, WIDTH + NARROW) for _ in range(2))
        self.narrow = nn.Linear(WIDTH + NARROW, WIDTH)
        self.dropout = Dropout(dropout)

    def forward(self, table: Tensor) -> Tensor:
        pairs = self.norm(table)
        links, gates, summary = self.parts(pairs).split([2 * NARROW, 2 * NARROW, NARROW], dim=-1)
        left, right = torch.split(swap_axes(links * (gates - 1).sigmoid(), 2, 0, 1), NARROW)
        chains = self.chain_norm(swap_axes(left @ right, 1, 2, 0))
        hidden = self.widen(torch.cat([pairs, chains, summary.transpose(0, 1)], dim=-1))
        hidden = hidden + self.rivals[0](summary.max(1).values)[:, None]
        hidden = hidden + self.rivals[1](summary.max(0).values)[None]
        update: Tensor = self.narrow(self.dropout(nn.functional.gelu(hidden)))
        return table + update


class CoAttention(nn.Module):
    """Relation-context co-attention: each label gathers the words that express it."""

    def __init__(self, labels: int) -> None:
        super().__init__()
        self.labels = embedding(labels, WIDTH, scale=1.0)
        self.bilinear = nn.Linear(WIDTH, WIDTH, bias=False)
        self.context = nn.Linear(WIDTH, WIDTH)

    def forward(self, states: Tensor) -> Tensor:
        attention = (self.bilinear(self.labels.weight) @ states.T / WIDTH**0.5).softmax(-1)
        vectors: Tensor = self.labels.weight + 0.5 * self.context(attention @ states).tanh()
        return vectors


class LabelAttention(nn.Module):
    """Multi-head attention from pairs to labels, so that later layers reason over likely labels."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.query = nn.Linear(WIDTH, HEADS * HEAD_WIDTH)
        self.key_value = nn.Linear(WIDTH, 2 * HEADS * HEAD_WIDTH)
        self.output = nn.Linear(HEADS * HEAD_WIDTH, WIDTH)

    def forward(self, table: Tensor, labels: Tensor) -> Tensor:
        keys, values = map(split_heads, self.key_value(labels).split(HEADS * HEAD_WIDTH, dim=-1))
        scores = split_heads(self.query(self.norm(table))) @ keys.transpose(1, 2) / HEAD_WIDTH**0.5
        attended = (scores.softmax(-1) @ values).transpose(0, 1).reshape(-1, HEADS * HEAD_WIDTH)
        update: Tensor = self.output(attended).reshape_as(table)
        return table + update


class EvidenceScorer(nn.Module):
    """Whether each sentence supports what holds for a pair: (subject, object, sentence) logits."""

    def __init__(self) -> None:
        super().__init__()
        self.pair = nn.Linear(WIDTH, HEAD_WIDTH)
        self.sentence = nn.Linear(WIDTH, HEAD_WIDTH)
        self.presence = embedding(PRESENCES**2, HEAD_WIDTH, scale=1.0)
        self.cues = nn.Linear(2, HEAD_WIDTH)
        self.output = nn.Linear(HEAD_WIDTH, 1)

    def forward(
        self, pairs: Tensor, states: Tensor, attention: Tensor, inputs: dict[str, Tensor]
    ) -> Tensor:
        in_sentence, presence = inputs["in_sentence"], inputs["presence"]
        sentences = in_sentence @ states / in_sentence.sum(1, keepdim=True)
        present = presence.float().clamp(max=1)
        ever_together = (present @ present.T).clamp(max=1)[..., None].expand_as(attention)
        hidden = (
            self.pair(pairs)[:, :, None]
            + self.sentence(sentences)
            + self.presence(presence[:, None] * PRESENCES + presence[None])
            + self.cues(torch.stack([4 * attention, 2 * ever_together], dim=-1))
        )
        logits: Tensor = self.output(hidden.relu()).squeeze(-1)
        return logits
