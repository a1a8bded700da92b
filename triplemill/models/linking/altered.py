"""The training KB made to look like others, so that the head does not rely on its habits."""

import random
from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from triplemill.models.arrays import Floats
from triplemill.models.linking.entries import EntryEncoder
from triplemill.models.linking.index import Form, KbIndex, Match
from triplemill.models.linking.tables import WIDTH, entry_hash
from triplemill.schemas.kb import KbEntry
from triplemill.schemas.names import plain

OBSCURE_NUMBERS = (5.3, 7.8)
"""Powers of ten. Most Wikidata items that have only a name lie between them."""


class AlteredIndex(KbIndex):
    def __init__(self, folder: Path, encoder: EntryEncoder) -> None:
        super().__init__(folder)
        self._encoder = encoder
        self.added: dict[str, str] = {}
        """The names of entries that it gains, or the head would take obscure things for NIL."""
        self.absent: set[str] = set()
        """Entries that it lacks, which teaches NIL."""
        self.is_foreign = False
        """Nothing tells how well known an entry is, as in a user's own KB."""
        self.bare_share = 0.0
        """Of the entries outside `well_known`, those that have only a name."""
        self.well_known: Container[int] = ()
        self.seed = ""
        self.true_ids: dict[str, str] = {}

    def named(self, plain_name: str, form: Form, count: int) -> list[Match]:
        added = [
            Match(kb_id, name, 0, False, frozenset(), [], self._vector(name), name)
            for kb_id, name in self.added.items()
            if form == Form.WHOLE and plain(name) == plain_name
        ]
        return super().named(plain_name, form, count) + self._all_altered(added)

    def _vector(self, name: str) -> Floats:
        return self._encoder.encode(KbEntry("", name, [], [], ""))

    def _matches(self, query: str, parameters: list[Any]) -> list[Match]:
        found = [one for one in super()._matches(query, parameters) if one.id not in self.absent]
        if self.is_foreign:
            random.Random(repr(parameters)).shuffle(found)
        return self._all_altered(found)

    def _all_altered(self, found: list[Match]) -> list[Match]:
        altered = []
        for match in found:
            if changed := self._altered(match):
                self.true_ids[changed.id] = match.id
                altered.append(changed)
        return altered

    def _altered(self, match: Match) -> Match | None:
        draw = random.Random(self.seed + match.id)
        is_obscure = self.is_foreign or entry_hash(match.id, match.name) not in self.well_known
        own_id = f"own {match.id}"
        if not is_obscure or draw.random() >= self.bare_share:
            if not self.is_foreign:
                return match
            return replace(match, id=own_id, aliases=draw.randrange(3), described=True)
        if match.written != match.name:
            return None
        return replace(
            match,
            id=own_id if self.is_foreign else f"Q{int(10 ** draw.uniform(*OBSCURE_NUMBERS))}",
            aliases=0,
            described=False,
            words=match.words & set(plain(match.name).split()),
            types=[],
            vector=np.pad(match.vector[:WIDTH], (0, 2 * WIDTH)),
        )
