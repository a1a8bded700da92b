"""The rows of JSON and JSON Lines."""

import io
import json
from collections.abc import Iterator
from typing import IO, Any

from triplemill.schemas.documents import LONGEST_TEXT
from triplemill.schemas.errors import InputError
from triplemill.workers.readers import limits
from triplemill.workers.readers.prose import NOT_UTF8, SAVE_AS_UTF8, decode
from triplemill.workers.readers.rows import Row
from triplemill.workers.readers.unpacking import read_whole

LONGEST_LINE = 8 * LONGEST_TEXT
SHAPE = '{"id": "a", "text": "..."}'


def json_lines(file: IO[bytes]) -> Iterator[Row]:
    start = file.peek(4)[:4]  # type: ignore[attr-defined]
    text = io.TextIOWrapper(file, json.detect_encoding(start), errors="surrogateescape")
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
        if len(line) > LONGEST_LINE:
            while line and not line.endswith("\n"):
                line = text.readline(LONGEST_LINE)
            cause = f"The line is over {LONGEST_LINE:,} characters. Divide it."
            yield Row(str(number), InputError(cause))
        elif row := line.strip().lstrip("\ufeff"):  # Joined files keep their byte order marks.
            yield Row(str(number), _line(row))


def json_items(file: IO[bytes]) -> Iterator[Row]:
    """Of a list, a lone document, or an object that holds one list."""
    text = decode(read_whole(file, limits.FILE_BYTES))
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") != "Extra data":
            raise InputError(f"It is not valid JSON ({error}). Check the file.") from error
        yield from json_lines(io.BufferedReader(io.BytesIO(text.encode())))
        return
    if isinstance(value, dict) and "text" not in value:
        lists = [each for each in value.values() if isinstance(each, list)]
        value = lists[0] if len(lists) == 1 else value
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        wrong = InputError(f"It is not a JSON object. Write a list of objects such as {SHAPE}.")
        yield Row(f"item {number}", item if isinstance(item, dict) else wrong)


def _line(line: str) -> dict[str, Any] | InputError:
    remedy = f"Write one object a line, such as {SHAPE}."
    if NOT_UTF8.search(line):
        return InputError(SAVE_AS_UTF8)
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        place = f" at column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        reason = getattr(error, "msg", str(error)).removesuffix(" at")
        return InputError(f"The line is not valid JSON ({reason}{place}). {remedy}")
    return row if isinstance(row, dict) else InputError(f"The line is not a JSON object. {remedy}")
