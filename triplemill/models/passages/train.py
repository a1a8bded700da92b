"""Distils a multilingual sentence-embedding model into the passage head."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize
from tqdm import tqdm

from triplemill.models.arrays import Floats, Inputs
from triplemill.models.datasets import klue
from triplemill.models.datasets.docred import read_documents
from triplemill.models.head_sets import PASSAGES
from triplemill.models.heads import Manifest
from triplemill.models.korean.reading import read_korean
from triplemill.models.passages.encoder import passage_bounds
from triplemill.models.passages.network import PassageNetwork
from triplemill.models.reading import Reading, read
from triplemill.models.training.export import save_head
from triplemill.models.training.loop import Schedule, checkpoint_path, fit, tensors
from triplemill.models.trunk.cache import CachingTrunk
from triplemill.models.trunk.encoder import Trunk
from triplemill.models.trunk.spec import TrunkSpec
from triplemill.schemas.batches import batches
from triplemill.schemas.passages import MEANING_WIDTH

TEACHER = TrunkSpec(
    source="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", taps=(12,)
)
SCHEDULE = Schedule(epochs=4, batch=4, rate=3e-3, weight_decay=0.05)
KOREAN_SENTENCES = 9_000
PACK_TOKENS = 1_200
TEMPERATURE = 0.1


class Lesson(NamedTuple):
    features: Floats
    spans: Sequence[tuple[int, int]]
    wanted: Floats


def train_passages(
    data: Path,
    trunk: Trunk,
    cache: Path,
    output: Path,
    threads: int,
    epochs: int | None,
    limit: int | None,
) -> None:
    teacher = CachingTrunk(TEACHER, cache)
    english = [one.text for one in read_documents(data, "docred_train_annotated")][:limit]
    korean = list(dict.fromkeys(one.text for one in klue.read_pairs(data, "train")))
    texts = [(read, text) for text in english]
    texts += [(read_korean, text) for text in korean[:KOREAN_SENTENCES][:limit]]

    def lesson(reader: Callable[[Trunk, str], Reading], text: str) -> Lesson:
        reading = reader(trunk, text)
        spans = sorted(
            {
                *list(passage_bounds(reading))[:1],
                *list(pairwise(reading.sentence_bounds.tolist()))[::2],
            }
        )
        tokens = (teacher.tokenize(reading.surface(*span)).ids for span in spans)
        wanted = [teacher.features(ids).mean(0, np.float32) for ids in tokens]
        return Lesson(reading.features, spans, np.stack(wanted))

    with ThreadPoolExecutor(threads) as pool:
        lessons = list(
            tqdm(pool.map(lesson, *zip(*texts, strict=True)), "Asking the teacher", len(texts))
        )
    lessons = list(_narrowed(lessons))
    torch.manual_seed(0)
    network = PassageNetwork(trunk.width)
    network.projection.measure(one.features for one in lessons[:: len(lessons) // 300 + 1])
    schedule = replace(SCHEDULE, epochs=epochs or SCHEDULE.epochs)
    run = (trunk.built.fingerprint, network, schedule, [text for _, text in texts])
    checkpoint = checkpoint_path(output, PASSAGES, *run)
    fit(network, partial(_packs, lessons), partial(_loss, network), schedule, checkpoint, threads)
    manifest = Manifest(trunk=trunk.built)
    save_head(network, _inputs(lessons[:2]), ["vectors"], manifest, output / PASSAGES)


def _narrowed(lessons: Sequence[Lesson]) -> Iterator[Lesson]:
    """The teacher's vectors, centred and on their principal axes."""
    every = np.concatenate([one.wanted for one in lessons])
    mean = every.mean(0)
    axes = np.linalg.eigh(np.cov(every.T))[1][:, -MEANING_WIDTH:].astype(np.float32)
    return (one._replace(wanted=(one.wanted - mean) @ axes) for one in lessons)


def _packs(lessons: Sequence[Lesson], order: Random) -> list[list[Lesson]]:
    drawn = order.sample(lessons, len(lessons))
    return list(batches(drawn, PACK_TOKENS, PACK_TOKENS, lambda one: len(one.features)))


def _inputs(pack: Sequence[Lesson]) -> Inputs:
    features = np.concatenate([one.features for one in pack])
    offsets = np.cumsum([0, *(len(one.features) for one in pack)])
    spans = np.array(
        [np.add(span, at) for one, at in zip(pack, offsets, strict=False) for span in one.spans]
    )
    tokens = np.arange(len(features))
    members = (spans[:, :1] <= tokens) & (tokens < spans[:, 1:])
    return {"features": features, "members": members.astype(np.float32)}


def _loss(network: PassageNetwork, pack: Sequence[Lesson]) -> Tensor:
    """Near to the teacher's vector, and ranking the pack's texts as the teacher does."""
    vectors = network(**tensors(_inputs(pack)))["vectors"]
    wanted = normalize(torch.from_numpy(np.concatenate([one.wanted for one in pack])), dim=-1)
    ranking = cross_entropy(
        vectors @ wanted.T / TEMPERATURE, (wanted @ wanted.T / TEMPERATURE).softmax(-1)
    )
    loss: Tensor = 1 - (vectors * wanted).sum(-1).mean() + 0.05 * ranking
    return loss
