import csv
import io
import json

from triplemill.services.output import RowFormat, write_rows

ROWS = [
    {"name": '=HYPERLINK("x")', "count": -2, "more": ["é"]},
    {"name": 'a,"b"\n[red]c\x1b[2J', "count": None, "more": True},
]


def written(rows, style):
    output = io.StringIO(newline="")
    write_rows(rows, style, output)
    return output.getvalue()


def test_json_is_an_array_of_row_objects():
    assert json.loads(written(ROWS, RowFormat.JSON)) == ROWS
    assert json.loads(written([], RowFormat.JSON)) == []


def test_csv_text_never_becomes_a_formula():
    assert list(csv.reader(io.StringIO(written(ROWS, RowFormat.CSV), newline=""))) == [
        ["name", "count", "more"],
        ['\'=HYPERLINK("x")', "-2", '["é"]'],
        [ROWS[1]["name"], "", "true"],
    ]


def test_nor_does_it_where_a_semicolon_ends_a_cell():
    rows = [{"a": "x;=1+1; - y", "b": ["x;@SUM(1)"]}]
    assert list(csv.reader(io.StringIO(written(rows, RowFormat.CSV))))[1] == [
        "x;'=1+1; - y",
        '["x;\'@SUM(1)"]',
    ]


def test_a_table_shows_markup_and_escape_codes_as_text():
    table = written(ROWS, RowFormat.TABLE)
    assert "[red]c\ufffd[2J" in table
    assert "\x1b" not in table
