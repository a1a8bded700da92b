"""The whole extraction of one document: trunk, mentions, coreference, relations."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from triplemill.models.annotations import Claim, Cluster, Mention
from triplemill.models.coreference.predict import find_clusters
from triplemill.models.entities import describe
from triplemill.models.heads import Head
from triplemill.models.language import require_english
from triplemill.models.mentions.predict import find_mentions
from triplemill.models.reading import Reading, read
from triplemill.models.relations.confidence import Calibration
from triplemill.models.relations.predict import RelationFinder
from triplemill.models.trunk.encoder import Trunk, shared_trunk
from triplemill.models.trunk.spec import TrunkSpec
from triplemill.schemas.documents import Document
from triplemill.schemas.errors import ModelError
from triplemill.schemas.extraction import Extraction, Fact, Span
from triplemill.schemas.ontology import BY_PROPERTY

# Raise it when a change to the code gives other extractions, so that `ingest` redoes old ones.
REVISION = 2


@dataclass(frozen=True)
class Analysis:
    reading: Reading
    clusters: list[Cluster]
    claims: list[Claim]
    """Unlikely ones too."""


class Extractor:
    """Safe to share between threads."""

    def __init__(
        self,
        heads: Path,
        cache: Path,
        open_trunk: Callable[[TrunkSpec, Path], Trunk] = shared_trunk,
    ) -> None:
        self.mentions = Head(heads / "mentions")
        self.coreference = Head(heads / "coreference")
        self.relations = Head(heads / "relations")
        self.trunk = open_trunk(self.mentions.manifest.trunk.spec, cache)
        digest = hashlib.sha256()
        for head in (self.mentions, self.coreference, self.relations):
            head.require_trunk(self.trunk.built)
            digest.update(head.digest())
        self.name = f"document-level/{REVISION}.{digest.hexdigest()[:8]}"
        labels = [BY_PROPERTY[label] for label in self.relations.manifest.labels]
        self.finder = RelationFinder(self.relations, labels)

    @property
    def calibration(self) -> Calibration:
        if self.relations.manifest.calibration is None:
            raise ModelError(
                f"The head in {self.relations.folder} is not calibrated. "
                "Run the same `triplemill train` command again to finish it."
            )
        return self.relations.manifest.calibration

    def find_mentions(self, reading: Reading) -> list[Mention]:
        return find_mentions(self.mentions, reading)

    def analyse(self, text: str, title: str | None = None) -> Analysis:
        reading = read(self.trunk, text, title)
        mentions = self.find_mentions(reading)
        reading = reading.keeping_whole(mentions)
        clusters = find_clusters(self.coreference, reading, mentions)
        return Analysis(reading, clusters, self.finder.find(reading, clusters))

    def extract(self, document: Document) -> Extraction:
        return self.extract_and_read(document)[0]

    def extract_and_read(self, document: Document) -> tuple[Extraction, Reading]:
        require_english(document.text)
        analysis = self.analyse(document.text, document.title)
        reading, clusters = analysis.reading, analysis.clusters
        facts = []
        for claim in analysis.claims:
            confidence = self.calibration.confidence(claim, clusters)
            if confidence >= self.calibration.threshold:
                facts.append(_fact(document, reading, claim, confidence))
        related = {end for fact in facts for end in (fact.subject, fact.object)}
        entities = [
            describe(f"e{index}", reading, cluster, document.day)
            for index, cluster in enumerate(clusters)
        ]
        extraction = Extraction(
            **document.model_dump(include={"id", "title", "date", "url", "text"}),
            language="en",
            extractor=self.name,
            # The title is only context: what it alone names stays out, unless a fact needs it.
            entities=[entity for entity in entities if entity.mentions or entity.id in related],
            facts=facts,
        )
        return extraction, reading


def _fact(document: Document, reading: Reading, claim: Claim, confidence: float) -> Fact:
    spans = [reading.body_span(*reading.sentence_bounds[at : at + 2]) for at in claim.sentences]
    return Fact(
        subject=f"e{claim.subject}",
        relation=claim.relation.name,
        property=claim.relation.property,
        object=f"e{claim.object}",
        confidence=round(confidence, 3),
        evidence=[Span(start=start, end=end) for start, end in spans],
        pages=document.pages_of(spans),
    )
