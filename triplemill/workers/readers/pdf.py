"""A PDF's text, with where each page begins."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple

from triplemill.schemas.documents import LONGEST_TEXT
from triplemill.schemas.errors import InputError
from triplemill.workers.readers import limits
from triplemill.workers.readers.prose import clean

if TYPE_CHECKING:
    from pypdfium2 import PdfPage

LINE = re.compile("[^\r\n\x02\ufffe]+[\x02\ufffe]?")  # PDFium's marks for a hyphen at a line end.
PAGE_NUMBER = re.compile(r"\W*(?:page )?#(?: ?(?:of|/) ?#)?\W*")
MARGIN = 0.1
"""The share of a page's height, at its top and its bottom, where running lines are looked for."""
FEW_CHARACTERS = 80
MOST_SCANNED_SHARE = 0.8


class Line(NamedTuple):
    text: str
    bottom: float
    height: float
    in_margin: bool

    @property
    def pattern(self) -> str:
        return re.sub(r"\d+", "#", self.text.lower())


def read_pdf(content: bytes) -> dict[str, Any]:
    pages, scanned, characters = [], [], 0
    for number, page in enumerate(_open(content), 1):
        pages.append(list(_lines(page)))
        own = sum(len(line.text) for line in pages[-1])
        if own < FEW_CHARACTERS and _is_a_picture(page):
            scanned.append(number)
        if (characters := characters + own) > 2 * LONGEST_TEXT:
            raise InputError(f"The text is over {LONGEST_TEXT:,} characters. Divide it.")
    texts = clean(_flow(_without_running_lines(pages))).rstrip().split("\f")
    if not any(map(str.strip, texts)) or len(scanned) > MOST_SCANNED_SHARE * len(pages):
        raise InputError("The PDF has no text, as a scan has none. Run OCR on it first.")
    starts = list(accumulate(map(len, texts[:-1]), initial=0))
    document = {"text": "".join(texts), "page_starts": starts}
    return document | ({"scanned_pages": scanned} if scanned else {})


def _open(content: bytes) -> Iterator["PdfPage"]:
    import pypdfium2

    if b"%PDF" not in content[:1024]:
        raise InputError("It is not a PDF. Give it the suffix of its format.")
    # PDFium would read what is left of it, and say nothing.
    if b"%%EOF" not in content.rstrip(b"\0 \r\n")[-1024:]:
        raise InputError("The PDF is cut off. Fetch or save it again.")
    try:
        pdf = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise InputError("The PDF is encrypted. Save it without a password.") from error
        raise
    with pdf:
        if len(pdf) > limits.PAGES:
            raise InputError(f"The PDF has over {limits.PAGES:,} pages. Divide it.")
        for page in pdf:
            yield page
            page.close()


def _lines(page: "PdfPage") -> Iterator[Line]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex

    characters = page.get_textpage()
    _, foot, _, top = page.get_bbox()
    for line in LINE.finditer(characters.get_text_range()):
        if letters := [each.start() for each in re.finditer(r"\S", line.group())]:
            middle = line.start() + letters[len(letters) // 2]
            index = FPDFText_GetCharIndexFromTextIndex(characters, middle)
            _, low, _, high = characters.get_charbox(max(index, 0), loose=True)
            text = " ".join(re.sub("[\x02\ufffe]", "-", line.group()).split())
            in_margin = min(high - foot, top - low) < MARGIN * (top - foot)
            yield Line(text, low, high - low, in_margin)


def _is_a_picture(page: "PdfPage") -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    boxes = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(2 * area > page.get_width() * page.get_height())


def _without_running_lines(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """Headers, footers and page numbers would land inside a sentence that crosses pages.

    One at the top of the first page is often the title, and opens the text.
    """

    def outermost(lines: list[Line]) -> set[Line]:
        ordered = sorted(lines, key=lambda line: line.bottom)
        return {line for line in (*ordered[:1], *ordered[-1:]) if line.in_margin}

    counts = Counter(line.pattern for lines in pages for line in outermost(lines))
    kept: list[list[Line]] = []
    for lines in pages:
        numbers = {line for line in outermost(lines) if PAGE_NUMBER.fullmatch(line.pattern)}
        running = {
            line
            for line in outermost(lines) - numbers
            if counts[line.pattern] >= max(len(pages) / 3, 2) and _stands_apart(line, lines)
        }
        body = [line for line in lines if line not in numbers and line not in running]
        title = [line for line in running if not kept and body and line.bottom > body[0].bottom]
        kept.append(title + body)
    return kept


def _stands_apart(line: Line, lines: list[Line]) -> bool:
    gaps = [abs(other.bottom - line.bottom) for other in lines if other is not line]
    return min(gaps, default=0) > 1.5 * line.height


def _flow(pages: Sequence[list[Line]]) -> str:
    """A paragraph ends where the type changes size or the lines stand further apart than usual."""
    steps = [one.bottom - two.bottom for lines in pages for one, two in pairwise(lines)]
    usual = median([step for step in steps if step > 0] or [0])
    parts: list[str] = []
    last, last_at = None, 0
    for number, lines in enumerate(pages):
        parts.append("\f" * bool(number))
        for line in lines:
            if last:
                resized = not 0.85 < line.height / (last.height or 1) < 1.18
                apart = line is not lines[0] and last.bottom - line.bottom > 1.3 * usual
                is_new = (resized or apart) and not line.text[0].islower()
                is_broken = last.text.endswith(("-", "\u2010", "\xad"))
                parts[last_at] += "\n\n" if is_new else "\n" if is_broken else " "
            last, last_at = line, len(parts)
            parts.append(line.text)
    return "".join(parts)
