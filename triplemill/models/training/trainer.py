"""Trains the heads in order, each on what those before it find."""

import random
import shutil
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from triplemill.models.coreference.inputs import candidate_pairs, coreference_inputs, group_by_name
from triplemill.models.coreference.network import CoreferenceNetwork
from triplemill.models.coreference.predict import find_clusters
from triplemill.models.coreference.train import coreference_loss
from triplemill.models.datasets.docred import read_training_split
from triplemill.models.datasets.knowledgenet import read_knowledgenet
from triplemill.models.datasets.labelled import LabelledDocument
from triplemill.models.datasets.relative_dates import with_relative_dates
from triplemill.models.english import English
from triplemill.models.gold import gold_clusters, read_for_training
from triplemill.models.head_sets import INFORMED_RELATIONS
from triplemill.models.heads import Head, Manifest
from triplemill.models.mentions.inputs import mention_inputs
from triplemill.models.mentions.network import MentionNetwork
from triplemill.models.mentions.predict import find_mentions
from triplemill.models.mentions.train import mention_loss
from triplemill.models.places.gazetteer import shared_gazetteer
from triplemill.models.relations.inputs import Passage, relation_inputs
from triplemill.models.relations.network import RelationNetwork
from triplemill.models.relations.targets import LABELS
from triplemill.models.relations.train import RelationExample, draw_epoch, relation_loss
from triplemill.models.training.calibrate import calibrate
from triplemill.models.training.export import save_head, write_manifest
from triplemill.models.training.layers import TrunkProjection
from triplemill.models.training.loop import Schedule, checkpoint_path, fit
from triplemill.models.trunk.cache import CachingTrunk
from triplemill.models.trunk.spec import TrunkSpec

Item = TypeVar("Item")
SCHEDULES = {
    "mentions": Schedule(epochs=6, batch=16, rate=3e-3),
    "relative-dates": Schedule(epochs=1, batch=16, rate=1e-3),
    "coreference": Schedule(epochs=3, batch=32, rate=3e-3),
    "relations": Schedule(epochs=10, batch=12, rate=2e-3, weight_decay=0.2),
    INFORMED_RELATIONS: Schedule(epochs=12, batch=14, rate=2e-3, weight_decay=0.2),
}


class Trainer:
    def __init__(
        self,
        data: Path,
        output: Path,
        trunk: TrunkSpec,
        cache: Path,
        threads: int,
        epochs: int | None = None,
        limit: int | None = None,
    ) -> None:
        """`epochs` and `limit`, the most documents to take from each set, are for trials."""
        split = read_training_split(data)
        self._documents, self._tuning = split.train[:limit], split.tuning[:limit]
        self._sentences = read_knowledgenet(data)[:limit]
        self._output, self._cache, self._threads, self._epochs = output, cache, threads, epochs
        self._trunk = CachingTrunk(trunk, cache)
        self._manifest = Manifest(trunk=self._trunk.built)
        self._sample = read_for_training(self._trunk, self._documents[0])
        self._sample_clusters = gold_clusters(self._sample, self._documents[0])

    def run(self, names: Collection[str], current_heads: Path) -> None:
        """Trains the named heads, and copies any other that the output lacks."""
        steps = {
            "mentions": self._train_mentions,
            "coreference": self._train_coreference,
            "relations": self._train_relations,
        }
        for name in steps.keys() - names:
            kept = self._output if (self._output / name).exists() else current_heads
            Head(kept / name).require_trunk(self._trunk.built)
            for each in [name, INFORMED_RELATIONS] if name == "relations" else [name]:
                if kept != self._output and (kept / each).is_dir():
                    shutil.copytree(kept / each, self._output / each)
        self._each("Caching trunk outputs", self._warm, self._documents)
        for name, step in steps.items():
            if name in names:
                torch.manual_seed(0)
                step()
        english = English(self._output, self._cache, CachingTrunk)
        calibration = calibrate(english, self._tuning)
        last = english.voters[-1]
        write_manifest(last.manifest.model_copy(update={"calibration": calibration}), last.folder)

    def _train_mentions(self) -> None:
        network = MentionNetwork(self._trunk.width)
        loss = partial(mention_loss, network, self._trunk)
        self._fit("mentions", network, network.projection, lambda _: self._documents, loss)
        rewritten = list(map(with_relative_dates, self._documents[::6]))
        mixed = 2 * rewritten + self._documents[1::6]
        self._fit("relative-dates", network, network.projection, lambda _: mixed, loss)
        sample = mention_inputs(self._sample, 0, len(self._sample.ids))
        save_head(network, sample, ["spans"], self._manifest, self._output / "mentions")

    def _train_coreference(self) -> None:
        network = CoreferenceNetwork(self._trunk.width)
        loss = partial(coreference_loss, network, self._trunk)
        self._fit("coreference", network, network.projection, lambda _: self._documents, loss)
        mentions = [each for cluster in self._sample_clusters for each in cluster.mentions]
        groups = group_by_name(self._sample, mentions)
        sample = coreference_inputs(self._sample, groups, candidate_pairs(self._sample, groups))
        save_head(network, sample, ["same"], self._manifest, self._output / "coreference")

    def _train_relations(self) -> None:
        mentions, coreference = Head(self._output / "mentions"), Head(self._output / "coreference")

        def with_predictions(document: LabelledDocument) -> RelationExample:
            reading = read_for_training(self._trunk, document)
            found = find_mentions(mentions, reading)
            return RelationExample(document, find_clusters(coreference, reading, found))

        labelled = [one for one in self._documents if one.facts or one.first_pass]
        examples = self._each("Finding entities", with_predictions, labelled + self._sentences)
        clusters, gazetteer = self._sample_clusters, shared_gazetteer(self._cache)
        whole = Passage.whole(self._sample, clusters)
        manifest = Manifest(trunk=self._trunk.built, labels=tuple(LABELS))
        # In opposite orders, so that their epochs draw different documents.
        for name, own, known in (
            ("relations", examples, None),
            (INFORMED_RELATIONS, examples[::-1], gazetteer),
        ):
            network = RelationNetwork(self._trunk.width, len(LABELS), is_informed=bool(known))
            loss = partial(relation_loss, network, self._trunk, gazetteer=known)
            self._fit(name, network, network.projection, partial(draw_epoch, own), loss)
            sample = relation_inputs(self._sample, clusters, whole, known)
            save_head(network, sample, ["relations", "evidence"], manifest, self._output / name)

    def _fit(
        self,
        name: str,
        network: nn.Module,
        projection: TrunkProjection,
        draw: Callable[[random.Random], Sequence[Item]],
        loss: Callable[[Item], Tensor],
    ) -> None:
        schedule = replace(SCHEDULES[name], epochs=self._epochs or SCHEDULES[name].epochs)
        projection.measure(
            read_for_training(self._trunk, one).features for one in self._documents[:100]
        )
        texts = [(one.text, len(one.facts or ())) for one in self._documents + self._sentences]
        run = (self._trunk.built.fingerprint, network, schedule, texts)
        fit(network, draw, loss, schedule, checkpoint_path(self._output, name, *run), self._threads)

    def _warm(self, document: LabelledDocument) -> None:
        read_for_training(self._trunk, document)

    def _each(
        self,
        title: str,
        work: Callable[[LabelledDocument], Item],
        documents: Sequence[LabelledDocument],
    ) -> list[Item]:
        with ThreadPoolExecutor(self._threads) as pool:
            return list(tqdm(pool.map(work, documents), title, len(documents), unit="doc"))
