"""Trains the inference head on labelled pairs, and on paths inside labelled documents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import partial
from pathlib import Path as Folder
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from triplemill.models.arrays import Inputs
from triplemill.models.datasets.crossdoc import GivenPair
from triplemill.models.datasets.entailment import with_entailed
from triplemill.models.heads import Manifest
from triplemill.models.inference.bridging import PathReader
from triplemill.models.inference.corpus import Corpus
from triplemill.models.inference.inputs import path_inputs
from triplemill.models.inference.network import InferenceNetwork
from triplemill.models.inference.paths import Path
from triplemill.models.relations.targets import LABELS
from triplemill.models.training.export import save_head
from triplemill.models.training.loop import Schedule, checkpoint_path, fit, tensors
from triplemill.schemas.batches import batches
from triplemill.schemas.chains import CHAINS
from triplemill.schemas.ontology import BY_PROPERTY

SCHEDULE = Schedule(epochs=7, batch=1, rate=3e-3, weight_decay=0.3)
BAGS_PER_STEP = 96
PAIR_REPEATS = 3
INNER_BAGS = 12
"""From each document, of those that follow a chain and of the others."""
HIDDEN = {"bridging": 0.25, "mentions": 0.15, "meanings": 0.15}
"""How often a step goes without each, as a graph with other heads does."""
RETRIEVED = 20


class Bag(NamedTuple):
    inputs: Inputs
    labels: Set[str]


def labelled_bags(corpus: Corpus, pairs: Sequence[GivenPair], complete: Set[str]) -> list[Bag]:
    """`complete` names the documents whose own labels may be learned from."""
    given = [(corpus.paths(one), one.relations, one.witnesses) for one in pairs] * PAIR_REPEATS
    for title in sorted(complete & corpus.things.keys()):
        given += ((paths, labels, frozenset([title])) for paths, labels in _inner(corpus, title))
    reader = PathReader(corpus.index, [path for paths, *_ in given for path in paths], RETRIEVED)
    bridged = ((reader.bridged(paths, hidden), labels) for paths, labels, hidden in given)
    return [Bag(path_inputs(reader, paths), labels) for paths, labels in bridged if paths]


def _inner(corpus: Corpus, title: str) -> Iterator[tuple[list[Path], frozenset[str]]]:
    """Two claims that meet, read as if they stood in two documents."""
    things, draw = corpus.things[title], Random(title)
    index = {one.id: at for at, one in enumerate(things)}
    true = with_entailed(corpus.documents[title].labelled.facts or ())
    bridges: dict[tuple[int, int], set[int]] = defaultdict(set)
    chained = set()
    for at, bridge in enumerate(things):
        for head, first, is_outward in bridge.claims:
            for tail, second, is_onward in bridge.claims:
                if len({head, tail, bridge.id}) == 3:
                    bridges[index[head], index[tail]].add(at)
                    if (
                        is_onward > is_outward
                        and (BY_PROPERTY[first].name, BY_PROPERTY[second].name) in CHAINS
                    ):
                        chained.add((index[head], index[tail]))
    for own in (sorted(chained), sorted(bridges.keys() - chained)):
        for ends in draw.sample(own, min(len(own), INNER_BAGS)):
            paths = [
                Path(corpus.leg(title, ends[0], at), corpus.leg(title, ends[1], at))
                for at in sorted(bridges[ends])
            ]
            yield paths, frozenset(one.property for one in true if one[::2] == ends)


def train_inference(
    bags: Sequence[Bag], manifest: Manifest, folder: Folder, epochs: int | None
) -> None:
    torch.manual_seed(0)
    network, schedule = InferenceNetwork(), replace(SCHEDULE, epochs=epochs or SCHEDULE.epochs)
    run = (manifest, network, schedule, [sorted(bag.labels) for bag in bags])
    checkpoint = checkpoint_path(folder.parent, folder.name, *run)
    fit(network, partial(_steps, bags), partial(_loss, network), schedule, checkpoint, 1)
    labelled = manifest.model_copy(update={"labels": tuple(LABELS)})
    save_head(network, _joined(bags[:2]), ["relations"], labelled, folder)


def _steps(bags: Sequence[Bag], order: Random) -> list[tuple[list[Bag], int]]:
    drawn = batches(order.sample(bags, len(bags)), BAGS_PER_STEP)
    return [(some, order.getrandbits(32)) for some in drawn]


def _joined(bags: Sequence[Bag]) -> Inputs:
    inputs = {name: np.concatenate([bag.inputs[name] for bag in bags]) for name in bags[0].inputs}
    sizes = [len(bag.inputs["cues"]) for bag in bags]
    return {**inputs, "bags": np.repeat(np.eye(len(bags), dtype=np.float32), sizes, axis=1)}


def _loss(network: InferenceNetwork, step: tuple[list[Bag], int]) -> Tensor:
    bags, draw = step[0], np.random.default_rng(step[1])
    inputs = _joined(bags)
    for name, share in HIDDEN.items():
        inputs[name][(draw.random(len(bags)) < share) @ inputs["bags"] > 0] = 0
    votes = network(**tensors(inputs))["votes"]
    wanted = torch.tensor([[label in bag.labels for label in LABELS] for bag in bags]).float()
    return binary_cross_entropy_with_logits(votes, wanted.expand_as(votes), reduction="sum") / len(
        bags
    )
