"""Trains the spatial head on SpaceEval, the model-labelled texts, and any of the user's."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from triplemill.models.analyser import Analyser
from triplemill.models.datasets.isospace import (
    SPACEEVAL,
    SpatialText,
    read_model_labelled,
    read_xml_folder,
)
from triplemill.models.head_sets import SPATIAL_ELEMENTS, SPATIAL_LINKS
from triplemill.models.heads import Manifest
from triplemill.models.korean.reading import KoreanReading
from triplemill.models.spatial.gold import read_labelled
from triplemill.models.spatial.inputs import link_inputs, token_looks
from triplemill.models.spatial.network import WIDTH, SpatialNetwork
from triplemill.models.spatial.targets import Example, Pack, Stretch, draw_packs, pack_loss
from triplemill.models.training.export import save_head
from triplemill.models.training.loop import Schedule, checkpoint_path, fit
from triplemill.schemas.errors import InputError

SCHEDULE = Schedule(epochs=12, batch=8, rate=5e-3, weight_decay=0.3)
MODEL_LABELLED = ("english", "korean", "korean-wikipedia")
REPEATS = 2
"""Of what people labelled, in an epoch."""


def training_texts(data: Path, own: Path | None, limit: int | None) -> list[SpatialText]:
    sets = [read_xml_folder(own)] if own else []
    sets += [read_xml_folder(data / SPACEEVAL / "train")]
    sets += [read_model_labelled(name, data) for name in MODEL_LABELLED]
    return [text for texts in sets for text in texts[:limit]]


class SpatialTrainer:
    def __init__(
        self, texts: Sequence[SpatialText], analyser: Callable[[str], Analyser], threads: int
    ) -> None:
        def prepare(labelled: SpatialText) -> Example:
            reading, mentions, elements = read_labelled(analyser, labelled)
            return Example(labelled, reading, token_looks(reading, mentions), elements)

        self._trunk, self._threads = analyser("en").trunk, threads
        with ThreadPoolExecutor(threads) as pool:
            self._examples = list(tqdm(pool.map(prepare, texts), "Reading", len(texts)))

    def run(self, output: Path, epochs: int | None = None, is_joint: bool = True) -> None:
        """Unless `is_joint`, it learns the elements alone."""
        linked = next((one for one in self._examples if one.labelled.scene.links), None)
        if linked is None:
            raise InputError("The labels hold no link. Give more of them.")
        torch.manual_seed(0)
        network = SpatialNetwork(self._trunk.width)
        english = [
            one.reading for one in self._examples if not isinstance(one.reading, KoreanReading)
        ]
        network.elements.projection.measure(one.features[:200] for one in english[:200])
        network.elements.to_english.copy_(self._mean(korean=False) - self._mean(korean=True))
        examples = [
            one
            for one in self._examples
            for _ in range(1 if one.labelled.is_model_labelled else REPEATS)
        ]
        schedule = replace(SCHEDULE, epochs=epochs or SCHEDULE.epochs)
        texts = [one.labelled for one in examples]
        run = (self._trunk.built.fingerprint, network, schedule, is_joint, texts)
        draw, loss = partial(draw_packs, examples), partial(pack_loss, network, is_joint)
        fit(network, draw, loss, schedule, checkpoint_path(output, "spatial", *run), self._threads)
        pack = Pack([Stretch(linked, 0, len(linked.reading.ids))])
        states = np.zeros((len(pack.sentence_of), WIDTH), np.float32)
        sample = {"states": states, **link_inputs(pack.elements, pack.sentence_of)}
        manifest = Manifest(trunk=self._trunk.built)
        outputs = ["roles", "bare", "anchored"]
        save_head(network.links, sample, outputs, manifest, output / SPATIAL_LINKS)
        outputs = ["tags", "states"]
        save_head(network.elements, pack.inputs, outputs, manifest, output / SPATIAL_ELEMENTS)

    def _mean(self, korean: bool) -> torch.Tensor:
        readings = [one.reading for one in self._examples]
        own = [one for one in readings if isinstance(one, KoreanReading) == korean] or readings
        sums = sum(one.features.sum(0, np.float32) for one in own)
        return torch.as_tensor(sums / sum(len(one.ids) for one in own))
