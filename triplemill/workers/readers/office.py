"""Word, Hangul and spreadsheet files."""

from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

from triplemill.schemas.errors import InputError
from triplemill.workers.readers import limits
from triplemill.workers.readers.markup import html_text, paragraphs

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
ENCRYPTED = "The file is encrypted. Save it without a password."


def read_docx(content: bytes) -> dict[str, Any]:
    import mammoth

    _archive(content, limits.XML_BYTES).close()
    converted = mammoth.convert_to_html(
        BytesIO(content), convert_image=lambda _: [], include_embedded_style_map=False
    )
    return {"text": html_text(converted.value)}


def read_hwpx(content: bytes) -> dict[str, Any]:
    from hwpx import TextExtractor

    with _archive(content, limits.XML_BYTES) as archive, TextExtractor(archive) as extractor:
        return {"text": paragraphs(extractor.extract_text())}


def read_sheets(content: bytes) -> dict[str, list[list[Any]]]:
    """The cells of each sheet, by its name."""
    from python_calamine import PasswordError, load_workbook

    if not content.startswith(COMPOUND_FILE):
        _archive(content, limits.SHEET_BYTES).close()
    try:
        book = load_workbook(BytesIO(content))
    except PasswordError as error:
        raise InputError(ENCRYPTED) from error
    return {
        name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        for name in book.sheet_names
    }


def _archive(content: bytes, most_bytes: int) -> ZipFile:
    if content.startswith(COMPOUND_FILE):
        raise InputError(
            "The file is encrypted, or in an older format than its name says. "
            "Save it again without a password."
        )
    try:
        archive = ZipFile(BytesIO(content))
    except BadZipFile as error:
        raise InputError(
            "The file is cut off, or not what its name says. Fetch or save it again."
        ) from error
    parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
    if sum(part.file_size for part in parts) > most_bytes:
        raise InputError(f"It unpacks to over {most_bytes >> 20} MB of XML. Divide it.")
    manifests = (archive.read(part) for part in parts if part.filename == "META-INF/manifest.xml")
    if any(part.flag_bits & 1 for part in parts) or b"encryption-data" in b"".join(manifests):
        raise InputError(ENCRYPTED)
    return archive
