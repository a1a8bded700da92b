"""A stretch of a text. Offsets count code points, end exclusive."""

from pydantic import BaseModel


class Span(BaseModel, frozen=True):
    start: int
    end: int
