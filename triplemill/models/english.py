"""The heads that read English: mentions, coreference, relations."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from triplemill.models.analyser import Analyser
from triplemill.models.annotations import Claim, Cluster, Mention
from triplemill.models.coreference.predict import find_clusters
from triplemill.models.head_sets import ENGLISH
from triplemill.models.heads import Head
from triplemill.models.mentions.predict import find_mentions
from triplemill.models.reading import Reading, read
from triplemill.models.relations.predict import RelationFinder
from triplemill.models.trunk.encoder import OpenTrunk, shared_trunk
from triplemill.schemas.ontology import BY_PROPERTY


class English(Analyser):
    def __init__(self, heads: Path, cache: Path, open_trunk: OpenTrunk = shared_trunk) -> None:
        self.mentions, self.coreference, self.relations = (Head(heads / name) for name in ENGLISH)
        self.trunk = open_trunk(self.mentions.manifest.trunk.spec, cache)
        for head in (self.mentions, self.coreference, self.relations):
            head.require_trunk(self.trunk.built)
        labels = [BY_PROPERTY[label] for label in self.relations.manifest.labels]
        self.finder = RelationFinder(self.relations, labels)

    @property
    def threshold(self) -> float:
        return self.relations.calibration.threshold

    def read(self, text: str, title: str | None = None) -> Reading:
        return read(self.trunk, text, title)

    def find_mentions(self, reading: Reading) -> list[Mention]:
        return find_mentions(self.mentions, reading)

    def find_clusters(self, reading: Reading, mentions: Sequence[Mention]) -> list[Cluster]:
        return find_clusters(self.coreference, reading, mentions)

    def find_claims(self, reading: Reading, clusters: Sequence[Cluster]) -> list[Claim]:
        calibration = self.relations.calibration
        return [
            replace(claim, confidence=calibration.confidence(claim, clusters))
            for claim in self.finder.find(reading, clusters)
        ]
