"""Builds files with the libraries that people's own programs use."""

import io
import json
import zipfile

import docx
import openpyxl
from hwpx import HwpxDocument
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from triplemill.schemas.documents import Document
from triplemill.workers.sources import read_sources

SCAN = None


def read(tmp_path, *sources):
    items = list(read_sources(sources, tmp_path / "data"))
    documents = [item for item in items if isinstance(item, Document)]
    return documents, [str(item) for item in items if not isinstance(item, Document)]


def read_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read(tmp_path, tmp_path / name)


def row(identifier, text="Words."):
    return json.dumps({"id": identifier, "text": text}, ensure_ascii=False)


def pdf(*pages, header=None, **options):
    """A page is its lines, or SCAN. "# " begins a heading."""
    canvas = Canvas(output := io.BytesIO(), invariant=True, **options)
    for number, lines in enumerate(pages, 1):
        if lines is SCAN:
            canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 0, 0, 595, 842)
        for at, line in enumerate(lines or ()):
            canvas.setFont("Times-Roman", 16 if line.startswith("# ") else 11)
            canvas.drawString(72, 740 - 14 * at, line.removeprefix("# "))
        if header:
            canvas.setFont("Times-Roman", 9)
            canvas.drawString(72, 810, header)
            canvas.drawString(300, 30, f"Page {number} of {len(pages)}")
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def word(*paragraphs, table=()):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    for cells in table:
        for cell, text in zip(document.add_table(1, len(cells)).rows[0].cells, cells, strict=True):
            cell.text = text
    document.save(output := io.BytesIO())
    return output.getvalue()


def hangul(*paragraphs):
    document = HwpxDocument.new()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return document.to_bytes()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for cells in rows:
            sheet.append(cells)
    book.save(output := io.BytesIO())
    return output.getvalue()


def with_part(archive, name, content):
    with (
        zipfile.ZipFile(io.BytesIO(archive)) as old,
        zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for part, data in {
            **{each: old.read(each) for each in old.namelist()},
            name: content,
        }.items():
            new.writestr(part, data)
    return output.getvalue()
