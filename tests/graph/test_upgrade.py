"""format-N.jsonl is every node and edge of a graph that release 0.N.0 wrote."""

import json
from contextlib import closing
from functools import partial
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

ADDED_LATER = {
    1: (
        "NameProfile",
        "MatchKey",
        "Footprint",
        "FormerId",
        "Correction",
        "Kb",
        "kb",
        "Spatial",
        "Infer",
    ),
    2: ("Spatial", "Infer", "revision"),
}


class Old:
    def __init__(self, version):
        lines = Path(__file__).with_name(f"format-{version}.jsonl").read_text("utf-8").splitlines()
        self.nodes = [row for row in map(json.loads, lines) if "labels" in row]
        self.edges = [row for row in map(json.loads, lines) if "type" in row]

    def stored(self, label):
        return [without_profile(one["properties"]) for one in self.nodes if label in one["labels"]]


def without_profile(properties):
    return {name: value for name, value in properties.items() if name != "profile"}


def write_old_graph(old, run):
    run("MATCH (n) DELETE n")
    for number, node in enumerate(old.nodes):
        create = f"CREATE (n:{':'.join(node['labels'])}) SET n = $own, n.line = $number"
        run(create, own=node["properties"], number=number)
    for edge in old.edges:
        run(
            f"""MATCH (a {{line: $a}}) MATCH (b {{line: $b}})
                CREATE (a)-[r:{edge["type"]}]->(b) SET r = $own""",
            a=edge["from"],
            b=edge["to"],
            own=edge["properties"],
        )
    run("MATCH (n) REMOVE n.line")


@pytest.fixture(params=["embedded", "neo4j"])
def old_graph(request, monkeypatch, version):
    if request.param == "neo4j":
        for name, value in request.getfixturevalue("neo4j").environment.items():
            monkeypatch.setenv(name, value)
    settings = load_settings()
    login = settings.neo4j_uri, settings.neo4j_user, settings.neo4j_password.get_secret_value()
    with closing(
        Neo4jStore(*login) if settings.neo4j_uri else EmbeddedStore(settings.data)
    ) as store:
        with monkeypatch.context() as earlier:
            for name in ("ARCADEDB", "NEO4J"):
                kept = [
                    one
                    for one in getattr(schema, name)
                    if not any(new in one for new in ADDED_LATER[version])
                ]
                earlier.setattr(schema, name, kept)
            store.create_indexes()
        store.write(partial(write_old_graph, Old(version)))
    return settings


@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_graph_opens_whole_even_if_the_upgrade_is_cut_short(
    old_graph, version, monkeypatch
):
    old = Old(version)

    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as faulty, pytest.raises(KeyboardInterrupt):
        faulty.setattr(rebuilding, "replace_documents", interrupted)
        open_store(old_graph)
    with closing(open_store(old_graph)) as store:
        assert rows(store, "MATCH (m:Meta) RETURN m.format_version, m.rebuild") == [(3, None)]
        for label in ("Document", "Task", "Mention", "GraphCorrection", "KbPart"):
            found = [own for (own,) in rows(store, f"MATCH (n:{label}) RETURN properties(n)")]
            found = list(map(without_profile, found))
            assert len(found) == len(old.stored(label))
            assert all(own in found for own in old.stored(label))
        claims = [own for (own,) in rows(store, "MATCH ()-[c:CLAIMS]->() RETURN properties(c)")]
        assert all(edge["properties"] in claims for edge in old.edges if edge["type"] == "CLAIMS")
        facts = rows(store, "MATCH (s:Entity)-[f]->(o) RETURN s.aliases, type(f), o.aliases")
    for edge in old.edges:
        subject, obj = (old.nodes[edge[end]] for end in ("from", "to"))
        assert "Entity" not in subject["labels"] or any(
            subject["properties"]["name"] in names
            and relation == edge["type"]
            and obj["properties"]["name"] in others
            for names, relation, others in facts
        )
    with triplemill.Graph() as graph:
        current = {one["name"]: graph.entity(one["id"]) for one in old.stored("Entity")}
    assert all(name in entity.aliases for name, entity in current.items())
    if version == 1:
        assert current["Norvik Ltd"] == current["Norvik"]
    else:
        assert len(facts) == sum("support" in edge["properties"] for edge in old.edges)
        assert current["Nidaros"].aliases == ["Nidaros", "Trondheim"]
        assert current["Ingrid Dahl"].kb_id == "k1"


@pytest.mark.parametrize("version", [1])
def test_documents_of_format_1_are_linked_from_their_stored_text(old_graph, tmp_path):
    (tmp_path / "kb.csv").write_text("id,name,type\np1,Marie Curie,person\n")
    with triplemill.Graph() as graph:
        graph.load_kb(tmp_path / "kb.csv")
        assert graph.query("MATCH (e:Entity {kb_id: 'p1'}) RETURN e.name AS name") == [
            {"name": "Marie Curie"}
        ]
