"""The steps that take one document to the graph, whatever runs them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from triplemill.graph.evidence import Evidence, extraction_evidence, failure_evidence, mention_ids
from triplemill.graph.tasks import Outcome
from triplemill.models.head_sets import CORPUS, PASSAGES, head_digest, locate_heads
from triplemill.models.recipe import Recipe
from triplemill.schemas.batches import batches
from triplemill.schemas.documents import Document
from triplemill.schemas.errors import InputError, ModelError
from triplemill.schemas.extraction import Extraction
from triplemill.schemas.kb import Link
from triplemill.schemas.reports import Failure
from triplemill.schemas.settings import Settings
from triplemill.workers.readers.schema_file import read_schema

if TYPE_CHECKING:
    from triplemill.models.extractor import Extractor
    from triplemill.models.passages.encoder import PassageEncoder
    from triplemill.workers.linking import LinkingHeads, OpenKb

WRITE_DOCUMENTS = 25
WRITE_CHARACTERS = 100_000
_loading = Lock()


def current_recipe(settings: Settings) -> Recipe:
    """Read anew each time, so that a running service follows a change to the schema or heads."""
    schema = read_schema(settings.schema_file)
    return Recipe.of(locate_heads(settings.heads), schema, settings.second_opinion)


def load_extractor(settings: Settings) -> "Extractor":
    with _loading:
        return _extractor(current_recipe(settings), settings.cache)


@lru_cache(maxsize=2)
def _extractor(recipe: Recipe, cache_folder: Path) -> "Extractor":
    from triplemill.models.extractor import Extractor  # Commands that need no model start quickly.

    return Extractor(recipe, cache_folder)


def linking_heads(settings: Settings) -> "LinkingHeads":
    from triplemill.workers.linking import load_linking_heads

    return load_linking_heads(settings.heads, settings.cache)


def passage_encoder(settings: Settings) -> "PassageEncoder":
    folder = locate_heads(settings.heads).holding(CORPUS) / PASSAGES
    with _loading:
        return _passage_encoder(folder, head_digest(folder))


@lru_cache(maxsize=2)
def _passage_encoder(folder: Path, _: str) -> "PassageEncoder":
    from triplemill.models.passages.encoder import PassageEncoder

    return PassageEncoder(folder)


class Pipeline:
    """Safe to share between threads."""

    def __init__(self, settings: Settings, kb: "OpenKb | None") -> None:
        self.extractor = load_extractor(settings)
        self._linking, self._kb = linking_heads(settings), kb
        self._passages = passage_encoder(settings)

    def extraction(self, document: Document) -> Extraction:
        if self._kb is None:
            return self.extractor.extract(document)
        extraction, evidence = self._run(document)
        entities, ids = [], mention_ids(extraction)
        for entity in extraction.entities:
            row = evidence.mentions[ids[entity.id]]
            link = {name: row[name] for name in Link._fields if name in row}
            entities.append(entity.model_copy(update=link))
        return extraction.model_copy(update={"entities": entities})

    def extraction_or_failure(self, document: Document) -> Extraction | Failure:
        try:
            return self.extraction(document)
        except Exception as error:
            return Failure(source=document.id, cause=_cause(error))

    def evidence(self, document: Document) -> Evidence:
        try:
            return self._run(document)[1]
        except Exception as error:
            return self.failure(document, _cause(error))

    def failure(self, document: Document, cause: str) -> Evidence:
        return self._linking.link(failure_evidence(document, cause), self._kb)

    def _run(self, document: Document) -> tuple[Extraction, Evidence]:
        extraction, reading = self.extractor.extract_and_read(document)
        trunk = self.extractor.analyser(extraction.language).trunk.built
        passages = self._passages.passages(reading, trunk)
        evidence = replace(extraction_evidence(document, extraction), passages=passages)
        # Heads on another trunk leave the vectors until a KB calls for them.
        needed = self._linking.vectors.head.manifest.trunk.fingerprint
        if needed == trunk.fingerprint:
            evidence = self._linking.with_vectors(evidence, reading)
        return extraction, self._linking.link(evidence, self._kb)


def _cause(error: Exception) -> str:
    """One document must not stop the others, unless the fault is in the models."""
    if isinstance(error, ModelError):
        raise error
    if isinstance(error, InputError):
        return str(error)
    return f"Extraction failed ({error!r:.300}). This is a fault in triplemill: please report it."


def write_batches(outcomes: Iterable[Outcome]) -> Iterator[list[Outcome]]:
    return batches(outcomes, WRITE_DOCUMENTS, WRITE_CHARACTERS, lambda each: len(each[0].text))
