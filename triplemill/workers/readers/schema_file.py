"""The user's schema file, in TOML. Each error names its line."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import regex

from triplemill.schemas.errors import InputError
from triplemill.schemas.names import tidy
from triplemill.schemas.ontology import (
    RELATIONS,
    VALUE_TYPES,
    EntityType,
    Relation,
    checked_relation,
    checked_type,
)
from triplemill.schemas.user_schema import DEFAULT_MODEL, Schema
from triplemill.workers.readers.formats import failure
from triplemill.workers.readers.prose import decode
from triplemill.workers.readers.unpacking import read_whole

FILE_BYTES = 2**20
MOST_RELATIONS = 100
LONGEST_DESCRIPTION = 300
KEYS = ("keep", "model", "relations")
RELATION_KEYS = ("description", "subject", "object")


def read_schema(path: Path | None) -> Schema:
    if path is None:
        return Schema()
    try:
        with path.open("rb") as file:
            text = decode(read_whole(file, FILE_BYTES))
    except (InputError, OSError) as error:
        raise InputError(str(failure(f"{path} (TRIPLEMILL_SCHEMA)", error))) from error
    return _SchemaFile(path, text).schema()


class _SchemaFile:
    def __init__(self, path: Path, text: str) -> None:
        self._path, self._text = path, "\n".join(re.split(r"\r\n?|\n", text))

    def schema(self) -> Schema:
        try:
            table = tomllib.loads(self._text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            found = re.search(r"at line (\d+)", str(error))
            line = found[1] if found else self._text.rstrip().count("\n") + 1
            reason = re.sub(r" \(at .*", "", str(error))
            raise InputError(
                f"{self._path}:{line}: It is not valid TOML ({reason}). Correct it."
            ) from error
        self._refuse_others(table, KEYS)
        with self._at("relations"):
            tables = table.get("relations", {})
            if not isinstance(tables, dict) or len(tables) > MOST_RELATIONS:
                raise InputError(
                    f"Give up to {MOST_RELATIONS} tables such as [relations.SUPPLIES]."
                )
        with self._at("model"):
            model = _text(table.get("model", DEFAULT_MODEL), "model")
        beside = self._path.parent / model
        return Schema(
            kept=frozenset(self._kept(table.get("keep", list(RELATIONS)))),
            added=tuple(self._relation(name, tables[name]) for name in sorted(tables)),
            model=str(beside.resolve()) if beside.is_dir() else model,
            subject_places=tuple(
                self._place("relations", name, "subject") for name in sorted(tables)
            ),
        )

    def _kept(self, names: object) -> Iterator[str]:
        with self._at("keep"):
            listed = _names(names, "keep")
        for name in listed:
            with self._at("keep", name):
                if name not in RELATIONS:
                    raise InputError(
                        f"There is no built-in relation {name!r}. {_hint(name, RELATIONS)}"
                    )
            yield name

    def _relation(self, name: str, table: Any) -> Relation:
        with self._at("relations", name):
            if checked_relation(name) in RELATIONS:
                raise InputError(f"{name} is built in. List it in `keep`, or choose another name.")
            if not isinstance(table, dict):
                raise InputError(f"Write {name} as a table: [relations.{name}].")
        self._refuse_others(table, RELATION_KEYS, "relations", name)
        with self._at("relations", name):
            if missing := [key for key in RELATION_KEYS if key not in table]:
                raise InputError(f"{name} has no `{missing[0]}`. Add one.")
        with self._at("relations", name, "description"):
            description = tidy(_text(table["description"], "description"))
            if regex.search(r"[^\p{Latin}\P{L}]", description):
                raise InputError(
                    "The model that is asked reads English only. Describe it in English."
                )
        with self._at("relations", name, "subject"):
            if not VALUE_TYPES.isdisjoint(domain := _types(table["subject"], "subject")):
                raise InputError(
                    "A date or a quantity cannot be a subject. Turn the relation round."
                )
        with self._at("relations", name, "object"):
            objects = _types(table["object"], "object")
        return Relation(name, None, domain, objects, description=description)

    def _refuse_others(self, table: dict[str, Any], known: Iterable[str], *path: str) -> None:
        for key in sorted(table.keys() - set(known)):
            with self._at(*path, key):
                if key in KEYS:
                    raise InputError(
                        f"`{key}` is inside a relation. Move it above the first table."
                    )
                raise InputError(f"There is no key {key!r}. {_hint(key, known)}")

    @contextmanager
    def _at(self, *keys: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self._place(*keys)}: {error}") from error

    def _place(self, *keys: str) -> str:
        """TOML's parser keeps no positions, so each key is sought after the one before it."""
        at = 0
        for key in keys:
            follows = r"['\"]?[ \t]*[=.,\]\n]"
            pattern = rf"#.*|(?<![\w-])(?P<key>{re.escape(key)})(?={follows})"
            found = (each for each in re.compile(pattern).finditer(self._text, at) if each["key"])
            at = next((each.end() for each in found), at)
        return f"{self._path}:{self._text.count(chr(10), 0, at) + 1}"


def _text(value: object, key: str) -> str:
    if not isinstance(value, str) or not 0 < len(value.strip()) <= LONGEST_DESCRIPTION:
        raise InputError(
            f"Give `{key}` a text in quotes, of up to {LONGEST_DESCRIPTION} characters."
        )
    return value.strip()


def _names(value: object, key: str) -> list[str]:
    names: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"Give `{key}` a name in quotes, or a list of them.")
    return names


def _types(value: object, key: str) -> frozenset[str]:
    if not (names := _names(value, key)):
        raise InputError(f"`{key}` is empty. Name a type, such as Person.")
    built_in = [kind.value for kind in EntityType]
    for name in names:
        if name not in built_in and (meant := get_close_matches(name.title(), built_in, 1, 0.9)):
            raise InputError(f"There is no type {name!r}. Write {meant[0]}.")
    return frozenset(map(checked_type, names))


def _hint(name: str, known: Iterable[str]) -> str:
    by_case = {each.lower(): each for each in known}
    meant = get_close_matches(name.lower(), by_case, 1)
    return f"Did you mean {by_case[meant[0]]}?" if meant else "See docs/own-relations.md."
