import gzip
import json

import pytest

from triplemill.schemas.documents import LONGEST_TEXT, Document
from triplemill.workers import readers
from triplemill.workers.sources import read_sources

PROSE = "Zoë lives in Köln.\nShe is a baker.\n"


def read(tmp_path, *sources):
    items = list(read_sources(sources, tmp_path / "data"))
    documents = [item for item in items if isinstance(item, Document)]
    return documents, [str(item) for item in items if not isinstance(item, Document)]


def row(identifier, text="Words."):
    return json.dumps({"id": identifier, "text": text}, ensure_ascii=False)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", PROSE.encode("utf-8-sig")),
        ("A.TXT", PROSE.replace("\n", "\r\n").encode()),
        ("a.txt.gz", gzip.compress(PROSE.encode())),
        ("a.jsonl", f"\r\n{row(1, PROSE)}\r\n\r\n".encode("utf-8-sig")),
        ("a.jsonl.gz", gzip.compress(row(1, PROSE).encode())),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    documents, failures = read(tmp_path, tmp_path / name)
    assert ([document.text for document in documents], failures) == ([PROSE], [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "is empty"),
        ("a.jsonl", b"\n \n", "is empty"),
        ("a.txt", PROSE.encode("cp1252"), "Save it as UTF-8"),
        ("a.txt", "plain".encode("utf-16-le"), "Save it as UTF-8"),
        ("a.jsonl", f"{row(1)}\n{row(2)}\n".encode("utf-16"), "Save it as UTF-8"),
        ("a.txt.gz", gzip.compress(PROSE.encode())[:-12], "cannot be read"),
        ("a.txt.gz", gzip.compress(b"x" * (LONGEST_TEXT + 1)), "over 2,000,000 characters"),
        ("a.pdf", b"%PDF", "not supported"),
    ],
)
def test_a_bad_file_fails_once_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    documents, [failure] = read(tmp_path, tmp_path / name)
    assert not documents
    assert name in failure
    assert cause in failure


def test_a_bad_line_fails_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "LONGEST_LINE", 5000)
    lines = [
        row(1),
        '{"id": 2, "te',
        "[1]",
        '{"id": 3}',
        row(4, "x" * 20000),
        "[" * 4000,
        row(5, "a\u2028b"),
    ]
    (tmp_path / "a.jsonl").write_bytes("\n".join(lines).encode() + b'\n{"id": "\xff"}')
    documents, failures = read(tmp_path, tmp_path / "a.jsonl")
    assert [document.id for document in documents] == ["1", "5"]
    causes = [
        "2: The line is not valid JSON",
        "3: The line is not a JSON object",
        '4: "text" is missing',
    ]
    causes += ["5: The line is over", "6: The line is not valid JSON", "8: It is not UTF-8"]
    assert all(
        f"a.jsonl:{cause}" in failure for cause, failure in zip(causes, failures, strict=True)
    )


def test_files_of_one_name_are_two_documents_from_any_working_directory(tmp_path, monkeypatch):
    for folder in ("one", "two", ".hidden", "data"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(PROSE)
    (tmp_path / "one" / "loop").symlink_to(tmp_path)
    documents, failures = read(tmp_path, tmp_path)
    monkeypatch.chdir(tmp_path / "one")
    assert (len(documents), failures) == (2, [])
    assert read(tmp_path, "a.txt", "../two", "a.txt") == (documents, [])


def test_a_second_document_under_one_id_does_not_replace_the_first(tmp_path):
    documents, [failure] = read(
        tmp_path, [{"id": "a", "text": "One."}, {"id": "a", "text": "Two."}]
    )
    assert [document.text for document in documents] == ["One."]
    assert failure.startswith("document 2: The id 'a' is taken by document 1")
