"""Gives a document's mentions their vectors, and their links if there is a KB."""

import base64
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from triplemill.graph.evidence import Evidence, Linking
from triplemill.models.head_sets import LINKER, LINKING, TYPING, locate_heads
from triplemill.models.korean.reading import read_korean
from triplemill.models.linking.index import KbIndex
from triplemill.models.linking.predict import Linker
from triplemill.models.linking.vectors import MentionVectors, token_spans
from triplemill.models.reading import Reading, read
from triplemill.models.trunk.encoder import Trunk, shared_trunk
from triplemill.schemas.kb import Link
from triplemill.schemas.ontology import VALUE_TYPES


@dataclass(frozen=True)
class OpenKb:
    version: str
    index: KbIndex


class LinkingHeads:
    """Safe to share between threads. What a KB alone needs is loaded when one is used."""

    def __init__(self, folder: Path, cache_folder: Path) -> None:
        self._folder, self._cache = folder, cache_folder
        self.vectors = MentionVectors(folder / TYPING)

    @cached_property
    def linker(self) -> Linker:
        return Linker(self._folder / LINKING)

    def load_trunk(self) -> Trunk:
        trunk = shared_trunk(self.vectors.head.manifest.trunk.spec, self._cache)
        self.vectors.head.require_trunk(trunk.built)
        return trunk

    def with_vectors(self, evidence: Evidence, reading: Reading | None = None) -> Evidence:
        """`reading` must come from our trunk. Without one, the trunk reads the stored text."""
        named = _named(evidence)
        if not named or evidence.linking.encoder == self.vectors.name:
            return evidence
        reader = read_korean if evidence.document.get("language") == "ko" else read
        reading = reading or reader(self.load_trunk(), evidence.document["text"])
        body = slice(reading.title_tokens, None)
        starts, ends = (each[body] - reading.body_start for each in (reading.starts, reading.ends))
        features = reading.features[body]
        things = [
            token_spans(starts, ends, list(zip(edges[::2], edges[1::2], strict=True)))
            for edges in (evidence.mentions[each]["spans"] for each in named)
        ]
        encoded = (base64.b64encode(one).decode() for one in self.vectors.encode(features, things))
        linking = Linking("", self.vectors.name, dict(zip(named, encoded, strict=True)))
        return evidence.linked({}, linking)

    def link(self, evidence: Evidence, kb: OpenKb | None) -> Evidence:
        links = {}
        if kb and (named := _named(evidence)):
            evidence = self.with_vectors(evidence)
            decisions = self.linker.decide(
                kb.index,
                f"{evidence.document.get('title', '')}\n{evidence.document['text']}",
                [evidence.mentions[each]["name"] for each in named],
                [base64.b64decode(evidence.linking.vectors[each]) for each in named],
            )
            links = {
                each: Link(decision.match.id, decision.match.types)
                for each, decision in zip(named, decisions, strict=True)
                if decision.match
            }
        return evidence.linked(
            links, replace(evidence.linking, kb_version=kb.version if kb else "")
        )


@cache
def load_linking_heads(heads: str | None, cache_folder: Path) -> LinkingHeads:
    return LinkingHeads(locate_heads(heads).holding(LINKER), cache_folder)


def _named(evidence: Evidence) -> list[str]:
    """In the order of the text, whatever order a store gave them in."""
    rows = [row for row in evidence.mentions.values() if row["type"] not in VALUE_TYPES]
    return [row["id"] for row in sorted(rows, key=lambda row: (row["spans"][:1], row["id"]))]
