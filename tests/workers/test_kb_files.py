import bz2
import gzip
import json

import pytest

from triplemill.schemas.errors import InputError
from triplemill.schemas.kb import KbEntry, KbType
from triplemill.workers import kb_files, kb_staging
from triplemill.workers.kb_staging import staged

TABLE = 'id,name,aliases,type,description\nc1,Café Nord,Nord|CN,company,"A chain, in Oslo"\n'
CAFE = KbEntry(
    "c1", "Café Nord", ["Nord", "CN"], [KbType("company", "company")], "A chain, in Oslo"
)
SEOUL = KbEntry("Q8684", "Seoul", ["Hanseong", "서울"], [KbType("Q515", "city")], "a capital")
CITY = KbEntry("Q515", "city", [], [], "")


@pytest.fixture
def read(tmp_path):
    def entries(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with staged(tmp_path / name, name) as found:
            return list(found())

    return entries


def lines(*rows, between="\n"):
    return between.join(map(json.dumps, rows))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("kb.csv", TABLE),
        ("kb.csv", f"sep=,\nOur suppliers\n\n{TABLE}"),
        ("KB.CSV", f"\ufeff{TABLE},,,,\n\n".replace("\n", "\r\n")),
        ("kb.csv", TABLE.replace("\n", "\r")),
        ("kb.csv.gz", gzip.compress(TABLE.encode())),
        (
            "kb.csv",
            'ID;Name;Aliases;Type;Description\nc1;Café Nord;"Nord; CN";company;A chain, in Oslo',
        ),
        (
            "kb.tsv",
            "name\tid\tdescription\ttype\taliases\tnote\n"
            "Café Nord\tc1\tA chain, in Oslo\tcompany\tNord|CN\tx",
        ),
        ("kb.csv", TABLE + TABLE.splitlines()[1]),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_entries(read, name, content):
    assert read(name, content) == [CAFE]


def test_the_listed_shape_takes_type_labels_from_its_own_rows_or_the_file_beside_it(read, tmp_path):
    seoul = {"qid": "Q8684", "label": "Seoul", "aliases": ["Hanseong"], "label_ko": "서울"}
    seoul |= {"description": "a capital", "types": ["Q515"], "wikipedia_title": "Seoul"}
    nameless, city = {"qid": "Q1", "label": None}, {"qid": "Q515", "label": "city"}
    assert read("a.jsonl", lines(seoul, nameless, city)) == [CITY, SEOUL]
    (tmp_path / "kb.types.jsonl").write_text(lines(city))
    assert read("kb.entities.jsonl", lines(seoul)) == [SEOUL]
    assert read("sent.jsonl", "".join(map(kb_files.listed_line, [SEOUL, CAFE]))) == [SEOUL, CAFE]


def test_a_wikidata_dump(read):
    def instance_of(number, rank="normal"):
        return {"rank": rank, "mainsnak": {"datavalue": {"value": {"numeric-id": number}}}}

    seoul = {
        "type": "item",
        "id": "Q8684",
        "labels": {"en": {"value": "Seoul"}, "fr": {"value": "Séoul"}},
        "aliases": {"en": [{"value": "Hanseong"}], "ko": [{"value": "서울"}]},
        "descriptions": {"en": {"value": "a capital"}},
        "claims": {"P31": [instance_of(515), instance_of(5, "deprecated"), {"mainsnak": {}}]},
    }
    city = {"id": "Q515", "labels": {"mul": {"value": "city"}}, "aliases": [], "claims": []}
    rest = {"type": "property", "id": "P17", "labels": {"en": {"value": "country"}}}
    dump = "[\n" + lines(seoul, city, rest, between=",\n") + "\n]\n"
    assert read("dump.json.bz2", bz2.compress(dump.encode())) == [CITY, SEOUL]
    with pytest.raises(InputError, match=r"dump.json:4: The dump is cut off"):
        read("dump.json", dump.removesuffix("]\n"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "kb.csv",
            'id,name\na,"two\nlines"\nb,\n,C\n',
            r"csv:4: The name is empty.*csv:5: The id is",
        ),
        ("kb.csv", "id,name\na,A\na,B\n", r"csv:3: The id 'a' is taken by line 2"),
        ("kb.csv", "id,name\na,Smith, Jo\n", r"csv:2: The row has 3 fields"),
        ("kb.csv", 'id,name\na,A\nb,"B\nc,C\n', r"csv:3: The row is not valid CSV"),
        ("kb.csv", "a,Acme\n", r"csv:1: The first row must name"),
        ("kb.csv", "id,name\n", "no entry"),
        ("kb.csv", f"id,name\na,{'x' * 501}\n", r"csv:2: .* over 500"),
        ("kb.csv", "id,name\n" + "a,\n" * 99, r"csv:11: .*Later rows were not checked"),
        ("kb.csv", TABLE.encode("cp1252"), r"csv:2: It is not UTF-8"),
        ("kb.csv", TABLE.encode("utf-16"), r"csv:1: It is not UTF-8"),
        ("kb.csv.gz", gzip.compress(TABLE.encode())[:-9], "cannot be read"),
        (
            "kb.jsonl",
            '{"qid": "Q1", "label": "A"}\n{"qid": \n',
            r"jsonl:2: The line is not valid JSON",
        ),
        (
            "kb.jsonl",
            '{"qid": "Q1", "label": "A", "aliases": "B"}',
            r"jsonl:1: `aliases` is not a list",
        ),
        (
            "kb.jsonl",
            '{"qid": "Q1", "label": 5}\n7\n{}',
            r"jsonl:1: 5 is not.*jsonl:2: .*jsonl:3: ",
        ),
        ("kb.jsonl", '{"qid": "Q1", "label": "\\ud800"}', r"jsonl:1: .* is not printable"),
        ("kb.xlsx", "", "not supported"),
    ],
)
def test_a_fault_is_reported_by_line(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_a_kb_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(kb_staging, "MOST_ENTRIES", 1)
    with pytest.raises(InputError, match="over 1 entries"):
        read("kb.csv", "id,name\na,A\nb,B\n")


def test_a_name_that_was_escaped_twice_is_read_as_meant(read):
    [entry] = read("kb.jsonl", lines({"qid": "Q1", "label": "Alav\\u00E9s"}))
    assert entry.name == "Alavés"
