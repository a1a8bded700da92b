"""Rows as a table, JSON or CSV. Documents' text stays text in each."""

import csv
import json
import re
import shutil
from collections.abc import Iterable
from enum import StrEnum
from itertools import chain
from typing import Any, TextIO

from triplemill.graph.store import Row

CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Where a cell's text would be run. In much of Europe a spreadsheet also starts one at a semicolon.
FORMULA = re.compile(r"""^(?=\s*[=+\-@\uff1d]|[\t\r])|(?<=[;\t\r\n])(?= *"*(?:[=@]|[+\-]\S))""")


class ReportFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


class RowFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def write_rows(rows: Iterable[Row], style: RowFormat, output: TextIO) -> None:
    # Taking the first row runs the query, so one that fails at once prints nothing.
    rest = iter(rows)
    first = next(rest, None)
    if first is None:
        output.write({RowFormat.TABLE: "(no rows)\n", RowFormat.JSON: "[]\n"}.get(style, ""))
        return
    writers = {RowFormat.TABLE: _table, RowFormat.JSON: _json, RowFormat.CSV: _csv}
    writers[style](list(first), chain([first], rest), output)


def printable(text: str) -> str:
    """One line that cannot steer a terminal."""
    return CONTROL_CHARACTERS.sub("\ufffd", " ".join(text.split()))


def _json(_: list[str], rows: Iterable[Row], output: TextIO) -> None:
    for number, row in enumerate(rows):
        output.write((",\n " if number else "[") + json.dumps(row, ensure_ascii=False))
    output.write("]\n")


def _csv(columns: list[str], rows: Iterable[Row], output: TextIO) -> None:
    def cell(value: Any) -> str:
        is_number = isinstance(value, int | float)
        return _text(value) if is_number else FORMULA.sub("'", _text(value))

    writer = csv.writer(output)
    writer.writerow(map(cell, columns))
    writer.writerows([cell(row.get(column)) for column in columns] for row in rows)


def _table(columns: list[str], rows: Iterable[Row], output: TextIO) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headers = [Column(Text(printable(column)), overflow="fold") for column in columns]
    table = Table(*headers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(_text(row.get(column)))) for column in columns))
    Console(file=output, width=shutil.get_terminal_size((160, 24)).columns).print(table)


def _text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
