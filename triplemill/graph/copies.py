"""Finds the documents that are copies of one text, so that a fact's support counts them once."""

import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from triplemill.graph.cypher import footprints as cypher
from triplemill.graph.match_keys import MatchKeys
from triplemill.graph.store import Row, Run
from triplemill.schemas.names import plain

PHRASE_WORDS = 4
SKETCH_SIZE = 64
KEYS_PER_TEXT = 5
LEAST_SHARE = 0.55
LEAST_PHRASES = 8


class Wording(NamedTuple):
    digest: str
    sketch: list[int]
    """The least hashes of its phrases, in order."""

    @classmethod
    def of(cls, text: str) -> "Wording":
        words = plain(text).encode().split()
        starts = range(max(len(words) - PHRASE_WORDS + 1, 1))
        phrases = {zlib.crc32(b" ".join(words[at : at + PHRASE_WORDS])) for at in starts}
        return cls(hashlib.sha256(b" ".join(words)).hexdigest()[:16], sorted(phrases)[:SKETCH_SIZE])

    @classmethod
    def from_row(cls, row: Row) -> "Wording":
        return cls(row["wording"], json.loads(row["sketch"]))

    @property
    def keys(self) -> list[str]:
        return [f"text|{phrase:x}" for phrase in self.sketch[:KEYS_PER_TEXT]]

    def resembles(self, other: "Wording") -> bool:
        full = [each.sketch[-1] for each in (self, other) if len(each.sketch) == SKETCH_SIZE]
        reach = min(full, default=2**32)
        one, two = ({phrase for phrase in each.sketch if phrase <= reach} for each in (self, other))
        return len(one & two) >= max(LEAST_PHRASES, LEAST_SHARE * max(len(one), len(two)))


def settle_origins(
    run: Run, keys: MatchKeys, removed: Sequence[Row], added: Sequence[Row]
) -> set[str]:
    """Call it once the footprints are replaced. Returns the documents whose facts need a recount.

    A text's origin is the least wording that it resembles among the leaders of its keys, a leader
    being the least wording with that key. So each text is compared with a few others only.
    """
    changes = [(Wording.from_row(row), -1) for row in removed]
    changes += [(Wording.from_row(row), 1) for row in added]
    touched = {key for wording, _ in changes for key in wording.keys}
    keys.load(touched)
    leaders = {key: min(keys.holders(key), default=None) for key in touched}
    for wording, change in changes:
        for key in wording.keys:
            keys.tally(key, wording.digest, change)
    due = {row["wording"] for row in added}
    for key in touched:
        if min(keys.holders(key), default=None) != leaders[key]:
            due.update(keys.holders(key))
    footprints = run(cypher.WITH_WORDING, wordings=sorted(due))
    origins = _origins(run, keys, map(Wording.from_row, footprints))
    moved = [
        {"document": row["document"], "origin": origins[row["wording"]]}
        for row in footprints
        if row["origin"] != origins[row["wording"]]
    ]
    if moved:
        run(cypher.UPDATE_FOOTPRINTS, rows=moved)
    new = {row["document"] for row in added}
    groups = defaultdict(set)
    for row in removed:
        groups[row["origin"]].add(row["document"])
    wanted = groups.keys() | {origins[row["wording"]] for row in added}
    for row in run(cypher.WITH_ORIGIN, origins=sorted(wanted)):
        groups[row["origin"]].add(row["document"])
    grouped = set().union(*(group for group in groups.values() if len(group) > 1))
    written = new | {row["document"] for row in removed}
    return (grouped & written) | ({row["document"] for row in moved} - new)


def _origins(run: Run, keys: MatchKeys, wordings: Iterable[Wording]) -> dict[str, str]:
    known = {wording.digest: wording for wording in wordings}
    own_keys = {key for wording in known.values() for key in wording.keys}
    keys.load(own_keys)
    leaders = {key: min(keys.holders(key)) for key in own_keys}
    missing = sorted(set(leaders.values()) - known.keys())
    rows = run(cypher.WITH_WORDING, wordings=missing) if missing else []
    every = known | {row["wording"]: Wording.from_row(row) for row in rows}
    return {
        digest: min(
            (leaders[key] for key in wording.keys if wording.resembles(every[leaders[key]])),
            default=digest,
        )
        for digest, wording in known.items()
    }
