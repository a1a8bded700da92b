"""The manual's examples run."""

import re

import triplemill


def blocks(examples, page, language):
    text = (examples.parent / "docs" / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_each_recipe_of_the_cookbook_finds_something_on_both_stores(examples, neo4j, monkeypatch):
    monkeypatch.setenv("TRIPLEMILL_NEO4J_PASSWORD", neo4j.environment["TRIPLEMILL_NEO4J_PASSWORD"])
    queries = blocks(examples, "cookbook.md", "cypher")
    with triplemill.Graph() as graph:
        graph.ingest(examples)
        counts = [len(graph.query(query)) for query in queries]
        graph.copy_to(neo4j.uri)
    with triplemill.Graph(neo4j.uri) as graph:
        assert [len(graph.query(query)) for query in queries] == counts
    assert min(counts) > 0


def test_every_link_leads_somewhere(examples):
    root, broken = examples.parent, []
    for page in (root / "README.md", root / "CHANGELOG.md", *(root / "docs").glob("*.md")):
        for path, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            text = target.read_text("utf-8") if anchor and target.exists() else ""
            titles = re.findall(r"(?m)^#+ (.*)", text.lower())
            anchors = {"", *(re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in titles)}
            if not target.exists() or anchor not in anchors:
                broken.append((page.name, path, anchor))
    assert broken == []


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
