"""A KB entry as a vector, from its name, its description and its types. No training is needed."""

from functools import lru_cache

import numpy as np

from triplemill.models.arrays import Floats, unit
from triplemill.models.linking.tables import WIDTH, Tables
from triplemill.models.trunk.encoder import Trunk
from triplemill.schemas.kb import KbEntry, KbType, wikidata_number

ENTRY_WIDTH = 3 * WIDTH
DESCRIBING_CHARACTERS = 400


def about(entry: KbEntry) -> str:
    labels = [kind.label for kind in entry.types if not wikidata_number(kind.label)]
    return " ".join([*labels[:3], entry.description])[:DESCRIBING_CHARACTERS].strip()


def embed_words(trunk: Trunk, text: str, mean: Floats, axes: Floats) -> Floats:
    if not len(words := trunk.word_vectors(text)):
        return np.zeros(WIDTH, np.float32)
    return unit((words.mean(0) - mean) @ axes)


class EntryEncoder:
    def __init__(self, trunk: Trunk, tables: Tables) -> None:
        self._trunk, self._tables = trunk, tables
        self._axes = tables.word_axes.astype(np.float32)
        self._type_vector = lru_cache(maxsize=50_000)(self._find_type_vector)

    def encode(self, entry: KbEntry) -> Floats:
        types = [self._type_vector(kind) for kind in entry.types] or [np.zeros(WIDTH)]
        parts = [self._embed(entry.name), self._embed(about(entry)), np.mean(types, 0)]
        return np.concatenate(parts).astype(np.float16)

    def _embed(self, text: str) -> Floats:
        return embed_words(self._trunk, text, self._tables.word_mean, self._axes)

    def _find_type_vector(self, kind: KbType) -> Floats:
        if (position := self._tables.type_position(kind)) is not None:
            known: Floats = self._tables.type_vectors[position].astype(np.float32)
            return known
        label = "" if wikidata_number(kind.label) else kind.label
        return unit(self._embed(label) @ self._tables.words_to_type)
