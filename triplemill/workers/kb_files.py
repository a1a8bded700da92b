"""The rows of a KB file: JSON Lines, a Wikidata dump or CSV, plain or compressed."""

import bz2
import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

from triplemill.schemas.errors import InputError
from triplemill.schemas.kb import KbEntry, KbType
from triplemill.workers.readers.prose import NOT_UTF8, SAVE_AS_UTF8
from triplemill.workers.readers.tables import csv_records

LONGEST_LINE = 32_000_000
LONGEST_ID = 300
LONGEST_NAME = 500
LANGUAGES = ("en", "mul", "ko")
COLUMNS = ("id", "name", "aliases", "type", "description")
SYNONYMS = {"alias": "aliases", "types": "type"}
OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}
# Extracts of Wikidata's N-Triples often keep its escapes in their names.
ESCAPED = re.compile(r"\\u(?![Dd][89A-Fa-f]|000)([0-9A-Fa-f]{4})")
UNPRINTABLE = re.compile("[\0-\x08\ud800-\udfff]")


class Row(NamedTuple):
    line: int
    content: KbEntry | InputError


def read_kb_rows(path: Path, name: str) -> Iterator[Row]:
    """`name` gives the format. Entries that have no name in our languages are left out."""
    suffixes = Path(name.lower()).suffixes
    opener = OPENERS[suffixes.pop()] if suffixes and suffixes[-1] in OPENERS else open
    kind = suffixes[-1] if suffixes else ""
    if kind not in (".csv", ".tsv", ".json", ".jsonl", ".ndjson"):
        raise InputError(f"{name}: This kind of KB is not supported. Give .csv, .json or .jsonl.")
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            lines = _lines(file, name)
            yield from _table_rows(lines, name) if kind in (".csv", ".tsv") else _json_rows(lines)
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{name}: It cannot be read ({reason}). Check the file.") from error


def _lines(file: IO[str], name: str) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
        if NOT_UTF8.search(line) or "\0" in line:
            raise InputError(f"{name}:{number}: {SAVE_AS_UTF8}")
        if len(line) > LONGEST_LINE:
            raise InputError(
                f"{name}:{number}: The line is over {LONGEST_LINE:,} characters. "
                "Write one entry a line."
            )
        yield line


def _table_rows(lines: Iterator[str], name: str) -> Iterator[Row]:
    no_header = (
        f"{name}:1: The first row must name each column once: id and name, "
        "and if you have them aliases, type and description."
    )
    for line, row in csv_records(lines, _table_header, no_header):
        yield Row(line, row if isinstance(row, InputError) else _table_entry(row))


def _table_header(cells: Sequence[str]) -> list[str] | None:
    header = [SYNONYMS.get(column := cell.strip().lower(), column) for cell in cells]
    is_header = {"id", "name"} <= set(header) and all(header.count(one) < 2 for one in COLUMNS)
    return header if is_header else None


def _table_entry(row: Mapping[str, str]) -> KbEntry | InputError:
    if not row.get("name", "").strip():
        return InputError("The name is empty. Give the entry a name.")
    aliases, types = (re.split(r"[|;\r\n]", row.get(column, "")) for column in ("aliases", "type"))
    try:
        return _entry(row.get("id"), [row["name"], *aliases], types, row.get("description"))
    except InputError as error:
        return error


def _json_rows(lines: Iterable[str]) -> Iterator[Row]:
    """A Wikidata dump is JSON Lines too, but for its brackets and the comma after each line."""
    unclosed, number = False, 0
    for number, line in enumerate(lines, 1):
        text = line.strip().lstrip("\ufeff").removesuffix(",")
        if text in ("[", "]"):
            unclosed = text == "["
        elif text:
            try:
                yield from (Row(number, entry) for entry in _json_entries(text) if entry.name)
            except InputError as error:
                yield Row(number, error)
    if unclosed:
        yield Row(number, InputError("The dump is cut off: it has no closing ]. Fetch it again."))


def _json_entries(text: str) -> list[KbEntry]:
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        raise InputError(
            f"The line is not valid JSON ({reason}). Write one entry a line."
        ) from error
    try:
        return [
            _listed_entry(row) if "qid" in row else _wikidata_entry(row)
            for row in (parsed if isinstance(parsed, list) else [parsed])
            if row.get("type") not in ("property", "lexeme")
        ]
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            'The line is neither a Wikidata entity nor like {"qid": "Q1", "label": "...", '
            '"aliases": [], "types": []}. Correct it.'
        ) from error


def _listed_entry(row: Mapping[str, Any]) -> KbEntry:
    def listed(key: str) -> list[Any]:
        if not isinstance(values := row.get(key) or [], list):
            raise InputError(f"`{key}` is not a list. Write it as a list of strings.")
        return values

    names = [row["label"], row.get("wikipedia_title"), *listed("aliases")]
    names += [row.get("label_ko"), *listed("aliases_ko")]
    names = [ESCAPED.sub(_unescaped, name) if isinstance(name, str) else name for name in names]
    types = listed("types") or listed("codex_types")
    entry = _entry(row["qid"], names, types, row.get("description"))
    labels = row.get("type_labels") or {}
    kinds = [KbType(kind.id, _text(labels.get(kind.id)) or kind.id) for kind in entry.types]
    return entry._replace(types=kinds)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16))


def listed_line(entry: KbEntry) -> str:
    """As a line that reads back the same."""
    row = {"qid": entry.id, "label": entry.name, "aliases": entry.aliases}
    types = {"types": [kind.id for kind in entry.types], "type_labels": dict(entry.types)}
    return f"{json.dumps({**row, **types, 'description': entry.description})}\n"


def _wikidata_entry(row: Mapping[str, Any]) -> KbEntry:
    # A dump writes an empty map as [].
    labels = row["labels"] or {}
    aliases, descriptions, claims, sites = (
        row.get(key) or {} for key in ("aliases", "descriptions", "claims", "sitelinks")
    )
    names = [labels[language]["value"] for language in LANGUAGES if language in labels]
    names.append(sites.get("enwiki", {}).get("title"))
    names += [alias["value"] for language in LANGUAGES for alias in aliases.get(language, ())]
    classes = [
        claim["mainsnak"]["datavalue"]["value"]
        for claim in claims.get("P31", ())
        if "datavalue" in claim["mainsnak"] and claim.get("rank") != "deprecated"
    ]
    types = [one.get("id") or f"Q{one['numeric-id']}" for one in classes]
    return _entry(row["id"], names, types, descriptions.get("en", {}).get("value"))


def _entry(identifier: Any, names: list[Any], types: list[Any], description: Any) -> KbEntry:
    if not (identifier := _text(identifier)):
        raise InputError("The id is empty. Give the entry an id.")
    names, types = (list(dict.fromkeys(filter(None, map(_text, own)))) for own in (names, types))
    if len(identifier) > LONGEST_ID or any(len(each) > LONGEST_NAME for each in names + types):
        raise InputError(
            f"An id is over {LONGEST_ID} characters, or a name or type over {LONGEST_NAME}. "
            "Shorten it."
        )
    kinds = [KbType(each, each) for each in types]
    return KbEntry(identifier, names[0] if names else "", names[1:], kinds, _text(description))


def _text(value: Any) -> str:
    if value is not None and (not isinstance(value, str) or UNPRINTABLE.search(value)):
        raise InputError(f"{value!r:.60} is not printable text. Correct it.")
    return " ".join((value or "").split())
