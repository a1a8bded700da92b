"""The two walk-throughs of docs/own-relations.md, and what follows from them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import triplemill
from triplemill.schemas.errors import InputError, ModelError

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "own-relations.md").read_text("utf-8")
[SCHEMA] = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
FROM_SCHEMA, FROM_LABELS = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
CELLIST = "Nora Lindqvist was born in Uppsala. She plays the cello. She married Karl Berg."
pytestmark = pytest.mark.usefixtures("extractor")


def follow(steps, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", steps],
        cwd=folder,
        env={**os.environ, "PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def stated(extraction):
    entities = {one.id: (one.name, one.type) for one in extraction.entities}
    return {(entities[one.subject], one.relation, entities[one.object]) for one in extraction.facts}


@pytest.fixture
def schema(tmp_path):
    (tmp_path / "schema.toml").write_text(SCHEMA)
    return tmp_path / "schema.toml"


def test_the_schema_of_the_manual_narrows_and_adds(schema, tmp_path):
    assert set(follow(FROM_SCHEMA, tmp_path)[2:]) == {
        "Nora Lindqvist,PLACE_OF_BIRTH,Uppsala,Place",
        "Nora Lindqvist,INSTRUMENT,cello,Instrument",
        "Tower Bridge,CROSSES,Thames,Place",
    }


def test_a_change_of_schema_outdates_documents_until_they_are_refreshed(schema, monkeypatch):
    claims = """MATCH (d)<-[:IN_DOCUMENT]-()-[c:CLAIMS {relation: 'INSTRUMENT'}]->()
                RETURN d.desk AS desk, c.sentence AS sentence, c.extractor AS extractor"""
    row = {"id": "a", "text": CELLIST, "desk": "arts"}
    with triplemill.Graph() as graph:
        graph.ingest([row])
        assert graph.status().outdated == 0
    monkeypatch.setenv("TRIPLEMILL_SCHEMA", str(schema))
    with triplemill.Graph() as graph:
        assert graph.status().outdated == 1
        assert graph.refresh().done == 1
        sentence = CELLIST.removesuffix(" She married Karl Berg.")
        assert graph.query(claims) == [
            {"desk": "arts", "sentence": sentence, "extractor": "generative/flan-t5-base"}
        ]
        schema.write_text(f"# A comment.\n{SCHEMA}")
        assert (graph.status().outdated, graph.ingest([row]).unchanged) == (0, 1)
        schema.write_text('keep = "SPOUSE"')
        assert (graph.status().outdated, graph.ingest([row]).done) == (1, 1)
        assert graph.query("MATCH (:Entity)-[f]->() RETURN DISTINCT type(f) AS t") == [
            {"t": "SPOUSE"}
        ]


def test_korean_is_told_that_the_model_reads_english_only(schema, monkeypatch):
    monkeypatch.setenv("TRIPLEMILL_SCHEMA", str(schema))
    [warning] = triplemill.extract("김민수는 첼로를 연주한다.").warnings
    assert "CROSSES, INSTRUMENT: google/flan-t5-base reads English only" in warning
    unrelated = triplemill.extract("Karl Berg bought a boat in Oslo and sailed to Bergen.")
    assert (unrelated.warnings, unrelated.facts) == ([], [])


def test_an_answer_inside_a_name_leaves_the_name_as_it_is(schema, monkeypatch):
    sport = 'description = "the sport that a person plays"\nsubject = "Person"\nobject = "Sport"'
    schema.write_text(f"[relations.SPORT]\n{sport}")
    monkeypatch.setenv("TRIPLEMILL_SCHEMA", str(schema))
    text = "Karl Berg is the captain of the Melbourne Cricket Club."
    types = {one.name: one.type for one in triplemill.extract(text).entities}
    assert (types["Cricket"], types["Melbourne Cricket Club"]) == ("Sport", "Organization")


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        (SCHEMA.replace('"Person"', '"Musician"'), InputError, "toml:5: No head finds the type"),
        (f'model = "FacebookAI/xlm-roberta-base"\n{SCHEMA}', ModelError, "Name a Flan-T5 model"),
    ],
    ids=["type", "model"],
)
def test_a_schema_that_cannot_work_is_refused(schema, monkeypatch, change, error, cause):
    schema.write_text(change)
    monkeypatch.setenv("TRIPLEMILL_SCHEMA", str(schema))
    with pytest.raises(error, match=cause):
        triplemill.extract(CELLIST)


def test_the_labels_of_the_manual_teach_new_types_and_a_relation(tmp_path, monkeypatch):
    shutil.copy(DOCS / "treatments.jsonl", tmp_path)
    assert follow(FROM_LABELS, tmp_path)[-1] == "naproxen,arthritis"
    built_in = stated(triplemill.extract(CELLIST))
    monkeypatch.setenv("TRIPLEMILL_HEADS", str(tmp_path / "my-heads"))
    assert stated(triplemill.extract(CELLIST)) == built_in
    assert "TREATS" in triplemill.extract("의사는 약을 처방했다.").warnings[0]


def test_korean_labels_teach_too(cli, tmp_path, monkeypatch):
    rows = []
    for drug, illness, template in [
        ("아스피린", "두통", "{}은 {}을 치료하는 데 쓰인다."),
        ("인슐린", "당뇨병", "의사는 {}으로 {}을 다스렸다."),
        ("페니실린", "폐렴", "{}이 {}에 효과가 있다."),
        ("퀴닌", "말라리아", "{}은 {} 치료제이다."),
        ("리튬", "조울증", "병원에서는 {}을 {} 환자에게 처방한다."),
        ("코데인", "기침", "{}을 먹고 {}이 멎었다."),
    ]:
        text = template.format(drug, illness)
        entities = [
            {
                "id": kind,
                "type": kind,
                "mentions": [{"start": (at := text.index(name)), "end": at + len(name)}],
            }
            for name, kind in ((drug, "Drug"), (illness, "Illness"))
        ]
        facts = [{"subject": "Drug", "relation": "TREATS", "object": "Illness"}]
        rows.append(json.dumps({"text": text, "entities": entities, "facts": facts}))
    (tmp_path / "labels.jsonl").write_text("\n".join(rows))
    trained = cli("train", "labels.jsonl", "--output", "heads", "--epochs", "6")
    assert trained.returncode == 0, trained.stderr
    monkeypatch.setenv("TRIPLEMILL_HEADS", str(tmp_path / "heads"))
    found = stated(triplemill.extract("모르핀은 통증을 치료하는 데 쓰인다."))
    assert found == {(("모르핀", "Drug"), "TREATS", ("통증", "Illness"))}
