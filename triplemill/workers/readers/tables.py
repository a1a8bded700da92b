"""The rows of CSV files and spreadsheets."""

import csv
import io
import sys
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import islice
from typing import IO, Any

from triplemill.schemas.errors import InputError
from triplemill.workers.readers import limits
from triplemill.workers.readers.contained import contained
from triplemill.workers.readers.office import read_sheets
from triplemill.workers.readers.prose import clean, decode
from triplemill.workers.readers.rows import Row
from triplemill.workers.readers.unpacking import read_whole

LINES_ABOVE_HEADER = 10
OWN_COLUMNS = ("id", "title", "date", "url")
TEXT_COLUMNS = ("text", "content", "body", "article", "본문", "내용")
NO_TEXT_COLUMN = 'No column holds the text. Name one "text" in the header row.'
HeaderFinder = Callable[[Sequence[Any]], list[str] | None]


def csv_rows(file: IO[bytes]) -> Iterator[Row]:
    lines = io.StringIO(decode(read_whole(file, limits.FILE_BYTES)), newline="")
    for line, cells in csv_records(lines, _header, NO_TEXT_COLUMN):
        yield Row(str(line), cells if isinstance(cells, InputError) else _fields(cells))


def sheet_rows(file: IO[bytes]) -> Iterator[Row]:
    """From every sheet that has a text column."""
    found = False
    for name, rows in contained(read_sheets, read_whole(file, limits.FILE_BYTES)).items():
        numbered = enumerate(rows, 1)
        headers = (_header(cells) for _, cells in islice(numbered, LINES_ABOVE_HEADER))
        if header := next(filter(None, headers), None):
            found = True
            for number, cells in numbered:
                if fields := _fields(dict(zip(header, map(_plain, cells), strict=True))):
                    yield Row(f"{name}!{number}", fields)
    if not found:
        raise InputError(NO_TEXT_COLUMN)


def csv_records(
    lines: Iterator[str], find_header: HeaderFinder, if_none: str
) -> Iterator[tuple[int, dict[str, str] | InputError]]:
    """Each with its first line. A spreadsheet may have saved a title above the header."""
    csv.field_size_limit(sys.maxsize)
    for above, text in enumerate(islice(lines, LINES_ABOVE_HEADER), 1):  # noqa: B007
        # Under a header of one column, a comma is only a comma.
        delimiter = max("\x1f,;\t", key=text.count)
        cells = next(csv.reader([text[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
        if header := find_header(cells):
            break
    else:
        raise InputError(if_none)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                cause = f"The row has {len(cells)} fields and the header {len(header)}."
                yield (
                    line,
                    InputError(f"{cause} Put quotes around a field that holds the separator."),
                )
            elif any(cell.strip() for cell in cells):
                yield line, dict(zip(header, cells, strict=False))
            line = above + reader.line_num + 1
    except csv.Error as error:  # After a stray quote, no later row can be trusted.
        cause = f"The row is not valid CSV ({error}), so the rest is unread. Check its quotes."
        yield line, InputError(cause)


def _header(cells: Sequence[Any]) -> list[str] | None:
    names = [str(cell).strip() for cell in cells]
    lowered = [name.lower() for name in names]
    text = next((name for name in TEXT_COLUMNS if name in lowered), None)
    if text is None:
        return None
    own = {text: "text", **{name: name for name in OWN_COLUMNS}}
    header = [own.get(name.lower(), name) or f"column_{at}" for at, name in enumerate(names, 1)]
    if repeated := [name for name in header if header.count(name) > 1]:
        raise InputError(f'Two columns are named "{repeated[0]}". Rename one.')
    return header


def _fields(cells: dict[str, Any]) -> dict[str, Any]:
    fields = {name: cell for name, cell in cells.items() if str(cell).strip()}
    for name in fields.keys() & {"text", *OWN_COLUMNS}:
        fields[name] = clean(str(fields[name])).strip()
    return fields and {"text": "", **fields}


def _plain(cell: object) -> object:
    """A spreadsheet keeps every number as a float."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    if isinstance(cell, date | time):
        is_midnight = isinstance(cell, datetime) and cell.time() == time()
        return cell.isoformat()[: 10 if is_midnight else None]
    return cell if isinstance(cell, str | int | float) else str(cell)
