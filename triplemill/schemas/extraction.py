"""What is extracted from one document. Offsets count code points, end exclusive."""

from pydantic import BaseModel


class Span(BaseModel, frozen=True):
    start: int
    end: int


class Entity(BaseModel, frozen=True):
    id: str
    """Unique within the document."""
    name: str
    type: str
    """An EntityType, or one of the user's own."""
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
    property: str | None
    """Wikidata's, if the relation has one."""
    object: str
    confidence: float
    evidence: list[Span]
    """Whole sentences, in order."""
    pages: list[int] = []
    """Those that the evidence stands on, from 1, if the document has pages."""
    extractor: str | None = None
    """The model that found it, if that is not one of the built-in heads."""
    reasoning: str | None = None
    """What the second opinion wrote, if it was asked."""


class Extraction(BaseModel, frozen=True):
    id: str
    language: str
    title: str | None = None
    date: str | None = None
    url: str | None = None
    text: str
    extractor: str
    """Names the heads and the schema that made it."""
    entities: list[Entity]
    facts: list[Fact]
    warnings: list[str] = []
    """What was not looked for in this document, and why."""
