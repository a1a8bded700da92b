import json
import socket
import subprocess
import sys
import zipfile

import pytest
import rdflib

import triplemill

CURIE = {"id": "curie", "text": "Marie Curie was born in Warsaw.", "url": "https://example.org/c"}
BIRTHPLACE = """
MATCH (:Entity {name: 'Marie Curie'})<-[:REFERS_TO]-(m)-[c:CLAIMS {relation: 'PLACE_OF_BIRTH'}]->(o)
      -[:REFERS_TO]->(place), (m)-[:IN_DOCUMENT]->(d)
RETURN place.name, c.sentence, d.url"""
ANSWER = {"place.name": "Warsaw", "c.sentence": CURIE["text"], "d.url": CURIE["url"]}
pytestmark = pytest.mark.usefixtures("extractor")


@pytest.fixture
def curie(tmp_path):
    (tmp_path / "curie.jsonl").write_text(json.dumps(CURIE))
    return "curie.jsonl"


def test_text_goes_in_and_answers_and_rdf_come_out(cli, curie, examples, tmp_path):
    result = cli("ingest", examples, curie)
    assert (result.returncode, result.stdout, result.stderr) == (
        0,
        "15 done, 0 unchanged, 0 failed\n",
        "",
    )
    assert ANSWER in json.loads(cli("query", BIRTHPLACE, "--format", "json").stdout)
    status = json.loads(cli("status", "--format", "json").stdout)
    graph = rdflib.Graph().parse(data=cli("export").stdout, format="turtle")
    assert (
        status["facts"]
        == sum("/prop/direct/" in predicate for predicate in graph.predicates())
        > 100
    )
    assert cli("ingest", examples, curie).stdout == "0 done, 15 unchanged, 0 failed\n"
    assert {path.name for path in tmp_path.iterdir()} == {"data", curie}


def test_extract_prints_json_lines_and_writes_no_graph(cli, curie, tmp_path):
    line = json.loads(cli("extract", curie).stdout)
    assert (line["id"], line["language"], line["text"]) == ("curie", "en", CURIE["text"])
    assert [
        (each["id"], each["name"], each["type"], each["mentions"]) for each in line["entities"]
    ] == [
        ("e0", "Marie Curie", "Person", [{"start": 0, "end": 11}]),
        ("e1", "Warsaw", "Place", [{"start": 24, "end": 30}]),
    ]
    born = {"subject": "e0", "relation": "PLACE_OF_BIRTH", "property": "P19", "object": "e1"}
    assert any(
        fact.items() >= {**born, "evidence": [{"start": 0, "end": 31}]}.items()
        for fact in line["facts"]
    )
    assert not (tmp_path / "data").exists()


def test_the_number_of_threads_changes_no_extraction(cli, examples):
    one, four = (cli("extract", examples, TRIPLEMILL_THREADS=count).stdout for count in "14")
    assert one == four != ""


def test_each_bad_input_gets_one_line_and_the_rest_goes_through(cli, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "rows.jsonl").write_text('{"id": 1, "text"\n' + json.dumps(CURIE))
    result = cli("ingest", "empty.txt", "missing.txt", "rows.jsonl")
    assert (result.returncode, result.stdout) == (1, "1 done, 0 unchanged, 3 failed\n")
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == [
        "empty.txt",
        "missing.txt",
        "rows.jsonl:1",
    ]
    result = cli("query", "MATCH (n RETURN n")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_no_network_on_the_first_run_gets_one_line(cli, curie, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}",
            "HF_HOME": str(tmp_path / "hub"),
        }
        result = cli("ingest", curie, TRIPLEMILL_CACHE="cache", **hub)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "network" in result.stderr


def test_reading_commands_make_no_graph(cli, tmp_path):
    assert "Run `triplemill ingest` first" in cli("query", "RETURN 1").stderr
    assert cli("status").stdout.startswith("documents  0 done")
    assert not list(tmp_path.iterdir())


def test_the_python_api_mirrors_the_cli(tmp_path):
    with triplemill.Graph(tmp_path / "own") as graph:
        report = graph.ingest([CURIE, {"id": "blank", "text": ""}], tmp_path / "missing")
        assert (report.done, report.failed) == (1, 2)
        assert graph.query(BIRTHPLACE) == [ANSWER]
        [row] = graph.query("MATCH (e:Entity {name: $name}) RETURN e.id AS id", {"name": "Warsaw"})
        assert graph.entity(row["id"]).name == "Warsaw"
        graph.export(tmp_path / "out.nt", documents="curie")
        assert graph.status().facts == len(triplemill.extract(CURIE["text"]).facts)
    assert "/P19>" in (tmp_path / "out.nt").read_text()


def test_a_wheel_runs_outside_the_checkout_without_torch(curie, examples, tmp_path):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
    ]
    subprocess.run(build, cwd=examples.parent, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    script = f"""
import sys, triplemill
with triplemill.Graph() as graph:
    print(graph.ingest({curie!r}).done, triplemill.__file__, "torch" in sys.modules)"""
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.stdout.split() == ["1", str(tmp_path / "triplemill" / "__init__.py"), "False"], (
        result.stderr
    )
