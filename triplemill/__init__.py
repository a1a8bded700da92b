"""Documents in, a knowledge graph out, with the sentence behind every fact."""

from triplemill.schemas.documents import Document
from triplemill.schemas.errors import TriplemillError
from triplemill.schemas.extraction import Extraction
from triplemill.schemas.reports import Failure
from triplemill.services.api import Graph
from triplemill.services.extracting import extract, extract_many

__all__ = [
    "Document",
    "Extraction",
    "Failure",
    "Graph",
    "TriplemillError",
    "extract",
    "extract_many",
]
