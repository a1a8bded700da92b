"""Files that are one document each."""

import gzip
import textwrap
from unicodedata import normalize

import pytest
from files import SCAN, hangul, pdf, read_saved, with_part, word

from triplemill.workers.readers.prose import clean

ENGLISH = "Zoë Dahl’s mother, a well-known “engineer”, lives in Köln. She is a baker."
KOREAN = "김구는 해주에서 태어났다. 그는 정치인이다."
APOSTROPHE = "Curie’s laboratory is in Paris."
PAGE = """<!doctype html><html><head><title>A baker</title><script>var a = "Oslo"</script></head>
<body><header><h1>Daily News</h1></header><nav><a href="/">Home</a></nav>
<div class="sidebar">Elvis lives in Memphis.</div>%s<footer>© Acme Ltd.</footer></body></html>"""


def saved_in(text, *encodings):
    return [(text, "a.txt", text.encode(encoding)) for encoding in encodings]


@pytest.mark.parametrize(
    ("prose", "name", "content"),
    [
        *saved_in(ENGLISH, "utf-8", "utf-8-sig", "utf-16", "cp1252"),
        *saved_in(KOREAN, "utf-8", "utf-16", "cp949"),
        *saved_in(APOSTROPHE, "cp1252", "cp949"),
        (ENGLISH, "a.txt", b"\xfe\xff" + ENGLISH.encode("utf-16-be")),
        (ENGLISH, "a.txt", normalize("NFD", ENGLISH)),
        (KOREAN, "a.txt", normalize("NFD", KOREAN)),
        (ENGLISH, "A.TXT", "\r\n".join(textwrap.wrap(ENGLISH, 28))),
        (ENGLISH, "a.txt.gz", gzip.compress(ENGLISH.encode())),
        (
            ENGLISH,
            "a.md",
            ENGLISH.replace("Köln", "[**Köln**](http://a.example)") + "\n```\nx\n```",
        ),
        (
            ENGLISH,
            "a.html",
            PAGE % f"<article><p>{ENGLISH}<sup><a href='#n'>[1]</a></sup></article>",
        ),
        (ENGLISH, "a.htm", (PAGE % f"<div><p>{ENGLISH}</p></div>").encode("cp1252")),
        (ENGLISH, "a.docx", word(ENGLISH)),
        (KOREAN, "a.hwpx", hangul(KOREAN)),
        (ENGLISH, "a.pdf", pdf(textwrap.wrap(ENGLISH, 28))),
        (ENGLISH, "a.pdf.gz", gzip.compress(pdf([ENGLISH.split("neer")[0] + "-"], [ENGLISH[37:]]))),
    ],
    ids=lambda value: value[:8] if isinstance(value, str) else "",
)
def test_prose_reads_the_same_however_it_was_saved(tmp_path, prose, name, content):
    documents, failures = read_saved(tmp_path, name, content)
    assert ([" ".join(each.text.split()) for each in documents], failures) == ([prose], [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "# Life\n- One\n- Two\n  lines\n\n| a | b |\n|-|-|\n"),
        ("a.html", "<h1>Life</h1><ul><li>One<li>Two<br>lines</ul><table><tr><td>a<td>b</table>"),
        ("a.docx", word("Life", "One", "Two lines", table=[["a b"]])),
    ],
    ids=["md", "html", "docx"],
)
def test_headings_items_and_table_rows_stay_apart(tmp_path, name, content):
    [document], _ = read_saved(tmp_path, name, content)
    assert document.text == "Life\n\nOne\n\nTwo lines\n\na b"


def test_a_word_file_keeps_its_notes_and_its_arrows(tmp_path):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    run = '<w:r><w:t>Sales ↑ in Oslo.</w:t><w:footnoteReference w:id="2"/></w:r>'
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>A note.</w:t></w:r></w:p></w:footnote>'
    body = f"<w:document {space}><w:body><w:p>{run}</w:p></w:body></w:document>"
    content = with_part(word(), "word/document.xml", body)
    content = with_part(content, "word/footnotes.xml", f"<w:footnotes {space}>{note}</w:footnotes>")
    [document], _ = read_saved(tmp_path, "a.docx", content)
    assert document.text == "Sales ↑ in Oslo.\n\nA note."


def test_front_matter_gives_fields(tmp_path):
    [document], _ = read_saved(tmp_path, "a.md", "---\ntitle: Zoë\ndate: 2024-03-01\n---\nWords.")
    assert (document.title, document.date, document.text) == ("Zoë", "2024-03-01", "Words.")


@pytest.mark.parametrize(
    "word",
    ["War|saw", "Lind|qvist", "Black|well", "UNI|VERSITY", "under|stand", "Polish-|born",
     "London-|based", "Jean-|Paul", "well-|known", "1914-|1918", "COVID-|19"],
)  # fmt: skip
def test_a_hyphen_at_a_line_end_stays_only_in_a_compound(word):
    assert clean(word.replace("-|", "|").replace("|", "-\r\n")) == word.replace("|", "")


def test_a_pdf_loses_its_running_lines_and_knows_its_pages(tmp_path):
    pages = [["# Life", "Marie Curie was born in"], ["Warsaw. She moved."], SCAN, ["The end."]]
    [document], _ = read_saved(tmp_path, "a.pdf", pdf(*pages, header="Annual report"))
    assert document.text.split("\n\n")[1:] == [
        "Life",
        "Marie Curie was born in Warsaw. She moved. The end.",
    ]
    assert document.scanned_pages == [3]

    def pages_of(words):
        return document.pages_of([(at := document.text.index(words), at + len(words))])

    assert [pages_of(each) for each in ("in Warsaw", "Warsaw", "The end.")] == [[1, 2], [2], [4]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", "plain".encode("utf-16-le"), "Save it as UTF-8"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        ("a.txt.gz", gzip.compress(ENGLISH.encode())[:-12], "cut off"),
        ("a.txt.gz", b"plain", "cannot be read"),
        ("a.txt", "x " * 1_000_001, "over 2,000,000 characters"),
        ("a.pdf", pdf(SCAN, SCAN, header="Scanned"), "Run OCR"),
        ("a.pdf", pdf([]), "no text"),
        ("a.pdf", pdf([ENGLISH], encrypt="secret"), "encrypted"),
        ("a.pdf", pdf([ENGLISH], [ENGLISH])[:-200], "cut off"),
        ("a.pdf", b"%PDF-1.4 nonsense %%EOF", "damaged"),
        ("a.pdf", "<html>Sign in</html>", "not a PDF"),
        ("a.docx", word(ENGLISH)[:-200], "cut off"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "encrypted"),
        ("a.docx", word(), "empty of text"),
        ("a.hwpx", word(ENGLISH), "empty of text"),
        ("a.html", PAGE % "<div id='root'></div>", "no article"),
        ("a.rtf", "{\\rtf1}", "not supported"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_bad_file_fails_once_with_its_cause(tmp_path, name, content, cause):
    documents, [failure] = read_saved(tmp_path, name, content)
    assert not documents
    assert f"{name}: " in failure
    assert cause in failure
