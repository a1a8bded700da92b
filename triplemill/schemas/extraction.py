"""What is extracted from one document. Offsets count code points, end exclusive."""

from pydantic import BaseModel

from triplemill.schemas.spans import Span
from triplemill.schemas.spatial import Spatial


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
    geonames_id: str | None = None
    """For a province without one here, its GeoNames code, as "CA.08"."""
    geonames_name: str | None = None
    country: str | None = None
    """A place's, in ISO 3166-1 alpha-2."""
    latitude: float | None = None
    longitude: float | None = None
    bounds: list[float] | None = None
    """A region's west, south, east and north. A wide one has these and no coordinates."""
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
    spatial: Spatial = Spatial()
    warnings: list[str] = []
    """What was not looked for in this document, and why."""
