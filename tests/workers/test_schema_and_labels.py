"""The files in which users describe or label their own relations."""

import json

import pytest

from triplemill import extract_many
from triplemill.models.language import language_of
from triplemill.schemas.errors import InputError
from triplemill.workers.readers.label_file import read_labels
from triplemill.workers.readers.schema_file import read_schema

SCHEMA = """keep = [
  "EMPLOYER",  # SPORT = is a comment
  "SPOUSE",
]

[relations.CROSSES]
description = "the river that a café’s bridge crosses"
subject = "Place"
object = "Place"

[relations.SPORT]
description = "the sport that a person plays"
subject = ["Person"]
object = "Sport"
"""
ROW = {
    "text": "Zoë took codeine.",
    "entities": [
        {"id": "a", "type": "Person", "mentions": [{"start": 0, "end": 3}]},
        {"id": "b", "name": "codeine", "type": "Drug", "mentions": [{"start": 9, "end": 16}]},
    ],
    "facts": [{"subject": "a", "relation": "TAKES", "object": "b"}],
}


def schema(tmp_path, text, encoding="utf-8"):
    (tmp_path / "s.toml").write_bytes(text.encode(encoding))
    return read_schema(tmp_path / "s.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_schema_means_the_same_however_it_was_saved(tmp_path, encoding):
    clean = schema(tmp_path, SCHEMA)
    assert (clean.kept, [one.name for one in clean.added]) == (
        {"EMPLOYER", "SPOUSE"},
        ["CROSSES", "SPORT"],
    )
    saved = schema(tmp_path, f"# Mine\n{SCHEMA}".replace("\n", "\r\n"), encoding)
    assert saved.meaning() == clean.meaning()


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"SPOUSE"', '"SPOUCE"', 3, "Did you mean SPOUSE"),
        ("keep", "kep", 1, "Did you mean keep"),
        ('"Sport"', "Sport", 14, "not valid TOML"),
        ('"Sport"\n', '["Sport"\n', 14, "not valid TOML"),
        ("relations.SPORT", "relations.sport", 11, "cannot name a relation"),
        ("relations.SPORT", 'relations."A`]->() //"', 11, "cannot name a relation"),
        ("relations.SPORT", "relations.CLAIMS", 11, "the graph uses it"),
        ("relations.SPORT", "relations.FATHER", 11, "is built in"),
        ('object = "Sport"', "", 11, "has no `object`"),
        ("the sport that a person plays", "사람이 하는 운동", 12, "English only"),
        ('["Person"]', '["Date"]', 13, "cannot be a subject"),
        ('["Person"]', "[]", 13, "is empty"),
        ('"Sport"', '"Organisation"', 14, "Write Organization"),
        ('"Sport"', '"Document"', 14, "the graph uses it"),
        ('"Sport"', "3", 14, "a name in quotes"),
        ('"Sport"', '"Sport"\nkeep = []', 15, "Move it above"),
    ],
)
def test_a_bad_schema_is_reported_by_line(tmp_path, old, new, line, cause):
    with pytest.raises(InputError, match=rf"s\.toml:{line}: .*{cause}"):
        schema(tmp_path, SCHEMA.replace(old, new))


def test_a_missing_schema_is_named(tmp_path):
    with pytest.raises(InputError, match=r"none\.toml \(TRIPLEMILL_SCHEMA\): It cannot be read"):
        read_schema(tmp_path / "none.toml")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"end": 16', '"end": 99', "holds no word"),
        ('"start": 9, "end": 16', '"start": 10, "end": 17', "its span holds 'odeine.'"),
        ('"object": "b"', '"object": "c"', "no entity's id"),
        ('"object": "b"', '"object": "a"', "cannot be the subject"),
        ('"id": "b"', '"id": "a"', "Two entities"),
        ('"Drug"', '"a drug"', "cannot name a type"),
        ('"TAKES"', '"takes"', "cannot name a relation"),
        ('"mentions": [{"start": 0, "end": 3}]', '"mentions": []', "has no mention"),
        ('"entities"', '"things"', '"entities": Field required'),
        ('"text"', '"body"', '"text" is missing'),
        ("{", "", "not valid JSON"),
    ],
)
def test_each_bad_line_of_labels_is_reported(tmp_path, old, new, cause):
    good = json.dumps(ROW)
    (tmp_path / "l.jsonl").write_text("\n".join([good, good.replace(old, new), "", "[]"]))
    with pytest.raises(InputError, match=rf"l\.jsonl:2: .*{cause}.*l\.jsonl:4: "):
        read_labels(tmp_path / "l.jsonl", language_of)


def test_what_extract_writes_is_a_label_file(extractor, examples, tmp_path):
    found = list(extract_many(examples))
    (tmp_path / "l.jsonl").write_text("\n".join(one.model_dump_json() for one in found), "utf-16")
    texts = read_labels(tmp_path / "l.jsonl", language_of)
    assert {language: sum(len(one.facts) for one in own) for language, own in texts.items()} == {
        language: sum(len(one.facts) for one in found if one.language == language)
        for language in ("en", "ko")
    }
