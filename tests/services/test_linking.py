"""A KB that the linking head never saw, through the Python API, the CLI and the service."""

import io
import json

import pytest
import rdflib

import triplemill
from benchmarks.servers import Service, Worker
from benchmarks.snapshots import snapshot
from triplemill.graph import kb
from triplemill.schemas.documents import Document
from triplemill.schemas.settings import load_settings
from triplemill.workers import local

KB = """id,name,aliases,type,description
c/1,Norvik Maritime,Norvik Lines|NML,company,shipping company in Bergen
https://example.org/people/2,Ingrid Dahl,,person,Norwegian engineer
Q810,Jordan,,country,country in the Middle East
p/3,Michael Jordan,Jordan,person,basketball player
s/4,Mercury,,company,car maker in Detroit
s/5,Mercury,,planet,planet closest to the Sun
"""
DOCUMENTS = [
    {"id": "name", "text": "Ingrid Dahl is the chief executive of Norvik Maritime."},
    {"id": "alias", "text": "Norvik Lines is based in Bergen and employs Per Hansen."},
    {"id": "typo", "text": "The shipping company Norvik Maritme opened an office in Oslo."},
    {"id": "country", "text": "Amman is the capital of Jordan."},
    {"id": "player", "text": "The basketball player Jordan scored for the Chicago Bulls."},
    {"id": "planet", "text": "The probe reached Mercury, the planet closest to the Sun, in 2011."},
]
LINKS = {
    ("name", "Ingrid Dahl"): "https://example.org/people/2",
    ("name", "Norvik Maritime"): "c/1",
    ("alias", "Norvik Lines"): "c/1",
    ("typo", "Norvik Maritme"): "c/1",
    ("country", "Jordan"): "Q810",
    ("player", "Jordan"): "p/3",
    ("planet", "Mercury"): "s/5",
}
LINKED = """MATCH (d)<-[:IN_DOCUMENT]-(m)-[:REFERS_TO]->(e) WHERE e.kb_id IS NOT NULL
            RETURN d.id AS document, m.name AS name, e.kb_id AS kb_id"""
pytestmark = pytest.mark.usefixtures("extractor")


@pytest.fixture
def kb_file(tmp_path):
    (tmp_path / "kb.csv").write_text(KB)
    return tmp_path / "kb.csv"


@pytest.fixture(params=["embedded", "neo4j"])
def graph(request, monkeypatch):
    if request.param == "neo4j":
        for name, value in request.getfixturevalue("neo4j").environment.items():
            monkeypatch.setenv(name, value)
    with triplemill.Graph() as opened:
        yield opened
        opened.unload_kb()


def links(graph):
    return {(row["document"], row["name"]): row["kb_id"] for row in graph.query(LINKED)}


def state(graph):
    return snapshot(graph._access.store)


def test_loading_a_kb_relinks_the_graph_as_if_it_had_come_first(graph, kb_file, tmp_path):
    graph.ingest(DOCUMENTS)
    unlinked = state(graph)
    assert graph.load_kb(kb_file).model_dump() == {"entries": 6, "relinked": 6}
    assert links(graph) == LINKS
    assert graph.query("MATCH (e:Entity {kb_id: 'c/1'}) RETURN e.fine_types AS types") == [
        {"types": ["company"]}
    ]
    with triplemill.Graph(tmp_path / "fresh") as fresh:
        fresh.load_kb(kb_file)
        fresh.ingest(DOCUMENTS)
        assert state(fresh) == state(graph)
        graph.rebuild()
        assert state(fresh) == state(graph)
    graph.unload_kb()
    assert state(graph) == unlinked


def test_links_reach_rdf_extract_and_a_copy(graph, kb_file, tmp_path):
    graph.load_kb(kb_file)
    graph.ingest(DOCUMENTS)
    graph.export(output := io.BytesIO(), "nt")
    triples = rdflib.Graph().parse(data=output.getvalue(), format="nt")
    assert set(map(str, triples.objects(None, rdflib.OWL.sameAs))) >= {
        "http://www.wikidata.org/entity/Q810",
        "https://example.org/people/2",
        "http://localhost:8000/kb/c%2F1",
    }
    found = triplemill.extract(DOCUMENTS[3]["text"]).entities
    assert [(one.kb_id, one.fine_types) for one in found] == [(None, []), ("Q810", ["country"])]
    graph.merge(*(row["id"] for row in graph.query("MATCH (e:Person) RETURN e.id AS id LIMIT 2")))
    graph.copy_to(tmp_path / "copy")
    with triplemill.Graph(tmp_path / "copy") as copy:
        assert state(copy) == state(graph)
        assert (copy.status(), copy.corrections()) == (graph.status(), graph.corrections())


@pytest.mark.parametrize("step", ["put_part", "switch_kb", "write_links"])
def test_an_interrupted_load_leaves_one_kb_whole(graph, kb_file, monkeypatch, step):
    def interrupted(*_):
        raise KeyboardInterrupt

    graph.load_kb(kb_file)
    graph.ingest(DOCUMENTS[:3])
    earlier = graph.status().kb, links(graph)
    kb_file.write_text(KB.replace("c/1", "c/9"))
    with monkeypatch.context() as faulty, pytest.raises(KeyboardInterrupt):
        faulty.setattr(kb, step, interrupted)
        graph.load_kb(kb_file)
    if step == "write_links":
        assert (graph.status().to_relink, links(graph)) == (3, earlier[1])
        graph.rebuild()
        assert (graph.status().to_relink, links(graph)["name", "Norvik Maritime"]) == (0, "c/9")
    else:
        graph.ingest(DOCUMENTS[3:])
        assert (graph.status().kb, links(graph)) == (earlier[0], LINKS)


@pytest.mark.parametrize("graph", ["embedded"], indirect=True)
def test_a_document_extracted_before_the_kb_changed_is_linked_to_the_new_one(graph, kb_file):
    def documents():
        yield from (Document(**row) for row in DOCUMENTS)
        graph.load_kb(kb_file)

    local.ingest(documents(), graph._access.store, load_settings(), lambda _: None)
    assert (graph.status().to_relink, links(graph)) == (0, LINKS)


def test_a_kb_from_a_later_release_is_refused(kb_file):
    with triplemill.Graph() as graph:
        graph.load_kb(kb_file)
        graph._access.store.write(lambda run: run("MATCH (m:Meta) SET m.kb_format_version = 9"))
        with pytest.raises(triplemill.TriplemillError, match=r"KB has format 9.*Upgrade"):
            graph.ingest(DOCUMENTS)


def test_a_worker_fetches_the_kb_from_the_graph(tmp_path, neo4j, redis, kb_file, cli):
    own_cache = tmp_path / "cache"
    own_cache.mkdir()
    (own_cache / "trunks").symlink_to(load_settings().cache / "trunks")
    environment = {**neo4j.environment, **redis.environment}
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, DOCUMENTS)))
    with Worker(tmp_path / "worker", {**environment, "TRIPLEMILL_CACHE": str(own_cache)}):
        assert cli("kb", "load", kb_file, **environment).returncode == 0
        assert cli("ingest", "rows.jsonl", **environment).returncode == 0
    found = json.loads(cli("query", LINKED, "--format", "json", **environment).stdout)
    assert {(row["document"], row["name"]): row["kb_id"] for row in found} == LINKS
    assert cli("kb", "unload", **environment).stdout == "6 documents relinked\n"


def test_the_cli_loads_explains_and_corrects_through_a_running_service(tmp_path, kb_file, cli):
    with Service(tmp_path / "api", {}) as service, triplemill.Graph() as graph:
        graph.ingest(DOCUMENTS)
        assert cli("kb", "load", kb_file).stdout == "6 entries loaded, 6 documents relinked\n"
        refused = service.client.put("/kb?name=bad.csv", content="id,name\na,\n")
        assert (refused.status_code, refused.json()["detail"][:10]) == (422, "bad.csv:2:")
        assert "kb         kb.csv, 6 entries" in cli("status").stdout

        def named(name):
            [row] = graph.query(
                "MATCH (e:Entity) WHERE $n IN e.aliases RETURN e.id AS id", {"n": name}
            )
            return row["id"]

        assert (
            "why: Linked to the same KB entry, c/1" in cli("entity", named("Norvik Lines")).stdout
        )
        facts = graph.status().facts
        assert cli("split", named("Norvik Lines"), "--document", "typo").returncode == 0
        assert graph.entity(named("Norvik Maritme")).kb_id is None
        assert cli("reject", named("Amman"), "COUNTRY", "x").stderr.startswith(
            "error: There is no entity"
        )
        [(subject, relation, obj)] = [
            row.values()
            for row in graph.query("MATCH (s:Entity)-[f]->(o) RETURN s.id, type(f), o.id LIMIT 1")
        ]
        assert cli("reject", subject, relation, obj).returncode == 0
        merged = cli("merge", named("Oslo"), named("Bergen")).stdout
        assert merged.endswith("  Merge 'Oslo' and 'Bergen'\n")
        assert cli("rebuild").returncode == 0
        assert named("Oslo") == named("Bergen")
        listed = json.loads(cli("corrections", "--format", "json").stdout)
        assert [one["kind"] for one in listed] == ["split", "reject", "merge"]
        assert cli("undo", listed[2]["id"]).returncode == 0
        for one in listed[:2]:
            assert service.client.delete(f"/corrections/{one['id']}").status_code == 204
        assert (links(graph), graph.status().facts) == (LINKS, facts)


def test_bare_names_link_and_a_relative_does_not(tmp_path):
    (tmp_path / "kb.csv").write_text("id,name\na,Norvik Maritime\nb,Ingrid Dahl\nc,Bergen\n")
    with triplemill.Graph() as graph:
        graph.load_kb(tmp_path / "kb.csv")
        text = "Ingrid Dahl and Henrik Dahl founded Norvik Maritime in Bergen."
        found = [entity.kb_id for entity in triplemill.extract(text).entities]
    assert found == ["b", None, "a", "c"]


def test_a_korean_name_and_its_english_one_are_one_node(tmp_path):
    rows = "id,name,aliases,type,description\nQ8684,Seoul,서울,city,capital of South Korea\n"
    (tmp_path / "kb.csv").write_text(rows, "utf-8")
    texts = ["Ingrid Dahl was born in Seoul.", "김민수는 서울에서 태어났다."]
    with triplemill.Graph() as graph:
        graph.ingest({"id": str(at), "text": text} for at, text in enumerate(texts))
        graph.load_kb(tmp_path / "kb.csv")
        born = graph.query(
            "MATCH (p)-[:PLACE_OF_BIRTH]->(c) RETURN c.aliases AS names, count(p) AS people"
        )
    assert born == [{"names": ["Seoul", "서울"], "people": 2}]
