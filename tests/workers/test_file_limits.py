"""Small files that would cost a great deal, read under a cap on memory and time."""

import gzip
import io
import os
import resource
import subprocess
import sys
import zlib

import openpyxl
from files import pdf, read_saved, with_part, word

from triplemill.workers.readers import limits

READ = """
import sys
from pathlib import Path
from triplemill.workers.sources import read_sources
for item in read_sources(sys.argv[1:], Path("data")):
    print(getattr(item, "text", item))
"""


def pdf_of(stream):
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>\n%%%%EOF"
    ) % (len(packed := zlib.compress(stream, 1)), packed)


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "x"
    book.save(output := io.BytesIO())
    return output.getvalue()


def test_each_is_refused_and_the_next_file_is_read(tmp_path):
    megabytes = gzip.compress((b" " * 63 + b"\n") * 2**18)
    files = {
        "1.txt.gz": (megabytes * 600, "unpacks to over 200 times"),
        "2.jsonl.gz": (megabytes * 600, "unpacks to over 200 times"),
        "3.docx": (with_part(word("a"), "word/document.xml", bytes(2**26)), "over 64 MB of XML"),
        "4.pdf": (pdf(*[[]] * 5001), "over 5,000 pages"),
        "5.pdf": (pdf_of(b"0 0 1 1 re f\n" * 8_000_000), "MB of memory"),
        "6.xlsx": (far_corner(), "too large"),
        "7.pdf": (b"", "over 256 MB"),
        "8.pdf": (pdf(["Still here."]), "Still here."),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    os.truncate(tmp_path / "7.pdf", 2**36)
    result = subprocess.run(
        [sys.executable, "-c", READ, tmp_path],
        capture_output=True,
        text=True,
        timeout=60,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)),
    )
    for line, (_, cause) in zip(result.stdout.splitlines(), files.values(), strict=True):
        assert cause in line, result.stderr


def test_a_file_that_takes_too_long_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 1)
    _, [failure] = read_saved(tmp_path, "a.md", "*a* [b](c)\n\n" * 500_000)
    assert "takes over 1 seconds" in failure
