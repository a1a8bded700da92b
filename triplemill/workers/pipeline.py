"""The steps that take one document to the graph, whatever runs them."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from triplemill.graph.evidence import Evidence, extraction_evidence, failure_evidence
from triplemill.graph.tasks import Outcome
from triplemill.schemas.batches import batches
from triplemill.schemas.documents import Document
from triplemill.schemas.errors import InputError, ModelError
from triplemill.schemas.extraction import Extraction
from triplemill.schemas.reports import Failure

if TYPE_CHECKING:
    from triplemill.models.extractor import Extractor

WRITE_DOCUMENTS = 25
WRITE_CHARACTERS = 100_000


@cache
def load_extractor(heads: str | None, cache_folder: Path) -> "Extractor":
    # Imported here, so that commands which need no model start quickly.
    from triplemill.models.extractor import Extractor
    from triplemill.models.heads import locate_heads

    return Extractor(locate_heads(heads), cache_folder)


def extract_document(extractor: "Extractor", document: Document) -> Extraction | Failure:
    try:
        return extractor.extract(document)
    except InputError as error:
        return Failure(source=document.id, cause=str(error))
    except ModelError:
        raise
    except Exception as error:  # One document must not stop the others.
        cause = (
            f"Extraction failed ({error!r:.300}). This is a fault in triplemill: please report it."
        )
        return Failure(source=document.id, cause=cause)


def evidence_of(document: Document, outcome: Extraction | Failure) -> Evidence:
    if isinstance(outcome, Failure):
        return failure_evidence(document, outcome.cause)
    return extraction_evidence(document, outcome)


def write_batches(outcomes: Iterable[Outcome]) -> Iterator[list[Outcome]]:
    return batches(outcomes, WRITE_DOCUMENTS, WRITE_CHARACTERS, lambda each: len(each[0].text))
