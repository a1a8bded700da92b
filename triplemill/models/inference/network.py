"""Scores every relation for bags of paths."""

import torch
from torch import Tensor, nn

from triplemill.models.inference.inputs import BRIDGING_CUES, CLAIMS, CUES
from triplemill.models.linking.vectors import MENTION_WIDTH
from triplemill.models.relations.targets import LABELS
from triplemill.models.training.layers import Dropout
from triplemill.schemas.passages import MEANING_WIDTH

WIDTH = 128
THING_WIDTH = 48
MEANING_SCALE = 4
MEMBERS = 3
"""There are few labels to learn from, so several small networks vote."""


class Member(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.light, self.heavy = Dropout(0.15), Dropout(0.4)
        self.first, self.second = (nn.Linear(CLAIMS, 2 * WIDTH) for _ in range(2))
        self.thing = nn.Linear(CLAIMS + MENTION_WIDTH, THING_WIDTH)
        self.meaning = nn.Linear(MEANING_WIDTH, 16)
        self.mix = nn.Linear(7 * THING_WIDTH + 3 * 16 + BRIDGING_CUES + CUES, WIDTH)
        self.hidden = nn.Linear(WIDTH, WIDTH)
        self.attention = nn.Linear(WIDTH, 1)
        self.output = nn.Linear(WIDTH, len(LABELS))
        nn.init.constant_(self.output.bias, -6.0)

    def forward(
        self,
        legs: Tensor,
        roles: Tensor,
        mentions: Tensor,
        meanings: Tensor,
        bridging: Tensor,
        cues: Tensor,
        bags: Tensor,
    ) -> Tensor:
        first, second = self.first(2 * legs[:, 0]), self.second(2 * legs[:, 1])
        chained = first[:, :WIDTH] + second[:, :WIDTH] + 4 * first[:, WIDTH:] * second[:, WIDTH:]
        things = torch.tanh(self.thing(self.heavy(torch.cat([roles, mentions], -1))))
        head, near, far, tail = things.unbind(1)
        texts = torch.cat([meanings, bridging[:, None, :MEANING_WIDTH]], 1)
        read = torch.tanh(self.meaning(self.heavy(MEANING_SCALE * texts))).flatten(1)
        parts = [
            things.flatten(1),
            head * tail,
            head * near,
            far * tail,
            read,
            bridging[:, MEANING_WIDTH:],
            cues,
        ]
        states = torch.relu(chained + self.mix(self.light(torch.cat(parts, -1))))
        states = states + torch.relu(self.hidden(self.light(states)))
        weights = bags * self.attention(states).clamp(-10, 10).exp().T
        logits: Tensor = self.output(self.light(weights @ states / weights.sum(1, keepdim=True)))
        return logits


class InferenceNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.members = nn.ModuleList(Member() for _ in range(MEMBERS))

    def forward(self, **inputs: Tensor) -> dict[str, Tensor]:
        """`bags` (bags, paths) is 1 for each bag's paths."""
        votes = torch.stack([member(**inputs) for member in self.members])
        return {"votes": votes, "relations": votes.mean(0)}
