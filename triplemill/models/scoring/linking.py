"""Scores the linking head with gold mentions, beside baselines that use no network."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from tqdm import tqdm

from triplemill.models.datasets.linking import LinkedText, read_linked
from triplemill.models.linking.index import KbIndex
from triplemill.models.linking.predict import Decision, Linker
from triplemill.models.linking.vectors import MentionVectors, token_spans
from triplemill.models.scoring.metrics import Tally, percent
from triplemill.models.trunk.encoder import Trunk
from triplemill.schemas.kb import KbEntry, wikidata_number

REPORT_SETS = ("trex.test", "wikifair.dev", "gum.test")
TUNING_SETS = ("trex.dev", "knowledgenet.dev", "gum.dev")
LEAST_TYPE_SHARE = 0.5
"""A type is predicted if it is at least this likely, against the likeliest."""


class Baselines:
    def __init__(self, kb: Mapping[str, KbEntry], training: Iterable[LinkedText]) -> None:
        self.named: dict[str, set[str]] = defaultdict(set)
        for entry in kb.values():
            for name in (entry.name, *entry.aliases):
                self.named[name.casefold()].add(entry.id)
        self._seen: dict[str, Counter[str | None]] = defaultdict(Counter)
        for text in training:
            for name, mention in zip(text.names, text.mentions, strict=True):
                self._seen[name.casefold()][mention.kb_id] += 1

    def by_name(self, name: str) -> str | None:
        """Of several, the one that Wikidata numbered first."""
        return min(self.named.get(name.casefold(), ()), key=wikidata_number, default=None)

    def by_prior(self, name: str) -> str | None:
        seen = self._seen.get(name.casefold())
        return seen.most_common(1)[0][0] if seen else self.by_name(name)


@dataclass
class LinkScores:
    links: Tally = field(default_factory=Tally)
    nil: Tally = field(default_factory=Tally)
    ambiguous: list[bool] = field(default_factory=list)

    def add(self, predicted: str | None, gold: str | None, in_kb: bool, is_ambiguous: bool) -> None:
        self.links.add({predicted} - {None}, {gold} - {None})
        self.nil.add({predicted} & {None}, set() if in_kb else {None})
        if is_ambiguous:
            self.ambiguous.append(predicted == gold)

    def figures(self) -> dict[str, float]:
        return {
            **self.links.figures("link"),
            "nil_f1": percent(self.nil.f1),
            "ambiguous_names": len(self.ambiguous),
            "ambiguous_errors": self.ambiguous.count(False),
        }


def evaluate_linking(
    trunk: Trunk,
    vectors: MentionVectors,
    linker: Linker,
    index: KbIndex,
    kb: Mapping[str, KbEntry],
    data: Path,
    names: Sequence[str],
    threads: int,
    limit: int | None = None,
) -> dict[str, dict[str, object]]:
    """A name is ambiguous if several entries have it and the gold one is among them."""
    baselines = Baselines(kb, read_linked(data, "trex.train"))

    def decide(text: LinkedText) -> list[list[Decision]]:
        tokens = trunk.tokenize(text.text)
        spans = token_spans(tokens.starts, tokens.ends, [one[:2] for one in text.mentions])
        encoded = vectors.encode(trunk.features(tokens.ids), [[span] for span in spans])
        return [
            linker.decide(index, text.text, text.names, encoded, typed) for typed in (True, False)
        ]

    def score(name: str, pool: ThreadPoolExecutor) -> dict[str, object]:
        texts = read_linked(data, name)[:limit]
        scores: dict[str, LinkScores] = defaultdict(LinkScores)
        typing = Tally()
        results = tqdm(pool.map(decide, texts), f"Scoring {name}", len(texts), unit="doc")
        for decisions, text in zip(results, texts, strict=True):
            rows = zip(text.mentions, text.names, *decisions, strict=True)
            for mention, written, typed, untyped in (row for row in rows if row[0].is_labelled):
                entry, namesakes = (
                    kb.get(mention.kb_id),
                    baselines.named.get(written.casefold(), ()),
                )
                is_ambiguous = len(namesakes) > 1 and mention.kb_id in namesakes
                for method, predicted in {
                    "triaffine": typed.match and typed.match.id,
                    "without_types": untyped.match and untyped.match.id,
                    "exact_name": baselines.by_name(written),
                    "training_prior": baselines.by_prior(written),
                }.items():
                    scores[method].add(predicted, mention.kb_id, bool(entry), is_ambiguous)
                if entry and entry.types:
                    typing.add(_types(typed, linker), {kind.id for kind in entry.types})
        figures = {method: each.figures() for method, each in scores.items()}
        return {**figures, "typing": typing.figures("typing")}

    with ThreadPoolExecutor(threads) as pool:
        return {name: score(name, pool) for name in names}


def _types(decision: Decision, linker: Linker) -> set[str]:
    logits = decision.type_logits
    likely = logits >= logits.max() + np.log(LEAST_TYPE_SHARE)
    return {f"Q{number}" for number in linker.tables.type_numbers[likely]}
