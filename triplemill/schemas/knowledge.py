"""Entities and facts as the graph knows them, across documents."""

from collections.abc import Iterable

from pydantic import BaseModel, Field, field_validator

from triplemill.schemas.spans import Span


class KnownEntity(BaseModel):
    id: str
    name: str
    type: str
    aliases: list[str]
    value: str | int | float | None = None
    unit: str | None = None
    kb_id: str | None = None
    fine_types: list[str] = []
    geonames_id: str | None = None
    geonames_name: str | None = None
    country: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    bounds: list[float] | None = None


class Variant(BaseModel):
    """Mentions that nothing tells apart, and why they are part of their entity."""

    names: list[str]
    type: str
    born: str | None
    mentions: int
    documents: list[str] = Field(description="The first hundred.")
    reason: str


class ExplainedEntity(KnownEntity):
    variants: list[Variant]


class Evidence(BaseModel):
    document: str
    url: str | None
    sentence: str
    spans: list[Span]
    pages: list[int] = Field(description="From 1. Empty unless the document has pages.")
    confidence: float
    extractor: str
    reasoning: str | None = None

    @field_validator("spans", mode="before")
    @classmethod
    def _pair_up(cls, edges: list[object]) -> list[object]:
        """The graph stores starts and ends in one flat list."""
        if not edges or not isinstance(edges[0], int):
            return edges
        return [
            {"start": start, "end": end} for start, end in zip(edges[::2], edges[1::2], strict=True)
        ]


class KnownFact(BaseModel):
    subject: KnownEntity
    relation: str
    property: str | None
    object: KnownEntity
    confidence: float
    support: int = Field(description="How many documents claim it, counting copies once.")
    first_seen: str | None = None
    last_seen: str | None = None
    inferred: bool
    evidence: list[Evidence]


class Selection(BaseModel, frozen=True):
    """The part of the graph to export. An empty list means all."""

    min_confidence: float = 0
    relations: list[str] = []
    documents: list[str] = []
    inferred: bool = True

    @classmethod
    def of(
        cls,
        min_confidence: float,
        relations: Iterable[str],
        documents: Iterable[str],
        inferred: bool,
    ) -> "Selection":
        return cls(
            min_confidence=min_confidence,
            relations=distinct_names(relations),
            documents=distinct_names(documents),
            inferred=inferred,
        )


def distinct_names(names: Iterable[str]) -> list[str]:
    """A lone string is one name, not its letters."""
    return [names] if isinstance(names, str) else sorted(set(names))
