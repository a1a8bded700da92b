"""TransE (Bordes et al. 2013), for the vectors of a KB's types."""

import numpy as np
import torch
from torch import nn
from tqdm import trange

from triplemill.models.arrays import Floats, Ints
from triplemill.models.linking.tables import WIDTH

BATCH = 4096
NEGATIVES = 64
MARGIN = 0.8


def train_transe(triples: Ints, epochs: int) -> Floats:
    """Takes rows of head, relation and tail numbers. Gives each entity's vector, of length one."""
    torch.manual_seed(0)
    rows = torch.from_numpy(triples)
    entities = nn.Embedding(int(triples[:, ::2].max()) + 1, WIDTH, sparse=True)
    relations = nn.Embedding(int(triples[:, 1].max()) + 1, WIDTH, sparse=True)
    nn.init.normal_(entities.weight, std=0.05)
    nn.init.zeros_(relations.weight)
    optimizer: torch.optim.Optimizer = torch.optim.SparseAdam(
        [entities.weight, relations.weight], lr=0.02
    )
    for _ in trange(epochs, desc="Training type vectors"):
        for batch in torch.split(rows[torch.randperm(len(rows))], BATCH):
            heads, tails = (
                nn.functional.normalize(entities(batch[:, end]), dim=-1) for end in (0, 2)
            )
            shift = relations(batch[:, 1])
            true = (heads + shift - tails).square().sum(-1, keepdim=True)
            # The batch is shuffled, so its first rows' ends serve as everyone's wrong ends.
            losses = [
                (MARGIN + true - torch.cdist(moved, ends[:NEGATIVES]).square()).relu()
                * (batch[:, end, None] != batch[:NEGATIVES, end])
                for moved, ends, end in ((heads + shift, tails, 2), (tails - shift, heads, 0))
            ]
            optimizer.zero_grad()
            torch.stack(losses).mean().backward()  # type: ignore[no-untyped-call]
            optimizer.step()
    vectors = nn.functional.normalize(entities.weight.detach(), dim=-1).numpy()
    return np.asarray(vectors)
