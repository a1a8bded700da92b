"""Adds what a user's own heads find to what the built-in ones do."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import exp
from pathlib import Path

from triplemill.models.annotations import Claim, Cluster, Mention
from triplemill.models.head_sets import own_heads
from triplemill.models.heads import Head
from triplemill.models.mentions.predict import find_mentions
from triplemill.models.reading import Reading
from triplemill.models.relations.predict import RelationFinder
from triplemill.models.trunk.spec import BuiltTrunk
from triplemill.schemas.names import fold
from triplemill.schemas.ontology import RELATIONS, relation_named


class OwnHeads:
    """Those of one language. Without any, it changes nothing."""

    def __init__(self, folder: Path, language: str) -> None:
        self._mentions, self._relations = (
            Head(folder / name) if (folder / name).is_dir() else None
            for name in own_heads(language)
        )
        self.types = self._mentions.manifest.labels if self._mentions else ()
        self.relations = self._relations.manifest.labels if self._relations else ()
        self.new_relations = [name for name in self.relations if name not in RELATIONS]
        self._finder = None
        if self._relations:
            signatures = zip(self.relations, self._relations.manifest.signatures or (), strict=True)
            labels = [
                replace(relation_named(name), domain=frozenset(domain), range=frozenset(objects))
                for name, (domain, objects) in signatures
            ]
            self._finder = RelationFinder(self._relations, labels)
            self._name = f"own-labels/{self._relations.digest().hex()[:8]}"

    def require_trunk(self, trunk: BuiltTrunk) -> None:
        for head in filter(None, (self._mentions, self._relations)):
            head.require_trunk(trunk)

    def revise(
        self, reading: Reading, mentions: list[Mention]
    ) -> tuple[list[Mention], list[Mention]]:
        """The built-in head's mentions, some retyped or displaced, and further ones."""
        if not self._mentions:
            return mentions, []
        holder = {at: mention for mention in mentions for at in range(mention.first, mention.stop)}
        revised: dict[Mention, Mention] = {mention: mention for mention in mentions}
        further = []
        for own in find_mentions(self._mentions, reading, self.types):
            rivals = {holder[at] for at in range(own.first, own.stop) if at in holder}
            if same := [rival for rival in rivals if rival[:2] == own[:2]]:
                revised[same[0]] = same[0]._replace(subtype=own.subtype) if own.subtype else own
            elif own.subtype or not rivals:
                further.append(own)
                for rival in rivals:
                    if rival.first > own.first or rival.stop < own.stop:  # It is not inside.
                        revised.pop(rival, None)
        return list(revised.values()), further

    def with_further(
        self, reading: Reading, clusters: Sequence[Cluster], further: Sequence[Mention]
    ) -> list[Cluster]:
        """The coreference head knows no common noun, so these join by their words alone."""

        def key(mention: Mention) -> tuple[str, str]:
            return mention.label, fold(reading.surface(mention.first, mention.stop))

        groups = defaultdict(list)
        for mention in further:
            groups[key(mention)].append(mention)
        grown = []
        for cluster in clusters:
            alike = [each for own in cluster.mentions for each in groups.pop(key(own), ())]
            grown.append(replace(cluster, mentions=tuple(sorted([*cluster.mentions, *alike]))))
        return grown + [Cluster(group[0].type, tuple(group)) for group in groups.values()]

    def find_claims(self, reading: Reading, clusters: Sequence[Cluster]) -> list[Claim]:
        return [
            replace(claim, confidence=1 / (1 + exp(-claim.logit)), extractor=self._name)
            for claim in (self._finder.find(reading, clusters) if self._finder else ())
            if claim.logit >= 0
        ]
