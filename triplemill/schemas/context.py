"""What a QA system is given for a question."""

from typing import Literal

from pydantic import BaseModel, Field

from triplemill.schemas.knowledge import Evidence, KnownEntity

DEFAULT_PASSAGES = 8
MOST_PASSAGES = 100
LONGEST_QUESTION = 2_000
Reason = Literal["named", "linked", "similar"]


class CitedPassage(BaseModel):
    document: str
    title: str | None
    url: str | None
    date: str | None
    start: int
    end: int
    text: str
    score: float
    reason: Reason = Field(
        description="The question names it, such a passage does, or it is only alike."
    )


class CitedFact(BaseModel):
    subject: str
    relation: str
    object: str
    subject_id: str
    object_id: str
    confidence: float
    inferred: bool
    evidence: list[Evidence]


class Context(BaseModel):
    passages: list[CitedPassage]
    facts: list[CitedFact]
    entities: list[KnownEntity] = Field(description="Those that the question names.")
    note: str | None = None
