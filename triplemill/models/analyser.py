"""What the heads of any one language provide."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from triplemill.models.annotations import Claim, Cluster, Mention
from triplemill.models.reading import Reading
from triplemill.models.trunk.encoder import Trunk


class Analyser(ABC):
    """Safe to share between threads."""

    trunk: Trunk

    @property
    @abstractmethod
    def threshold(self) -> float:
        """The least confidence of a fact that is kept."""

    @abstractmethod
    def read(self, text: str, title: str | None = None) -> Reading: ...

    @abstractmethod
    def find_mentions(self, reading: Reading) -> list[Mention]: ...

    @abstractmethod
    def find_clusters(self, reading: Reading, mentions: Sequence[Mention]) -> list[Cluster]: ...

    @abstractmethod
    def find_claims(self, reading: Reading, clusters: Sequence[Cluster]) -> list[Claim]:
        """Unlikely ones too."""

    def is_named(self, reading: Reading, cluster: Cluster) -> bool:
        """One that is not becomes an entity only if a fact needs it."""
        return True

    def find_entities(self, text: str, title: str | None = None) -> tuple[Reading, list[Cluster]]:
        reading = self.read(text, title)
        mentions = self.find_mentions(reading)
        reading = reading.keeping_whole(mentions)
        return reading, self.find_clusters(reading, mentions)
