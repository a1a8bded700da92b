"""Finds the names that are spelled most like a given one, with FAISS."""

import math
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import faiss
import numpy as np

from triplemill.models.arrays import Floats, unit
from triplemill.schemas.batches import batches
from triplemill.schemas.names import MINOR_WORDS

WIDTH = 256
SEARCHED_WHOLE = 5_000
SAMPLES_PER_LIST = 40
LISTS_PROBED = 12
LEAST_SIMILARITY = 0.5


def spelling_vectors(plain_names: Sequence[str]) -> Floats:
    """Each word's character trigrams, hashed with a sign."""
    vectors = np.zeros((len(plain_names), WIDTH), np.float32)
    for vector, name in zip(vectors, plain_names, strict=True):
        for word in name.split():
            # A word counts by the root of its length, or "University" would drown "Yale".
            weight = (0.3 if word in MINOR_WORDS else 1) / len(word) ** 0.25
            for at in range(len(word)):
                code = zlib.crc32(f"^{word}$"[at : at + 3].encode())
                vector[code % WIDTH] += weight if code & WIDTH else -weight
    return unit(vectors)


def list_count(names: int) -> int:
    return 1 if names <= SEARCHED_WHOLE else min(round(1.5 * math.sqrt(names)), names // 100)


def build_spelling_index(
    path: Path, lists: int, sample: Sequence[str], names: Iterable[tuple[int, str]]
) -> None:
    faiss.omp_set_num_threads(1)  # So that every machine builds the same index.
    index = faiss.index_factory(WIDTH, f"IVF{lists},SQ8_direct_signed", faiss.METRIC_INNER_PRODUCT)
    inverted = faiss.extract_index_ivf(index)
    inverted.by_residual = False
    inverted.cp.min_points_per_centroid = 1
    index.train(_bytes_of(sample))
    for some in batches(names, 20_000):
        numbers, texts = zip(*some, strict=True)
        index.add_with_ids(_bytes_of(texts), np.array(numbers, np.int64))
    faiss.write_index(index, str(path))


class SpellingIndex:
    def __init__(self, path: Path) -> None:
        self._index = faiss.read_index(str(path), faiss.IO_FLAG_MMAP | faiss.IO_FLAG_READ_ONLY)
        faiss.extract_index_ivf(self._index).nprobe = LISTS_PROBED

    def nearest(self, plain_name: str, count: int) -> list[int]:
        faiss.omp_set_num_threads(1)  # It holds for the calling thread only.
        scores, numbers = self._index.search(_bytes_of([plain_name]), count)
        found: list[int] = numbers[scores >= LEAST_SIMILARITY * 127**2].tolist()
        return found


def _bytes_of(plain_names: Sequence[str]) -> Floats:
    return np.round(127 * spelling_vectors(plain_names))
