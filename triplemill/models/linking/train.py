"""Trains the linking head."""

import hashlib
import random
import shutil
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from triplemill.models.arrays import Inputs
from triplemill.models.datasets.labelled import bucket
from triplemill.models.datasets.linking import LinkedText, read_kb_triples, read_linked
from triplemill.models.head_sets import LINKING, TYPING
from triplemill.models.heads import Manifest
from triplemill.models.linking.altered import AlteredIndex
from triplemill.models.linking.entries import EntryEncoder
from triplemill.models.linking.examples import Example, make_examples, packed
from triplemill.models.linking.fit_tables import count_links, fit_tables
from triplemill.models.linking.index import REVISION, build_index
from triplemill.models.linking.inputs import mention_inputs, scoring_inputs
from triplemill.models.linking.network import LinkingNetwork
from triplemill.models.linking.tables import Tables
from triplemill.models.linking.vectors import MENTION_WIDTH
from triplemill.models.training.export import save_head
from triplemill.models.training.loop import Schedule, fit, tensors
from triplemill.models.trunk.encoder import Trunk
from triplemill.schemas.kb import KbEntry

# How often an epoch reads each set. The prior counts every text of every set once.
READINGS = {
    "trex.train": 1,
    "fewrel.train": 0.5,
    "knowledgenet.train": 3,
    "gum.train": 4,
    "oke2016.train": 4,
}
SCHEDULE = Schedule(epochs=3, batch=6, rate=2e-3, weight_decay=0.05)
TRANSE_EPOCHS = 8
FOLDS = 8
TOKENS_PER_PACK = 500
WITHOUT_TYPES_SHARE = 0.1
TYPING_WEIGHT = 0.3


def train_linking(
    data: Path,
    entries: Iterable[KbEntry],
    trunk: Trunk,
    output: Path,
    threads: int,
    epochs: int | None = None,
    limit: int | None = None,
    left_out: Collection[str] = (),
) -> None:
    """`limit` is the most texts to take from each set, and `left_out` names whole sets."""
    kb = {entry.id: entry for entry in entries}
    sets = {name: read_linked(data, name)[:limit] for name in READINGS if name not in left_out}
    transe_epochs = epochs or TRANSE_EPOCHS
    scratch = _checkpoints(output, trunk.built.fingerprint, REVISION, transe_epochs, *kb.values())
    if not (scratch / "index").exists():
        scratch.mkdir(parents=True, exist_ok=True)
        fit_tables(trunk, kb, read_kb_triples(data), transe_epochs).save(scratch)
        encoder = EntryEncoder(trunk, Tables.load(scratch))
        build_index(tqdm(kb.values(), "Indexing the KB"), encoder, scratch / "index")
    texts = [text for own in sets.values() for text in own]
    read = [
        text
        for name, own in sets.items()
        for text in own[:: round(max(1 / READINGS[name], 1))] * round(max(READINGS[name], 1))
    ]
    with ThreadPoolExecutor(threads) as pool:
        cached = pool.map(lambda text: len(trunk.features(trunk.tokenize(text.text).ids)), read)
        sum(tqdm(cached, "Caching trunk outputs", len(read), unit="doc"))
    tables = Tables.load(scratch)
    index = AlteredIndex(scratch / "index", EntryEncoder(trunk, tables))
    examples = _examples(read, texts, trunk, index, tables, kb)

    torch.manual_seed(0)
    network = LinkingNetwork(trunk.width, tables.type_vectors)
    sample = examples[:: max(len(examples) // 500, 1)]
    network.encoder.projection.measure(trunk.features(one.ids)[one.stretch] for one in sample)
    schedule = replace(SCHEDULE, epochs=epochs or SCHEDULE.epochs)
    run = _checkpoints(output, scratch.name, network, schedule, *read)
    draw_epoch = partial(packed, examples, TOKENS_PER_PACK)
    fit(network, draw_epoch, partial(_loss, network, trunk), schedule, run / "linking.pt", threads)

    manifest, pack = Manifest(trunk=trunk.built), examples[:4]
    save_head(
        network.encoder, _encoder_inputs(trunk, pack), ["mentions"], manifest, output / TYPING
    )
    inputs = scoring_inputs([target.described for one in pack for target in one.targets])
    inputs["mentions"] = np.zeros((len(inputs["queries"]), MENTION_WIDTH), np.float32)
    draft = (output / LINKING).with_suffix(".partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    replace(tables, prior=count_links(kb, texts)).save(draft)
    save_head(network.scorer, inputs, ["links", "types"], manifest, output / LINKING)


def _checkpoints(output: Path, *ingredients: object) -> Path:
    """A run resumes only from work on the same ingredients."""
    digest = hashlib.sha256()
    for each in ingredients:
        digest.update(repr(each).encode())
    return output / "checkpoints" / digest.hexdigest()[:12]


def _examples(
    read: Sequence[LinkedText],
    counted: Sequence[LinkedText],
    trunk: Trunk,
    index: AlteredIndex,
    tables: Tables,
    kb: dict[str, KbEntry],
) -> list[Example]:
    """A text sees the prior of the other folds, or the prior would always seem right."""
    draw, examples = random.Random(0), []
    for fold in tqdm(range(FOLDS), "Finding candidates", unit="fold"):
        others = (text for text in counted if bucket(text.id, FOLDS) != fold)
        own = replace(tables, prior=count_links(kb, others))
        for text in read:
            if bucket(text.id, FOLDS) == fold:
                examples += make_examples(text, trunk, index, own, kb, draw)
    return examples


def _encoder_inputs(trunk: Trunk, pack: Sequence[Example]) -> Inputs:
    parts = [trunk.features(one.ids)[one.stretch] for one in pack]
    offsets = np.cumsum([0, *map(len, parts)]).tolist()
    spans = [
        (offset + first, offset + stop)
        for one, offset in zip(pack, offsets, strict=False)
        for first, stop in one.spans
    ]
    return mention_inputs(np.concatenate(parts), spans)


def _loss(network: LinkingNetwork, trunk: Trunk, pack: Sequence[Example]) -> Tensor:
    targets = [target for one in pack for target in one.targets]
    inputs = scoring_inputs([target.described for target in targets])
    # So that the same network can score without types, which measures what they add.
    inputs["with_types"] *= random.random() >= WITHOUT_TYPES_SHARE
    mentions = network.encoder(**tensors(_encoder_inputs(trunk, pack)))
    outputs = network.scorer(**mentions, **tensors(inputs))
    links = torch.tensor([target.link for target in targets])
    wanted = torch.zeros_like(outputs["types"])
    for row, target in zip(wanted, targets, strict=True):
        types = [-1] if target.types is None else target.types
        row[types] = 1 / max(len(types), 1)
    typing = nn.functional.cross_entropy(outputs["types"], wanted)
    return nn.functional.cross_entropy(outputs["links"], links) + TYPING_WEIGHT * typing
