"""The user's labels: JSON Lines in the shape that `extract` writes."""

import io
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from triplemill.schemas.documents import parse_document
from triplemill.schemas.errors import InputError
from triplemill.schemas.labels import LabelledText
from triplemill.workers.readers.formats import failure, suffix
from triplemill.workers.readers.json_rows import json_items, json_lines
from triplemill.workers.readers.unpacking import Unpacked

MOST_PROBLEMS = 10


def read_labels(path: Path, language_of: Callable[[str], str]) -> dict[str, list[LabelledText]]:
    """By language. One bad line refuses the file, since heads trained without it would mislead."""
    texts: dict[str, list[LabelledText]] = {}
    problems = []
    rows = json_items if suffix(path.name) == ".json" else json_lines
    try:
        with path.open("rb") as file:
            for place, fields in rows(io.BufferedReader(Unpacked(file, path.suffix == ".gz"))):
                try:
                    text = _labelled(fields)
                    texts.setdefault(language_of(text.text), []).append(text)
                except InputError as error:
                    problems.append(f"{path}:{place}: {error}")
                if len(problems) == MOST_PROBLEMS:
                    break
    except (InputError, OSError, EOFError, UnicodeError, zlib.error) as error:
        problems.append(str(failure(str(path), error)))
    if problems:
        raise InputError(" ".join(problems))
    if not any(text.entities for own in texts.values() for text in own):
        raise InputError(f"{path}: The file labels no entity. See docs/own-relations.md.")
    return texts


def _labelled(fields: Mapping[str, Any] | InputError) -> LabelledText:
    if isinstance(fields, InputError):
        raise fields
    document = parse_document(
        {"id": "row"} | {key: fields[key] for key in fields.keys() & {"text", "title"}}
    )
    try:
        return LabelledText.model_validate({**fields, "title": document.title})
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise InputError(f'"{place}": {problem["msg"]}. Write it as `extract` does.') from error
