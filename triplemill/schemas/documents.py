"""A document as users give it."""

import hashlib
import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from datetime import date as Date
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, JsonValue, ValidationError, field_validator

from triplemill.schemas.dates import absolute_date
from triplemill.schemas.errors import InputError

LONGEST_TEXT = 2_000_000
LONGEST_LABEL = 2_000


def _number_as_text(value: object) -> object:
    return str(value) if type(value) is int else value


def _blank_as_none(value: object) -> object:
    is_blank = value != value or (isinstance(value, str) and not value.strip())  # NaN is blank.
    return None if is_blank else _number_as_text(value)


Label = Annotated[str, Field(max_length=LONGEST_LABEL)]


class Document(BaseModel, frozen=True, extra="allow"):
    """Any other keyword becomes a field of the document's node."""

    __pydantic_extra__: dict[str, JsonValue]

    id: Annotated[Label, Field(min_length=1), BeforeValidator(_number_as_text)]
    text: Annotated[str, Field(max_length=LONGEST_TEXT)]
    title: Annotated[Label | None, BeforeValidator(_blank_as_none)] = None
    date: Annotated[str | None, BeforeValidator(_blank_as_none)] = None
    """ISO 8601: a year, a month, a day or a time."""
    url: Annotated[str | None, BeforeValidator(_blank_as_none)] = None

    @field_validator("text")
    @classmethod
    def _require_words(cls, text: str) -> str:
        if not re.search(r"[^\s\ufeff]", text):
            raise ValueError("is empty")
        return text

    @field_validator("date", mode="before")
    @classmethod
    def _accept_date_objects(cls, value: object) -> object:
        return value.isoformat() if isinstance(value, Date) else value

    @field_validator("date")
    @classmethod
    def _standardise_date(cls, value: str | None) -> str | None:
        if value is None:
            return None
        try:
            moment = datetime.fromisoformat(value.strip())
        except ValueError:
            if standard := absolute_date(value[:100]):
                return standard
            raise ValueError(
                f"{value[:40]!r} is ambiguous or no date; write it as 2024-03-01"
            ) from None
        return moment.isoformat() if ":" in value else moment.date().isoformat()

    @property
    def day(self) -> Date | None:
        return Date.fromisoformat(self.date[:10]) if self.date and len(self.date) >= 10 else None

    def pages_of(self, spans: Iterable[tuple[int, int]]) -> list[int]:
        """By the field `page_starts`, which a PDF has."""
        if not (starts := self._page_starts):
            return []
        ends = ((bisect_right(starts, start), bisect_left(starts, end)) for start, end in spans)
        return sorted({page for first, last in ends for page in range(first, last + 1)})

    @cached_property
    def _page_starts(self) -> list[int]:
        given = self.__pydantic_extra__.get("page_starts")
        starts = [each for each in given if type(each) is int] if isinstance(given, list) else []
        return starts if starts[:1] == [0] and sorted(starts) == given else []

    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.model_dump(), sort_keys=True).encode()).hexdigest()[
            :32
        ]


def parse_document(row: Mapping[str, Any]) -> Document:
    try:
        document = Document.model_validate(row)
        json.dumps(document.model_dump(), ensure_ascii=False).encode()
    except ValidationError as error:
        problem = error.errors()[0]
        field = problem["loc"][0] if problem["loc"] else "row"
        limit = problem.get("ctx", {}).get("max_length", 0)
        cause = {
            "missing": "is missing",
            "string_type": "is not a string",
            "string_too_short": "is empty",
            "string_too_long": f"is over {limit:,} characters",
            "value_error": problem["msg"].removeprefix("Value error, "),
        }.get(problem["type"], f"is not valid ({problem['msg']})")
        raise InputError(f'"{field}" {cause}. Correct the document and run again.') from error
    except UnicodeError as error:
        raise InputError(
            "A field holds half of a surrogate pair. Remove it and run again."
        ) from error
    return document
