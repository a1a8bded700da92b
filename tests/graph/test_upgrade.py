"""format-1.jsonl is every node and edge of a graph that release 0.1.0 wrote."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from graphs import rows

import triplemill
from triplemill.graph import rebuilding
from triplemill.graph.cypher import schema
from triplemill.graph.embedded import EmbeddedStore
from triplemill.graph.neo4j_store import Neo4jStore
from triplemill.graph.opening import open_store
from triplemill.schemas.settings import load_settings

LINES = Path(__file__).with_name("format-1.jsonl").read_text("utf-8").splitlines()
NODES = [row for row in map(json.loads, LINES) if "labels" in row]
EDGES = [row for row in map(json.loads, LINES) if "type" in row]


def stored(label):
    return [node["properties"] for node in NODES if label in node["labels"]]


def write_old_graph(run):
    run("MATCH (n) DELETE n")
    for number, node in enumerate(NODES):
        create = f"CREATE (n:{':'.join(node['labels'])}) SET n = $own, n.number = $number"
        run(create, own=node["properties"], number=number)
    for edge in EDGES:
        run(
            f"""MATCH (a {{number: $a}}) MATCH (b {{number: $b}})
                CREATE (a)-[r:{edge["type"]}]->(b) SET r = $own""",
            a=edge["from"],
            b=edge["to"],
            own=edge["properties"],
        )
    run("MATCH (n) REMOVE n.number")


@pytest.fixture(params=["embedded", "neo4j"])
def old_graph(request, monkeypatch):
    if request.param == "neo4j":
        for name, value in request.getfixturevalue("neo4j").environment.items():
            monkeypatch.setenv(name, value)
    settings = load_settings()
    login = settings.neo4j_uri, settings.neo4j_user, settings.neo4j_password.get_secret_value()
    with closing(
        Neo4jStore(*login) if settings.neo4j_uri else EmbeddedStore(settings.data)
    ) as store:
        with monkeypatch.context() as old:
            new_labels = (
                "NameProfile",
                "MatchKey",
                "Footprint",
                "FormerId",
                "Correction",
                "Kb",
                "kb",
            )
            for name in ("ARCADEDB", "NEO4J"):
                kept = [
                    one
                    for one in getattr(schema, name)
                    if not any(new in one for new in new_labels)
                ]
                old.setattr(schema, name, kept)
            store.create_indexes()
        store.write(write_old_graph)
    return settings


def test_a_graph_of_format_1_opens_whole_even_if_the_upgrade_is_cut_short(old_graph, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as faulty, pytest.raises(KeyboardInterrupt):
        faulty.setattr(rebuilding, "replace_documents", interrupted)
        open_store(old_graph)
    with closing(open_store(old_graph)) as store:
        assert rows(store, "MATCH (m:Meta) RETURN m.format_version, m.rebuild") == [(2, None)]
        for label in ("Document", "Task", "Mention"):
            found = [own for (own,) in rows(store, f"MATCH (n:{label}) RETURN properties(n)")]
            for own in found:
                own.pop("profile", None)
            assert len(found) == len(stored(label))
            assert all(own in found for own in stored(label))
        claims = [own for (own,) in rows(store, "MATCH ()-[c:CLAIMS]->() RETURN properties(c)")]
        assert all(edge["properties"] in claims for edge in EDGES if edge["type"] == "CLAIMS")
        facts = rows(store, "MATCH (s:Entity)-[f]->(o) RETURN s.aliases, type(f), o.aliases")
    for edge in EDGES:
        subject, obj = (NODES[edge[end]] for end in ("from", "to"))
        assert "Entity" not in subject["labels"] or any(
            subject["properties"]["name"] in names
            and relation == edge["type"]
            and obj["properties"]["name"] in others
            for names, relation, others in facts
        )
    with triplemill.Graph() as graph:
        current = {old["name"]: graph.entity(old["id"]) for old in stored("Entity")}
    assert all(name in entity.aliases for name, entity in current.items())
    assert current["Norvik Ltd"] == current["Norvik"]


def test_documents_of_format_1_are_linked_from_their_stored_text(old_graph, tmp_path):
    (tmp_path / "kb.csv").write_text("id,name,type\np1,Marie Curie,person\n")
    with triplemill.Graph() as graph:
        graph.load_kb(tmp_path / "kb.csv")
        assert graph.query("MATCH (e:Entity {kb_id: 'p1'}) RETURN e.name AS name") == [
            {"name": "Marie Curie"}
        ]
