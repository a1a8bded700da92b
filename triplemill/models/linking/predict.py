"""Links the things that one document names."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from triplemill.models.arrays import Floats
from triplemill.models.heads import Head
from triplemill.models.linking import index
from triplemill.models.linking.candidates import Query, find_candidates
from triplemill.models.linking.entries import EntryEncoder
from triplemill.models.linking.inputs import Context, scoring_inputs
from triplemill.models.linking.tables import TABLES, Tables
from triplemill.models.linking.vectors import unpack
from triplemill.models.trunk.encoder import Trunk
from triplemill.schemas.errors import ModelError
from triplemill.schemas.kb import KbEntry

NAMES_PER_CALL = 128
LEAST_PROBABILITY = 0.3
PRIOR_WEIGHT = 0.5
"""Training often hides the prior, so the network alone trusts it too little."""


@dataclass(frozen=True)
class Decision:
    match: index.Match | None
    """None is NIL."""
    type_logits: Floats


class Linker:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self.head = Head(folder)
        try:
            self.tables = Tables.load(folder)
        except Exception as error:  # safetensors has its own errors for a bad file.
            raise ModelError(
                f"Cannot load the head in {folder} ({error}). Train it again, or remove it."
            ) from error
        digest = hashlib.sha256(self.head.digest() + (folder / TABLES).read_bytes())
        self.name = f"{index.REVISION}-{digest.hexdigest()[:8]}"

    def build_index(self, trunk: Trunk, entries: Iterable[KbEntry], folder: Path) -> None:
        index.build_index(entries, EntryEncoder(trunk, self.tables), folder)

    def decide(
        self,
        kb: index.KbIndex,
        text: str,
        names: Sequence[str],
        vectors: Sequence[bytes],
        with_types: bool = True,
    ) -> list[Decision]:
        queries = find_candidates(kb, self.tables, names)
        context, mentions = Context(text, queries, self.tables), unpack(vectors)
        decisions = []
        for start in range(0, len(queries), NAMES_PER_CALL):
            some = queries[start : start + NAMES_PER_CALL]
            inputs = scoring_inputs([context.describe(query) for query in some])
            inputs["with_types"] *= with_types
            outputs = self.head({**inputs, "mentions": mentions[start : start + NAMES_PER_CALL]})
            for query, logits, types in zip(some, outputs["links"], outputs["types"], strict=True):
                decisions.append(Decision(_choice(query, logits), types[:-1]))
        return decisions


def _choice(query: Query, logits: Floats) -> index.Match | None:
    if not (candidates := list(query.candidates.values())):
        return None
    prior = np.log1p([0, *(one.times_under_name for one in candidates)])
    scores = logits[: len(prior)] + PRIOR_WEIGHT * prior
    odds = np.exp(scores - scores.max())
    best = candidates[int(odds[1:].argmax())]
    is_likely = odds[1:].max() >= LEAST_PROBABILITY * odds.sum()
    return best.match if is_likely and not query.contradicts(best) else None
