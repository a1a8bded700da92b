"""What is extracted from one document. Offsets count code points, end exclusive."""

from pydantic import BaseModel

from triplemill.schemas.ontology import EntityType


class Span(BaseModel, frozen=True):
    start: int
    end: int


class Entity(BaseModel, frozen=True):
    id: str
    """Unique within the document."""
    name: str
    type: EntityType
    kb_id: str | None = None
    fine_types: list[str] = []
    """The linked entry's types."""
    value: str | int | float | None = None
    """A date in ISO 8601, or a quantity's number."""
    unit: str | None = None
    mentions: list[Span]
    pronouns: list[Span] = []
    title_mentions: list[Span] = []
    """These offsets are into the title."""


class Fact(BaseModel, frozen=True):
    subject: str
    relation: str
    property: str
    object: str
    confidence: float
    evidence: list[Span]
    """Whole sentences, in order."""
    pages: list[int] = []
    """Those that the evidence stands on, from 1, if the document has pages."""


class Extraction(BaseModel, frozen=True):
    id: str
    language: str
    title: str | None = None
    date: str | None = None
    url: str | None = None
    text: str
    extractor: str
    """Names the heads that made it."""
    entities: list[Entity]
    facts: list[Fact]
