"""Fits heads to a user's labels, starting from the built-in ones."""

import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from tqdm import tqdm

from triplemill.models.annotations import ENTITY_TYPES
from triplemill.models.english import English
from triplemill.models.head_sets import own_heads
from triplemill.models.heads import Manifest
from triplemill.models.korean.analyser import Korean
from triplemill.models.mentions.inputs import KOREAN_SHAPES, SHAPES, mention_inputs
from triplemill.models.mentions.network import MentionNetwork
from triplemill.models.mentions.predict import STRIDE
from triplemill.models.mentions.train import span_loss
from triplemill.models.own.examples import Example, prepare
from triplemill.models.relations.inputs import Passage, relation_inputs
from triplemill.models.relations.network import RelationNetwork
from triplemill.models.relations.train import EVIDENCE_WEIGHT
from triplemill.models.training.export import save_head, start_from
from triplemill.models.training.loop import Schedule, checkpoint_path, fit, tensors
from triplemill.schemas.errors import InputError
from triplemill.schemas.labels import LabelledText
from triplemill.schemas.ontology import RELATIONS, EntityType

Item = TypeVar("Item")
BATCH = 16
MOST_EPOCHS = 30
# Each head trains on about this many tokens, however many the file has, but on all at least once.
TOKEN_BUDGET = 400_000
TOKENS_PER_CALL = 80
"""What a call costs besides its text."""
LEAST_STEPS = 60
RATE = 2e-3


class OwnTrainer:
    def __init__(
        self,
        texts: Sequence[LabelledText],
        analyser: English | Korean,
        output: Path,
        threads: int,
        epochs: int | None = None,
    ) -> None:
        self._texts, self._analyser, self._output = texts, analyser, output
        self._threads, self._epochs = threads, epochs
        self._is_korean = isinstance(analyser, Korean)
        with ThreadPoolExecutor(threads) as pool:
            prepared = pool.map(partial(prepare, analyser), texts)
            self._examples = list(tqdm(prepared, "Reading", len(texts), unit="doc"))

    def run(self) -> None:
        mentions, relations = own_heads("ko" if self._is_korean else "en")
        torch.manual_seed(0)
        self._train_mentions(mentions)
        if any(example.facts for example in self._examples):
            self._train_relations(relations)
        else:  # One from an earlier run would not know the new types.
            shutil.rmtree(self._output / relations, ignore_errors=True)

    def _train_mentions(self, name: str) -> None:
        own = {mention.subtype for example in self._examples for mention in example.mentions}
        labels = [*ENTITY_TYPES, *sorted(own - {""})]
        trunk = self._analyser.trunk
        network = MentionNetwork(
            trunk.width, len(labels), KOREAN_SHAPES if self._is_korean else SHAPES
        )
        start_from(network, self._analyser.mentions.folder)
        with torch.no_grad():  # A new type begins as a rare kind of Thing.
            thing = ENTITY_TYPES.index(EntityType.THING)
            network.output.weight[len(ENTITY_TYPES) :] = network.output.weight[thing]
            network.output.bias[len(ENTITY_TYPES) :] = network.output.bias[thing] - 1

        def loss(window: tuple[Example, int, int]) -> Tensor:
            example, first, stop = window
            gold = [
                each._replace(first=each.first - first, stop=each.stop - first)
                for each in example.mentions
                if first <= each.first and each.stop <= stop
            ]
            inputs = mention_inputs(example.reading, first, stop)
            return span_loss(network(**tensors(inputs)), gold, labels)

        windows = [
            (example, first, min(first + STRIDE, len(example.reading.ids)))
            for example in self._examples
            for first in range(0, len(example.reading.ids), STRIDE)
        ]
        self._fit(name, network, windows, loss)
        sample = mention_inputs(windows[0][0].reading, *windows[0][1:])
        manifest = Manifest(trunk=trunk.built, labels=tuple(labels))
        save_head(network, sample, ["spans"], manifest, self._output / name)

    def _train_relations(self, name: str) -> None:
        signatures: dict[str, tuple[set[str], set[str]]] = {}
        for example in self._examples:
            for subject, relation, obj in example.facts:
                domain, objects = signatures.setdefault(relation, (set(), set()))
                domain.add(example.clusters[subject].label)
                objects.add(example.clusters[obj].label)
        labels = sorted(signatures)
        passages = [(one, passage) for one in self._examples for passage in one.passages()]
        if not any(one.targets(passage, labels)[0].any() for one, passage in passages):
            raise InputError("No fact has both its ends in one passage. Label nearer ones too.")
        network = self._relation_network(labels)

        def loss(item: tuple[Example, Passage]) -> Tensor:
            example, passage = item
            outputs = network(
                **tensors(relation_inputs(example.reading, example.clusters, passage))
            )
            holds, evidence = map(torch.from_numpy, example.targets(passage, labels))
            cited = evidence.any(-1)
            facts = cross_entropy(outputs["relations"], holds.float(), reduction="sum")
            support = cross_entropy(
                outputs["evidence"][cited], evidence[cited].float(), reduction="sum"
            )
            return facts + EVIDENCE_WEIGHT * support

        self._fit(name, network, passages, loss)
        example, passage = passages[0]
        manifest = Manifest(
            trunk=self._analyser.trunk.built,
            labels=tuple(labels),
            signatures=tuple(
                (sorted(one), sorted(two)) for one, two in map(signatures.__getitem__, labels)
            ),
        )
        sample = relation_inputs(example.reading, example.clusters, passage)
        save_head(network, sample, ["relations", "evidence"], manifest, self._output / name)

    def _relation_network(self, labels: Sequence[str]) -> RelationNetwork:
        """A built-in relation keeps what the English head knows of it."""
        head, width = self._analyser.relations, self._analyser.trunk.width
        known, network = (
            RelationNetwork(width, len(head.manifest.labels)),
            RelationNetwork(width, len(labels)),
        )
        vectors = network.co_attention.labels.weight
        fresh = vectors.detach() / 2
        for each in (known, network):
            start_from(each, head.folder)
        with torch.no_grad():
            vectors[:], network.bias[:] = fresh, -4.0
            for row, name in enumerate(labels):
                if name in RELATIONS and RELATIONS[name].property in head.manifest.labels:
                    old = head.manifest.labels.index(RELATIONS[name].property)
                    vectors[row] = known.co_attention.labels.weight[old]
                    network.bias[row] = known.bias[old]
        if self._is_korean:
            network.projection.measure(one.reading.features for one in self._examples[:200])
        return network

    def _fit(
        self, name: str, network: nn.Module, items: Sequence[Item], loss: Callable[[Item], Tensor]
    ) -> None:
        tokens = sum(len(example.reading.ids) for example in self._examples)
        affordable = TOKEN_BUDGET // (tokens + TOKENS_PER_CALL * len(items))
        epochs = self._epochs or min(max(affordable, 1), MOST_EPOCHS)
        batch = min(max(epochs * len(items) // LEAST_STEPS, 1), BATCH)
        schedule = Schedule(epochs, batch, RATE)
        run = (
            self._analyser.mentions.digest(),
            self._analyser.relations.digest(),
            schedule,
            self._texts,
        )
        checkpoint = checkpoint_path(self._output, name, *run)
        fit(network, lambda _: items, loss, schedule, checkpoint, self._threads)
