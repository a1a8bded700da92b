"""Lets a decoder that knows no Hangul read Korean: the trunk takes the place of its encoder."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from triplemill.models.datasets.pairs import LabelledPair
from triplemill.models.korean.gold import gold_pair
from triplemill.models.korean.pair_inputs import Question, pair_inputs
from triplemill.models.korean.pair_network import WIDTH, PairNetwork
from triplemill.models.korean.reading import read_korean
from triplemill.models.training.loop import tensors
from triplemill.models.trunk.encoder import Trunk


class Bridge(nn.Module):
    """The Korean relation head's own layers, frozen, mark the pair in the trunk's outputs."""

    def __init__(self, trunk: Trunk, width: int) -> None:
        super().__init__()
        self._trunk = trunk
        self.reader = PairNetwork(trunk.width).requires_grad_(False)
        self.tokens = nn.Linear(WIDTH, width)
        self.summary = nn.Linear(WIDTH, width)
        self.norm = nn.LayerNorm(width)
        nn.init.constant_(self.norm.weight, 0.15)  # About the size of T5's own states.

    def forward(self, pairs: Sequence[LabelledPair]) -> tuple[Tensor, Tensor]:
        """States as an encoder gives them, and which are not padding."""
        rows = []
        for pair in pairs:
            reading = read_korean(self._trunk, pair.text)
            question = Question(reading, 0, len(reading.ids), [gold_pair(reading, pair)])
            outputs = self.reader(**tensors(pair_inputs([question])))
            rows.append(
                torch.cat([self.summary(outputs["pair"]), self.tokens(outputs["states"][0])])
            )
        states = self.norm(nn.utils.rnn.pad_sequence(rows, batch_first=True))
        return states, torch.arange(states.shape[1]) < torch.tensor(list(map(len, rows)))[:, None]
