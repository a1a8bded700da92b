"""The whole extraction of one document, in either language."""

import logging
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from triplemill.models.analyser import Analyser
from triplemill.models.annotations import Claim, Cluster, surest
from triplemill.models.asking.asker import Asker, find_occasions
from triplemill.models.english import English
from triplemill.models.entities import describe
from triplemill.models.head_sets import ENGLISH, KOREAN, LANGUAGES, SPATIAL
from triplemill.models.korean.analyser import Korean
from triplemill.models.language import language_of
from triplemill.models.own.predict import OwnHeads
from triplemill.models.places.gazetteer import shared_gazetteer
from triplemill.models.places.locating import locate
from triplemill.models.reading import Reading
from triplemill.models.recipe import Recipe
from triplemill.models.review.assertion import asserted
from triplemill.models.review.conflicts import without_conflicts
from triplemill.models.review.nationalities import settle_nationalities
from triplemill.models.spatial.annotations import Scene
from triplemill.models.spatial.describing import describe_scene
from triplemill.models.spatial.predict import SpatialFinder
from triplemill.models.spatial.referents import borne_out, referents
from triplemill.models.trunk.encoder import OpenTrunk, shared_trunk
from triplemill.schemas.documents import Document
from triplemill.schemas.errors import InputError
from triplemill.schemas.extraction import Extraction, Fact
from triplemill.schemas.ontology import EntityType, Relation
from triplemill.schemas.spans import Span

if TYPE_CHECKING:
    from triplemill.models.generative.second_opinion import SecondOpinion

OTHER_TRUNK = (
    "The text is not searched for spatial links: the spatial head needs another trunk than your "
    "heads. Run `triplemill train --head spatial` on them."
)


@dataclass
class Analysis:
    reading: Reading
    clusters: list[Cluster]
    claims: list[Claim]
    scene: Scene
    warnings: list[str] = field(default_factory=list)


class Extractor:
    """Safe to share between threads."""

    def __init__(self, recipe: Recipe, cache: Path, open_trunk: OpenTrunk = shared_trunk) -> None:
        self.name, self._recipe = recipe.name, recipe
        self._cache, self._open_trunk = cache, open_trunk
        self.english = English(recipe.heads.holding(ENGLISH), cache, open_trunk)
        self._own = {language: OwnHeads(recipe.heads.folder, language) for language in LANGUAGES}
        self._require_subject_types()
        self._gazetteer = shared_gazetteer(cache)
        self.spatial = SpatialFinder(recipe.heads.holding(SPATIAL))
        asked = self._untrained("en")
        self._asker = Asker(recipe.schema.model, asked, cache) if asked else None
        self._second_opinion: SecondOpinion | None = None
        if recipe.second_opinion:
            from triplemill.models.generative import load_second_opinion  # It needs torch.

            self._second_opinion = load_second_opinion(recipe.second_opinion, cache)

    @cached_property
    def korean(self) -> Korean:
        return Korean(self._recipe.heads.holding(KOREAN), self._cache, self._open_trunk)

    def analyser(self, language: str) -> Analyser:
        return self.korean if language == "ko" else self.english

    def extract(self, document: Document) -> Extraction:
        return self.extract_and_read(document)[0]

    def extract_and_read(self, document: Document) -> tuple[Extraction, Reading]:
        language = language_of(document.text)
        found = self._analyse(document, language)
        facts = [_fact(document, found.reading, claim) for claim in found.claims]
        related = {end for claim in found.claims for end in (claim.subject, claim.object)}
        kept = {
            f"e{index}": cluster
            for index, cluster in enumerate(found.clusters)
            if index in related or self._stands_alone(language, found.reading, cluster)
        }
        names = (f"e{each}" for each in referents(found.reading, found.scene, found.clusters))
        standing_for = [name if name in kept else None for name in names]
        extraction = Extraction(
            **document.model_dump(include={"id", "title", "date", "url", "text"}),
            language=language,
            extractor=self.name,
            entities=[describe(each, found.reading, kept[each], document.day) for each in kept],
            facts=facts,
            spatial=describe_scene(document, found.reading, found.scene, standing_for),
            warnings=found.warnings,
        )
        return extraction, found.reading

    def _stands_alone(self, language: str, reading: Reading, cluster: Cluster) -> bool:
        """The title is only context: what it alone names stays out, unless a fact needs it."""
        in_body = any(mention.first >= reading.title_tokens for mention in cluster.mentions)
        return in_body and self.analyser(language).is_named(reading, cluster)

    def _analyse(self, document: Document, language: str) -> Analysis:
        analyser, own = self.analyser(language), self._own[language]
        own.require_trunk(analyser.trunk.built)
        reading = analyser.read(document.text, document.title)
        built_in = analyser.find_mentions(reading)
        mentions, further = own.revise(reading, built_in)
        reading = reading.keeping_whole(mentions + further)
        clusters = locate(self._gazetteer, reading, analyser.find_clusters(reading, mentions))
        is_spatial = self.spatial.reads(analyser.trunk.built)
        scene = self.spatial.find(reading, built_in) if is_spatial else Scene([])
        kept = self._recipe.schema.kept
        claims = analyser.find_claims(reading, clusters) if kept else []
        claims = [claim for claim in claims if claim.relation.name in kept]
        claims = borne_out(claims, scene, referents(reading, scene, clusters))
        if self._second_opinion:
            claims = self._second_opinion.review(language, reading, clusters, claims)
        claims = [claim for claim in claims if claim.confidence >= analyser.threshold]
        claims = asserted(language, reading, clusters, claims)
        claims = without_conflicts(self._gazetteer, reading, clusters, claims)
        clusters = own.with_further(reading, clusters, further)
        claims += own.find_claims(reading, clusters)
        found = Analysis(reading, clusters, claims, scene)
        if self._asker and language == "en":
            occasions = list(find_occasions(reading, clusters))
            found.claims += self._asker.ask(reading, found.clusters, occasions)
        found.clusters, found.claims = settle_nationalities(
            self._gazetteer, reading, found.clusters, surest(found.claims)
        )
        found.warnings = self._warnings(language)
        found.warnings += [OTHER_TRUNK] * (not is_spatial)
        for warning in found.warnings:
            _log_once(warning)
        return found

    def _untrained(self, language: str) -> list[Relation]:
        trained = self._own[language].relations
        return [one for one in self._recipe.schema.added if one.name not in trained]

    def _warnings(self, language: str) -> list[str]:
        asked = {one.name for one in self._recipe.schema.added}
        trained = {name for own in self._own.values() for name in own.new_relations}
        missed = (asked | trained).difference(self._own[language].relations)
        causes = []
        if language == "ko" and (names := missed & asked):
            causes.append((names, f"{self._recipe.schema.model} reads English only"))
        if names := missed - asked:
            causes.append((names, "your heads learned from the other language"))
        written = LANGUAGES[language]
        return [
            f"{written} text is not searched for {', '.join(sorted(names))}: {cause}. "
            f"Train heads on {written} labels."
            for names, cause in causes
        ]

    def _require_subject_types(self) -> None:
        schema = self._recipe.schema
        known = {*EntityType, *(kind for own in self._own.values() for kind in own.types)}
        for relation, place in zip(schema.added, schema.subject_places, strict=True):
            if unknown := sorted(relation.domain - known):
                raise InputError(
                    f"{place}: No head finds the type {unknown[0]!r}. Use Person, Organization, "
                    "Place or Thing, or train heads on labels that have it."
                )


@cache
def _log_once(warning: str) -> None:
    logging.getLogger("triplemill").warning("warning: %s", warning)


def _fact(document: Document, reading: Reading, claim: Claim) -> Fact:
    spans = [reading.sentence_span(at) for at in claim.sentences]
    return Fact(
        subject=f"e{claim.subject}",
        relation=claim.relation.name,
        property=claim.relation.property,
        object=f"e{claim.object}",
        confidence=round(claim.confidence, 3),
        evidence=[Span(start=start, end=end) for start, end in spans],
        pages=document.pages_of(spans),
        extractor=claim.extractor,
        reasoning=claim.reasoning,
    )
