"""What a user can say against the graph. Entities are named by any id that they have had."""

from typing import Literal, TypeAlias

from pydantic import BaseModel, Field


class Merge(BaseModel, frozen=True, extra="forbid"):
    kind: Literal["merge"]
    entities: tuple[str, str]


class Split(BaseModel, frozen=True, extra="forbid"):
    kind: Literal["split"]
    entity: str
    documents: list[str] = Field([], description="Its mentions in these become a new entity.")
    mentions: list[str] = Field([], description="And so do these mentions.")


class Reject(BaseModel, frozen=True, extra="forbid"):
    kind: Literal["reject"]
    subject: str
    relation: str
    object: str


Request: TypeAlias = Merge | Split | Reject


class Correction(BaseModel, frozen=True):
    id: str
    kind: Literal["merge", "split", "reject"]
    summary: str
