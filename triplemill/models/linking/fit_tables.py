"""Fits the linking head's tables to a KB and to labelled texts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from triplemill.models.arrays import Floats, Ints, unit
from triplemill.models.datasets.linking import LinkedText
from triplemill.models.linking.candidates import cased_key, query_key
from triplemill.models.linking.entries import about, embed_words
from triplemill.models.linking.tables import WIDTH, Tables, entry_hash, text_hash
from triplemill.models.linking.transe import train_transe
from triplemill.models.trunk.encoder import Trunk
from triplemill.schemas.kb import KbEntry, KbType, wikidata_number
from triplemill.schemas.names import plain

LEAST_INSTANCES = 3
SAMPLED_TEXTS = 20_000


def fit_tables(
    trunk: Trunk, kb: Mapping[str, KbEntry], triples: Sequence[tuple[str, str, str]], epochs: int
) -> Tables:
    """With an empty prior."""
    counts = Counter(kind for entry in kb.values() for kind in entry.types)
    types = [kind for kind, count in counts.most_common() if count >= LEAST_INSTANCES]
    vectors = _type_vectors(kb, triples, types, epochs)
    sample = list(kb.values())[:: max(len(kb) // SAMPLED_TEXTS, 1)]
    texts = [text for entry in sample for text in (entry.name, about(entry)) if text]
    means = np.array([trunk.word_vectors(text).mean(0) for text in sorted(set(texts))])
    mean = means.mean(0)
    axes = np.linalg.eigh(np.cov(means.T)).eigenvectors[:, -WIDTH:].astype(np.float16)
    labels = np.array([embed_words(trunk, kind.label, mean, axes) for kind in types])
    ridge = np.linalg.solve(labels.T @ labels + np.eye(WIDTH), labels.T @ vectors)
    return Tables(
        type_numbers=np.array([wikidata_number(kind.id) for kind in types], np.int64),
        type_vectors=vectors.astype(np.float16),
        type_names=_type_names(kb, types),
        word_mean=mean,
        word_axes=axes,
        words_to_type=ridge.astype(np.float16),
        prior=np.zeros((0, 4), np.int64),
    )


def count_links(kb: Mapping[str, KbEntry], texts: Iterable[LinkedText]) -> Ints:
    """The prior. A text counts once for each name and entry."""
    counts = Counter(
        (text_hash(key), wikidata_number(kb_id), entry_hash(kb_id, kb[kb_id].name))
        for text in texts
        for key, kb_id in {
            (key_of(name), mention.kb_id)
            for name, mention in zip(text.names, text.mentions, strict=True)
            for key_of in (query_key, cased_key)
        }
        if kb_id and kb_id in kb
    )
    return np.array(sorted((*key, count) for key, count in counts.items()), np.int64).reshape(-1, 4)


def _type_vectors(
    kb: Mapping[str, KbEntry],
    triples: Sequence[tuple[str, str, str]],
    types: Sequence[KbType],
    epochs: int,
) -> Floats:
    instances = [(entry.id, "P31", kind.id) for entry in kb.values() for kind in entry.types]
    entities: dict[str, int] = {kind.id: at for at, kind in enumerate(types)}
    relations: dict[str, int] = {}
    numbered = [
        [
            entities.setdefault(head, len(entities)),
            relations.setdefault(relation, len(relations)),
            entities.setdefault(tail, len(entities)),
        ]
        for head, relation, tail in [*triples, *instances]
    ]
    vectors = train_transe(np.array(numbered, np.int64), epochs)[: len(types)]
    return unit(vectors - vectors.mean(0))


def _type_names(kb: Mapping[str, KbEntry], types: Sequence[KbType]) -> Ints:
    """A name goes to the most frequent type that has it, so "person" is Wikidata's "human"."""
    positions: dict[int, int] = {}
    for position, kind in enumerate(types):
        for name in (kind.label, *(kb[kind.id].aliases if kind.id in kb else ())):
            positions.setdefault(text_hash(plain(name)), position)
    return np.array(sorted(positions.items()), np.int64)
