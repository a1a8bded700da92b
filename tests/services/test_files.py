"""Real files into the graph, from a folder and by upload."""

import io
import json

import pytest
from files import SCAN, pdf, word, workbook

import triplemill
from benchmarks.servers import Service, wait_until

PAGES = pdf(["# A life", "It rained."], ["Nora Lindqvist was born in Upp-", "sala in 1961."])
BIRTHS = """MATCH (s)-[c:CLAIMS {relation: 'PLACE_OF_BIRTH'}]->(o)
            RETURN s.name AS who, o.name AS place, c.pages AS pages ORDER BY who"""
FILES = {
    "a/life.pdf": PAGES,
    "b/life.docx": word("Omar Haddad was born in Amman."),
    "people.xlsx": workbook(A=[["Text"], ["Per Hansen was born in Bergen."]]),
    "scan.pdf": pdf(SCAN),
    "french.txt": "Marie Curie est née à Varsovie.".encode("cp1252"),
}
EXPECTED = [("Nora Lindqvist", "Uppsala", [2]), ("Omar Haddad", "Amman", None)]
EXPECTED += [("Per Hansen", "Bergen", None)]
pytestmark = pytest.mark.usefixtures("extractor")


def births(graph):
    return [tuple(row.values()) for row in graph.query(BIRTHS)]


def test_a_folder_is_ingested_and_a_second_run_does_only_what_changed(tmp_path):
    for name, content in FILES.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(content)
    with triplemill.Graph() as graph:
        first = graph.ingest(tmp_path / "in")
        assert (first.done, first.failed, births(graph)) == (3, 2, EXPECTED)
        graph.export(output := io.BytesIO(), "nq")
        assert b'vocabulary:page> "2"' in output.getvalue()
        (tmp_path / "in/b/life.docx").write_bytes(word("Omar Haddad was born in Cairo."))
        second = graph.ingest(tmp_path / "in")
        assert (second.done, second.unchanged, second.failed) == (1, 2, 2)
    [extraction] = triplemill.extract_many(tmp_path / "in/a")
    assert {tuple(fact.pages) for fact in extraction.facts} == {(2,)}


@pytest.mark.parametrize("kind", ["embedded", "neo4j"])
def test_a_row_that_left_its_file_leaves_the_graph_unless_the_file_is_faulty(
    tmp_path, request, monkeypatch, kind
):
    for name, value in request.getfixturevalue(kind).environment.items() if kind == "neo4j" else ():
        monkeypatch.setenv(name, value)
    with triplemill.Graph() as graph:

        def ingest(*texts):
            (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in texts))
            report = graph.ingest(tmp_path / "a.jsonl")
            return report.done, report.unchanged, report.removed, graph.status().done

        graph.ingest({"id": f"{tmp_path.resolve()}/a.jsonl#1", "text": "Another's."})
        assert ingest("One.", "Two.") == (2, 0, 0, 3)
        assert ingest("Two.", "") == (0, 1, 0, 3)
        assert ingest("Three.", "Two.") == (1, 1, 1, 3)


def test_an_upload_gives_what_a_folder_gives(tmp_path, neo4j):
    with Service(tmp_path / "api", neo4j.environment) as service:
        client = service.client
        job = client.post("/documents", files=[("files", each) for each in FILES.items()]).json()
        wait_until(lambda: client.get(f"/jobs/{job['id']}").json()["state"] != "running")
        failures = client.get(f"/jobs/{job['id']}").json()["failures"]
        assert [each["source"] for each in failures] == ["french.txt", "scan.pdf"]
        rows = client.post("/cypher", json={"query": BIRTHS}).json()["rows"]
        assert [tuple(row.values()) for row in rows] == EXPECTED
        [town] = client.get("/entities?q=Uppsala").json()["entities"]
        [claim] = client.get(f"/entities/{town['id']}").json()["facts"][0]["evidence"]
        assert (claim["document"], claim["pages"]) == ("a/life.pdf", [2])
