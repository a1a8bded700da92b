"""The heads that read English: mentions, coreference, relations."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from triplemill.models.analyser import Analyser
from triplemill.models.annotations import Claim, Cluster, Mention
from triplemill.models.arrays import Floats, Inputs
from triplemill.models.coreference.predict import find_clusters
from triplemill.models.head_sets import ENGLISH, INFORMED_RELATIONS
from triplemill.models.heads import Head
from triplemill.models.mentions.predict import find_mentions
from triplemill.models.places.gazetteer import shared_gazetteer
from triplemill.models.reading import Reading, read
from triplemill.models.relations.confidence import Calibration
from triplemill.models.relations.predict import RelationFinder
from triplemill.models.trunk.encoder import OpenTrunk, shared_trunk
from triplemill.schemas.ontology import BY_PROPERTY


class English(Analyser):
    def __init__(self, heads: Path, cache: Path, open_trunk: OpenTrunk = shared_trunk) -> None:
        # A folder that an earlier release trained has no informed head.
        names = [name for name in ENGLISH if name != INFORMED_RELATIONS or (heads / name).is_dir()]
        self.mentions, self.coreference = (Head(heads / name) for name in names[:2])
        self.voters = [Head(heads / name, is_int8=True) for name in names[2:]]
        self.relations = self.voters[0]
        self.trunk = open_trunk(self.mentions.manifest.trunk.spec, cache)
        for head in (self.mentions, self.coreference, *self.voters):
            head.require_trunk(self.trunk.built)
        labels = [BY_PROPERTY[label] for label in self.relations.manifest.labels]
        self.finder = RelationFinder(self._vote, labels, shared_gazetteer(cache))

    @property
    def calibration(self) -> Calibration:
        """The last voter keeps that of all."""
        return self.voters[-1].calibration

    @property
    def threshold(self) -> float:
        return self.calibration.threshold

    def read(self, text: str, title: str | None = None) -> Reading:
        return read(self.trunk, text, title)

    def find_mentions(self, reading: Reading) -> list[Mention]:
        return find_mentions(self.mentions, reading)

    def find_clusters(self, reading: Reading, mentions: Sequence[Mention]) -> list[Cluster]:
        return find_clusters(self.coreference, reading, mentions)

    def find_claims(self, reading: Reading, clusters: Sequence[Cluster]) -> list[Claim]:
        calibration = self.calibration
        return [
            replace(claim, confidence=calibration.confidence(claim, clusters))
            for claim in self.finder.find(reading, clusters)
        ]

    def _vote(self, inputs: Inputs) -> dict[str, Floats]:
        """The heads were trained apart, so they make different mistakes."""
        votes = [head(inputs) for head in self.voters]
        return {name: np.mean([vote[name] for vote in votes], axis=0) for name in votes[0]}
