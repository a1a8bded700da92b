"""The heads that read Korean. The English relation head reads it too, through the shared trunk."""

from collections.abc import Sequence
from pathlib import Path

from triplemill.models.analyser import Analyser
from triplemill.models.annotations import Claim, Cluster, Mention
from triplemill.models.arrays import Floats, Inputs
from triplemill.models.head_sets import ENGLISH, KOREAN, HeadSet
from triplemill.models.heads import Head
from triplemill.models.korean.claims import combine
from triplemill.models.korean.coreference import find_korean_clusters
from triplemill.models.korean.mentions import find_korean_mentions
from triplemill.models.korean.reading import KoreanReading, read_korean
from triplemill.models.korean.relations import judge_pairs
from triplemill.models.korean.spans import is_proper
from triplemill.models.korean.topics import follow_topics
from triplemill.models.reading import Reading
from triplemill.models.relations.predict import RelationFinder
from triplemill.models.trunk.encoder import OpenTrunk, shared_trunk
from triplemill.schemas.ontology import BY_PROPERTY, EntityType


class Korean(Analyser):
    def __init__(self, heads: Path, cache: Path, open_trunk: OpenTrunk = shared_trunk) -> None:
        self.mentions, self.pairs = (Head(heads / name) for name in KOREAN)
        self.relations = Head(HeadSet(heads).holding(ENGLISH) / "relations")
        self.trunk = open_trunk(self.mentions.manifest.trunk.spec, cache)
        for head in (self.mentions, self.pairs, self.relations):
            head.require_trunk(self.trunk.built)
        mean = "network.projection.mean"
        self._to_english = self.relations.weight(mean) - self.mentions.weight(mean)
        labels = [BY_PROPERTY[label] for label in self.relations.manifest.labels]
        self.finder = RelationFinder(self._as_english, labels)

    @property
    def threshold(self) -> float:
        return 0.5

    def read(self, text: str, title: str | None = None) -> KoreanReading:
        return read_korean(self.trunk, text, title)

    def find_mentions(self, reading: Reading) -> list[Mention]:
        assert isinstance(reading, KoreanReading)
        return find_korean_mentions(self.mentions, reading)

    def find_clusters(self, reading: Reading, mentions: Sequence[Mention]) -> list[Cluster]:
        assert isinstance(reading, KoreanReading)
        return follow_topics(reading, find_korean_clusters(reading, mentions)).clusters

    def find_claims(self, reading: Reading, clusters: Sequence[Cluster]) -> list[Claim]:
        assert isinstance(reading, KoreanReading)
        verdicts = list(judge_pairs(self.pairs, reading, clusters))
        return combine(clusters, verdicts, self.finder.find(reading, clusters))

    def is_named(self, reading: Reading, cluster: Cluster) -> bool:
        assert isinstance(reading, KoreanReading)
        return cluster.label != EntityType.THING or any(
            is_proper(reading, one) for one in cluster.mentions
        )

    def _as_english(self, inputs: Inputs) -> dict[str, Floats]:
        """The trunk sets the languages apart mostly by a constant."""
        return self.relations({**inputs, "features": inputs["features"] + self._to_english})
