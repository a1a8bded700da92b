"""Trains the Korean heads on KLUE, starting from the English ones."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import TypeVar

import torch
from torch import Tensor
from tqdm import tqdm

from triplemill.models.datasets.klue import hold_out, read_names, read_pairs, without_topic
from triplemill.models.datasets.labelled import bucket
from triplemill.models.datasets.pairs import LabelledPair
from triplemill.models.head_sets import KOREAN_MENTIONS, KOREAN_RELATIONS
from triplemill.models.heads import Head, Manifest
from triplemill.models.korean import mention_training, mentions, pair_inputs
from triplemill.models.korean.gold import gold_pair
from triplemill.models.korean.pair_network import PairJury, PairNetwork
from triplemill.models.korean.pair_training import PairExample, draw_groups, group_loss
from triplemill.models.korean.reading import parse, read_parsed
from triplemill.models.mentions.inputs import KOREAN_SHAPES, mention_inputs
from triplemill.models.mentions.network import MentionNetwork
from triplemill.models.training.export import save_head, start_from
from triplemill.models.training.loop import Schedule, checkpoint_path, fit
from triplemill.models.trunk.cache import CachingTrunk

Item = TypeVar("Item")
Result = TypeVar("Result")
TRUSTING = "korean-relations-trusting"
SCHEDULES = {
    KOREAN_MENTIONS: Schedule(epochs=6, batch=12, rate=3e-3),
    KOREAN_RELATIONS: Schedule(epochs=5, batch=8, rate=2.5e-3, weight_decay=0.2),
    TRUSTING: Schedule(epochs=3, batch=8, rate=2.5e-3, weight_decay=0.2),
}


class KoreanTrainer:
    def __init__(
        self,
        data: Path,
        output: Path,
        english: Path,
        cache: Path,
        threads: int,
        epochs: int | None = None,
        limit: int | None = None,
    ) -> None:
        """`english` holds the heads to start from, and so names the trunk."""
        self._names = hold_out(read_names(data, "train"))[0][:limit]
        self._pairs = hold_out(read_pairs(data, "train"))[0][:limit]
        halved = (pair for pair in self._pairs if not bucket(pair.text[::-1], 2))
        self._shortened = [short for pair in halved if (short := without_topic(pair))]
        self._output, self._english, self._threads, self._epochs = output, english, threads, epochs
        self._trunk = CachingTrunk(Head(english / "relations").manifest.trunk.spec, cache)
        texts = [row.text for rows in (self._names, self._pairs, self._shortened) for row in rows]
        parses = self._each("Finding morphemes", partial(parse, self._trunk), texts)
        self._parses = dict(zip(texts, parses, strict=True))
        self._sample = read_parsed(self._trunk, self._parses[self._pairs[0].text])

    def run(self, names: Collection[str]) -> None:
        steps = {KOREAN_MENTIONS: self._train_mentions, KOREAN_RELATIONS: self._train_relations}
        for name, step in steps.items():
            if name in names:
                torch.manual_seed(0)
                step()

    def _train_mentions(self) -> None:
        examples = [mention_training.from_names(one, self._parses[one.text]) for one in self._names]
        examples += mention_training.from_pairs(self._pairs, self._parses)
        network = MentionNetwork(self._trunk.width, len(mentions.LABELS), KOREAN_SHAPES)
        start_from(network, self._english / "mentions")
        loss = partial(mention_training.pack_loss, network, self._trunk)
        self._fit(KOREAN_MENTIONS, network, partial(mention_training.draw_packs, examples), loss)
        sample = mention_inputs(self._sample, 0, len(self._sample.ids))
        manifest = Manifest(trunk=self._trunk.built, labels=tuple(mentions.LABELS))
        save_head(network, sample, ["spans"], manifest, self._output / KOREAN_MENTIONS)

    def _train_relations(self) -> None:
        mention_head = Head(self._output / KOREAN_MENTIONS)

        def with_mentions(row: LabelledPair) -> PairExample:
            reading = read_parsed(self._trunk, self._parses[row.text])
            found = mentions.find_korean_mentions(mention_head, reading)
            return PairExample(self._parses[row.text], gold_pair(reading, row), row.label, found)

        examples = self._each("Finding entities", with_mentions, self._pairs + self._shortened)
        jury = PairJury(self._trunk.width)
        for name, network in ((KOREAN_RELATIONS, jury.wary), (TRUSTING, jury.trusting)):
            start_from(network, self._english / "relations", without_prefix="context.")
            loss = partial(group_loss, network, self._trunk, network is jury.wary)
            self._fit(name, network, partial(draw_groups, examples), loss)
        question = pair_inputs.Question(self._sample, 0, len(self._sample.ids), [examples[0].pair])
        sample = pair_inputs.pair_inputs([question])
        manifest = Manifest(trunk=self._trunk.built, labels=tuple(pair_inputs.LABELS))
        save_head(jury, sample, ["labels"], manifest, self._output / KOREAN_RELATIONS)

    def _fit(
        self,
        name: str,
        network: MentionNetwork | PairNetwork,
        draw: Callable[[Random], Sequence[Item]],
        loss: Callable[[Item], Tensor],
    ) -> None:
        schedule = replace(SCHEDULES[name], epochs=self._epochs or SCHEDULES[name].epochs)
        some = (self._parses[row.text] for row in self._pairs[:400])
        network.projection.measure(read_parsed(self._trunk, each).features for each in some)
        run = (self._trunk.built.fingerprint, network, schedule, self._names, self._pairs)
        fit(network, draw, loss, schedule, checkpoint_path(self._output, name, *run), self._threads)

    def _each(
        self, title: str, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        with ThreadPoolExecutor(self._threads) as pool:
            return list(tqdm(pool.map(work, items), title, len(items), unit="sentence"))
