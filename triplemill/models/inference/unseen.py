"""A relation head that has seen no document of any path, so that its facts there can be wrong."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from triplemill.models.datasets.crossdoc import GivenPair, path_titles
from triplemill.models.datasets.docred import read_training_split
from triplemill.models.gold import gold_clusters, read_for_training
from triplemill.models.head_sets import PASSAGES
from triplemill.models.heads import Manifest
from triplemill.models.inference.corpus import Corpus
from triplemill.models.linking.vectors import MentionVectors
from triplemill.models.passages.encoder import PassageEncoder
from triplemill.models.relations.inputs import Passage, relation_inputs
from triplemill.models.relations.network import RelationNetwork
from triplemill.models.relations.targets import LABELS
from triplemill.models.relations.train import RelationExample, draw_epoch, relation_loss
from triplemill.models.training.export import save_head
from triplemill.models.training.loop import Schedule, checkpoint_path, fit
from triplemill.models.trunk.encoder import Trunk
from triplemill.schemas.settings import Settings

SCHEDULE = Schedule(epochs=6, batch=6, rate=2.5e-3, weight_decay=0.2)
PARTLY_LABELLED = 300


def train_unseen_head(
    data: Path, trunk: Trunk, cache: Path, threads: int, epochs: int | None, limit: int | None
) -> Path:
    """Its folder, which is in the cache, since scoring needs it too."""
    seen, split = path_titles(data), read_training_split(data)
    unseen = [one for one in split.train + split.tuning if one.title not in seen]
    partly = [one for one in unseen if one.facts is None and one.first_pass]
    documents = ([one for one in unseen if one.facts] + partly[:PARTLY_LABELLED])[:limit]
    schedule = replace(SCHEDULE, epochs=epochs or SCHEDULE.epochs)
    run = (trunk.built.fingerprint, schedule, [one.title for one in documents])
    checkpoint = checkpoint_path(cache, "unseen-relations", *run)
    if (folder := checkpoint.with_suffix("")).exists():
        return folder
    torch.manual_seed(0)
    network = RelationNetwork(trunk.width, len(LABELS))
    network.projection.measure(read_for_training(trunk, one).features for one in documents[:100])
    draw = partial(draw_epoch, [RelationExample(one, ()) for one in documents])
    fit(network, draw, partial(relation_loss, network, trunk), schedule, checkpoint, threads)
    reading = read_for_training(trunk, documents[0])
    clusters = gold_clusters(reading, documents[0])
    sample = relation_inputs(reading, clusters, Passage.whole(reading, clusters))
    manifest = Manifest(trunk=trunk.built, labels=tuple(LABELS))
    save_head(network, sample, ["relations", "evidence"], manifest, folder)
    return folder


def open_corpus(
    data: Path,
    pairs: Sequence[GivenPair],
    trunk: Trunk,
    heads: Path,
    vectors: MentionVectors,
    settings: Settings,
    epochs: int | None,
    limit: int | None,
) -> Corpus:
    unseen = train_unseen_head(data, trunk, settings.cache, settings.threads, epochs, limit)
    encoder = PassageEncoder(heads / PASSAGES)
    return Corpus(data, pairs, trunk, unseen, vectors, encoder, settings.threads, bool(limit))
