"""What the linking head knows besides its network: type vectors and the training prior."""

import hashlib
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from triplemill.models.arrays import Floats, Ints
from triplemill.schemas.kb import KbType, wikidata_number
from triplemill.schemas.names import plain

TABLES = "tables.safetensors"
WIDTH = 64


def text_hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def entry_hash(kb_id: str, name: str) -> int:
    """With the name, so that the prior is not applied to another KB's use of the same id."""
    return text_hash(f"{kb_id} {plain(name)}")


@dataclass(frozen=True)
class Tables:
    type_numbers: Ints
    """Wikidata's, the most frequent type first."""
    type_vectors: Floats
    type_names: Ints
    """Rows of a name's hash and the position of the type that it names."""
    word_mean: Floats
    word_axes: Floats
    """Narrows the trunk's word vectors."""
    words_to_type: Floats
    """Gives a type that training never saw a vector, from its label's."""
    prior: Ints
    """Sorted rows of a name's hash, a Wikidata number, the entry's hash and a count."""

    @classmethod
    def load(cls, folder: Path) -> "Tables":
        return cls(**load_file(folder / TABLES))

    def save(self, folder: Path) -> None:
        arrays = {one.name: np.ascontiguousarray(getattr(self, one.name)) for one in fields(self)}
        (folder / TABLES).write_bytes(save(arrays))

    def type_position(self, kind: KbType) -> int | None:
        by_name = self._type_by_name.get(text_hash(plain(kind.label)))
        return self._type_by_number.get(wikidata_number(kind.id), by_name)

    def linked_before(self, plain_name: str) -> list[list[int]]:
        """The number, hash and count of each entry that training linked this name to."""
        key = text_hash(plain_name)
        first, stop = self._prior_names.searchsorted([key, key + 1])
        rows: list[list[int]] = self.prior[first:stop, 1:].tolist()
        return rows

    @cached_property
    def times_linked(self) -> dict[int, int]:
        """By an entry's hash, under any name. Each link is in the prior twice."""
        totals: dict[int, int] = {}
        for entry, count in self.prior[:, 2:].tolist():
            totals[entry] = totals.get(entry, 0) + count
        return {entry: total // 2 for entry, total in totals.items()}

    @cached_property
    def _prior_names(self) -> Ints:
        return np.ascontiguousarray(self.prior[:, 0])

    @cached_property
    def _type_by_number(self) -> dict[int, int]:
        return {number: at for at, number in enumerate(self.type_numbers.tolist())}

    @cached_property
    def _type_by_name(self) -> dict[int, int]:
        return dict(self.type_names.tolist())
