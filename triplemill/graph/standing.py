"""What holds for the whole graph: its lock, its KB and the user's corrections."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from triplemill.graph.cypher import standing as cypher
from triplemill.graph.identity.marks import Sense, SplitPlace, Traits
from triplemill.graph.store import Row, Run


class Bearers(NamedTuple):
    """What told those of one sense from their namesakes, when a correction was made."""

    kb_ids: Sequence[str]
    places: Sequence[str] = ()

    def include(self, traits: Traits) -> bool:
        pairs = (self.kb_ids, traits.kb_id), (self.places, traits.place)
        return all(not (known and own) or own in known for known, own in pairs)


Party: TypeAlias = dict[Sense, Bearers]
"""An entity as a correction names it."""


class ClearingError(Exception):
    """A rebuild is emptying the knowledge layer, so nothing can be added to it yet."""


@dataclass(frozen=True)
class Rejection:
    subject: Party
    relation: str
    object: Party


def party_from_json(stored: list[list[list[str]]]) -> Party:
    return {Sense(*sense): Bearers(*known) for sense, *known in stored}


class Corrections:
    def __init__(self, rows: Iterable[Row]) -> None:
        self.splits: dict[SplitPlace, str] = {}
        self.rejections: dict[str, Rejection] = {}
        self.merges: dict[str, Party] = {}
        self._naming: dict[Sense, list[str]] = defaultdict(list)
        for row in sorted(rows, key=lambda row: (row["number"], row["id"])):
            terms, parties = json.loads(row["terms"]), []
            if row["kind"] == "split":
                self.splits |= {tuple(place): row["id"] for place in terms}
            elif row["kind"] == "merge":
                parties = [party_from_json(terms)]
                self.merges[row["id"]] = parties[0]
            else:
                parties = [party_from_json(terms[end]) for end in ("subject", "object")]
                self.rejections[row["id"]] = Rejection(parties[0], terms["relation"], parties[1])
            for sense in set().union(*parties):
                self._naming[sense].append(row["id"])

    def merges_of(self, senses: Iterable[Sense]) -> dict[str, Party]:
        return {each: self.merges[each] for each in self._ids(senses) if each in self.merges}

    def rejections_of(self, senses: Iterable[Sense]) -> set[str]:
        return self._ids(senses) & self.rejections.keys()

    def _ids(self, senses: Iterable[Sense]) -> set[str]:
        return {each for sense in senses for each in self._naming.get(sense, ())}


@dataclass(frozen=True)
class Standing:
    kb_version: str
    """Empty without a KB."""
    corrections: Corrections


_latest: dict[str, Corrections] = {}


def lock_graph(run: Run) -> Standing:
    """Writers take turns, since any document can join or part any entities."""
    [meta] = run(cypher.LOCK_GRAPH)
    if meta["clearing"]:
        raise ClearingError
    revision = meta["corrections"] or ""
    if (corrections := _latest.get(revision)) is None:
        corrections = Corrections(run(cypher.CORRECTIONS) if revision else ())
        _latest.clear()
        _latest[revision] = corrections
    return Standing(meta["kb_version"] or "", corrections)
