"""The manual's examples run."""

import re

import triplemill


def blocks(examples, page, language):
    text = (examples.parent / "docs" / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_each_documented_query_finds_something_in_the_examples(examples):
    with triplemill.Graph() as graph:
        graph.ingest(examples)
        answers = [
            graph.query(query)
            for page in ("graph.md", "identity.md")
            for query in blocks(examples, page, "cypher")
        ]
    assert answers
    assert all(answers)


def test_the_documented_kb_links_the_examples(examples, tmp_path):
    [table] = blocks(examples, "kb.md", "csv")
    (tmp_path / "kb.csv").write_text(table, "utf-8")
    with triplemill.Graph() as graph:
        graph.ingest(examples)
        graph.load_kb(tmp_path / "kb.csv")
        rows = graph.query("MATCH (e:Entity) WHERE e.kb_id IS NOT NULL RETURN e.name, e.kb_id")
    assert {row["e.name"]: row["e.kb_id"] for row in rows} == {
        "Marie Curie": "p-1",
        "Warsaw": "Q270",
    }


def test_the_python_example_runs(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [example] = blocks(examples, "usage.md", "python")
    variables = {}
    exec(example, variables)
    assert {"o.name": "Warsaw"} in variables["rows"]
    assert "wdt:P19" in (tmp_path / "graph.ttl").read_text()
