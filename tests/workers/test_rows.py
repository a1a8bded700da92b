"""Files that hold a document a row."""

import gzip
import json
from datetime import datetime

import pytest
from files import read_saved, row, workbook

from triplemill import Document
from triplemill.workers.readers import json_rows

TEXT = "Zoë lives in Köln,\nwhere she bakes."
FIELDS = {"id": 7, "text": TEXT, "date": "2024-03-01", "Desk": "arts"}
LINE = json.dumps(FIELDS, ensure_ascii=False)
CSV = f'id,text,date,Desk\n7,"{TEXT}",2024-03-01,arts\n'
SHEET = [
    ["Cuttings"],
    [],
    ["ID", "Content", "Date", "Desk"],
    [7, TEXT, datetime(2024, 3, 1), "arts"],
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", f"\r\n{LINE}\r\n\r\n".encode("utf-8-sig")),
        ("a.jsonl", f"{LINE}\r\n".encode("utf-16")),
        ("a.jsonl.gz", gzip.compress(LINE.encode())),
        ("a.json", LINE),
        ("a.json", f"[{LINE}]".encode("cp1252")),
        ("a.json", f'{{"count": 1, "articles": [{LINE}]}}'),
        ("a.json", f"{LINE}\n{LINE}\n"),
        ("a.csv", CSV),
        ("a.csv", CSV.replace("\n", "\r\n").encode("cp1252")),
        ("a.csv", f'Cuttings;;;\n\n ID ;Text;Date;Desk\n;;;\n7;"{TEXT}";1 March 2024;arts;\n'),
        ("a.tsv", f'id\ttext\tdate\tDesk\n7\t"{TEXT}"\t2024-03-01\tarts\n'.encode("utf-16")),
        ("a.xlsx", workbook(Notes=[["Nothing here"]], Rows=SHEET)),
    ],
    ids=lambda value: value[:8] if isinstance(value, str) else "",
)
def test_a_row_reads_the_same_however_it_was_saved(tmp_path, name, content):
    assert read_saved(tmp_path, name, content) == ([Document(**FIELDS)], [])


def test_a_row_without_an_id_keeps_the_one_it_is_given_when_it_moves(tmp_path):
    first, _ = read_saved(tmp_path, "a.csv", "text\nOne, and more.\nTwo.\n")
    second, _ = read_saved(tmp_path, "a.csv", "text\nNew.\nTwo.\nOne, and more.\n")
    assert second[:0:-1] == first
    assert [each.text for each in first] == ["One, and more.", "Two."]
    assert first[0].id.startswith(f"{tmp_path.resolve() / 'a.csv'}#")


@pytest.mark.parametrize(
    ("name", "content", "good", "causes"),
    [
        ("a.jsonl", b"\n \n", 0, [": The file is empty"]),
        ("a.json", f"[{LINE}", 0, [": It is not valid JSON"]),
        ("a.json", f"[3, {LINE}]", 1, [":item 1: It is not a JSON object"]),
        ("a.csv", "id,words\n1,One.\n", 0, [": No column holds the text"]),
        ("a.csv", "text,Text\nOne.,Two.\n", 0, [': Two columns are named "text"']),
        ("a.csv", "id,text\n", 0, [": The file is empty"]),
        ("a.csv", 'id,text\n1,a,b\n2,\n3,Fine.\n4,"Cut', 1,
         [":2: The row has 3 fields", ':3: "text" is empty', ":5: The row is not valid CSV"]),
        ("a.xlsx", workbook(A=[["text", "date"], ["One.", "03/04/2024"], ["Two."]]), 1,
         [':A!2: "date" \'03/04/2024\' is ambiguous']),
        ("a.xlsx", workbook(A=SHEET)[:-100], 0, [": The file is cut off"]),
    ],
    ids=lambda value: value[:8] if isinstance(value, str) else "",
)  # fmt: skip
def test_a_bad_row_fails_alone_with_its_place(tmp_path, name, content, good, causes):
    documents, failures = read_saved(tmp_path, name, content)
    assert len(documents) == good
    for cause, failure in zip(causes, failures, strict=True):
        assert name + cause in failure


def test_a_bad_line_fails_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(json_rows, "LONGEST_LINE", 5000)
    lines = [row(1), '{"id": 2, "te', "[1]", '{"id": 3}', row(4, "x" * 20000), "[" * 4000]
    content = "\n".join([*lines, row(5, "a\u2028b")]).encode() + b'\n{"id": "\xff"}'
    documents, failures = read_saved(tmp_path, "a.jsonl", content)
    assert [document.id for document in documents] == ["1", "5"]
    causes = ["2: The line is not valid JSON", "3: The line is not a JSON object"]
    causes += ['4: "text" is missing', "5: The line is over", "6: The line is not valid JSON"]
    for cause, failure in zip([*causes, "8: It is not UTF-8"], failures, strict=True):
        assert f"a.jsonl:{cause}" in failure
