"""Gives a pair of spans in a Korean sentence one of KLUE's labels."""

import torch
from torch import Tensor, nn

from triplemill.models.korean.morphemes import TAGS
from triplemill.models.korean.pair_inputs import LABELS, MARKS
from triplemill.models.training.layers import Dropout, TrunkProjection, embedding

WIDTH = 256
HEADS = 4


class PairNetwork(nn.Module):
    """One BiLSTM reads each sentence, and a second reads it again for each marked pair."""

    def __init__(self, trunk_width: int) -> None:
        super().__init__()
        self.projection = TrunkProjection(trunk_width, WIDTH, dropout=0.2)
        self.part_of_speech = embedding(2 * len(TAGS), WIDTH, scale=0.2)
        self.empty_place = nn.Parameter(torch.zeros(1, 1, WIDTH))
        self.lstms = nn.ModuleList(nn.LSTM(WIDTH, WIDTH // 2, bidirectional=True) for _ in range(2))
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(3))
        self.mark = embedding(MARKS, WIDTH, scale=0.5)
        self.queries = nn.Linear(2 * WIDTH, HEADS * WIDTH)
        self.hidden = nn.Linear((4 + HEADS) * WIDTH, WIDTH)
        self.output = nn.Linear(WIDTH, len(LABELS))
        self.dropout = Dropout(0.15)

    def forward(
        self, features: Tensor, tags: Tensor, sentences: Tensor, marks: Tensor, ends: Tensor
    ) -> dict[str, Tensor]:
        """Takes what `pair_inputs` gives. `labels` is (pair, label) logits."""
        words = self.projection(features) + self.part_of_speech(tags).sum(2)
        states = torch.cat([self.empty_place.expand_as(words[:1]), words])
        states = states + self._read(0, self.norms[0](states))
        marked = self.norms[1](states).index_select(1, sentences) + self.mark(marks).sum(2)
        read = self._read(1, marked)
        states = self.norms[2](marked + read).transpose(0, 1)
        subject, obj = (ends @ states).unbind(1)
        queries = self.queries(self.dropout(torch.cat([subject, obj], 1))).reshape(-1, HEADS, WIDTH)
        attended = (queries @ states.transpose(1, 2) / WIDTH**0.5).softmax(-1) @ states
        parts = [subject, obj, subject * obj, read.amax(0), attended.flatten(1)]
        hidden = nn.functional.gelu(self.hidden(self.dropout(torch.cat(parts, 1))))
        return {"labels": self.output(self.dropout(hidden)), "pair": hidden, "states": states}

    def _read(self, index: int, states: Tensor) -> Tensor:
        read: Tensor = self.lstms[index](self.dropout(states))[0]
        return 2 * read


class PairJury(nn.Module):
    """Two networks, with equal votes.

    The trusting one learned from KLUE's pairs alone, and relates too much of real text. The wary
    one also learned to doubt the other pairs, and misses true ones that are unlike KLUE's.
    """

    def __init__(self, trunk_width: int) -> None:
        super().__init__()
        self.trusting, self.wary = PairNetwork(trunk_width), PairNetwork(trunk_width)

    def forward(self, **inputs: Tensor) -> dict[str, Tensor]:
        return {"labels": (self.trusting(**inputs)["labels"] + self.wary(**inputs)["labels"]) / 2}
