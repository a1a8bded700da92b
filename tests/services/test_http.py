"""A real `triplemill serve` with its local runner, on each store."""

import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
import rdflib
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.servers import Service, wait_until

LINES = {"Content-Type": "application/x-ndjson"}
BIRTH = "Marie Curie was born in Warsaw."
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(scope="module", params=["embedded", "neo4j"])
def service(request, tmp_path_factory, examples, extractor):
    folder = tmp_path_factory.mktemp("service")
    environment = {"TRIPLEMILL_DATA": str(folder / "data"), "TRIPLEMILL_QUERY_SECONDS": "4"}
    if request.param == "neo4j":
        neo4j = request.getfixturevalue("neo4j_server")
        neo4j.empty()
        environment |= neo4j.environment
    with Service(folder, environment) as running:
        files = [("files", (path.name, path.read_bytes())) for path in examples.iterdir()]
        assert settled(running.client, running.client.post("/documents", files=files))["done"] == 14
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture
def client(service):
    return service.client


def settled(client, accepted):
    assert accepted.status_code == 202, accepted.text

    def job():
        found = client.get(f"/jobs/{accepted.json()['id']}").json()
        return found if found["state"] != "running" else None

    return wait_until(job)


def ask(client, query, **more):
    return client.post("/cypher", json={"query": query, **more})


def test_places_and_movements_are_geojson_a_page_at_a_time(client):
    first = client.get("/places", params={"limit": 1})
    assert first.headers["Content-Type"] == "application/geo+json"
    assert (first.json()["type"], first.json()["next_offset"]) == ("FeatureCollection", 1)
    moved = [one["properties"] for one in client.get("/movements").json()["features"]]
    assert ("Roald Amundsen", "Oslo", "Funchal") in [
        (one["mover"], one["source"], one["goal"]) for one in moved
    ]


def test_a_document_can_be_sent_read_and_deleted(client):
    document = {"id": "a/b c?", "text": "Zora Quill was born in Dublin.", "desk": "arts"}
    address = f"/documents/{quote(document['id'], safe='')}"
    assert settled(client, client.post("/documents", json=document))["state"] == "done"
    assert client.get(address).json().items() >= {**document, "status": "done"}.items()
    assert len(client.get("/entities", params={"q": "zora"}).json()["entities"]) == 1
    assert client.delete(address).status_code == 204
    assert client.get("/entities", params={"q": "zora"}).json()["entities"] == []
    assert client.get(address).status_code == client.delete(address).status_code == 404


def test_a_job_gives_each_failures_cause(client):
    rows = [
        json.dumps({"id": "good", "text": BIRTH}),
        "{",
        json.dumps({"id": "thai", "text": "สวัสดี"}),
    ]
    job = settled(client, client.post("/documents", content="\n".join(rows), headers=LINES))
    assert (job["state"], job["total"], job["done"], job["failed"]) == ("failed", 3, 1, 2)
    causes = {failure["source"]: failure["cause"] for failure in job["failures"]}
    assert "not valid JSON" in causes["body.jsonl:2"]
    assert causes["thai"] == client.get("/documents/thai").json()["error"]


def test_a_job_can_be_cancelled_and_retried(client):
    rows = "\n".join(json.dumps({"id": f"many-{at}", "text": BIRTH}) for at in range(200))
    accepted = client.post("/documents", content=rows, headers=LINES)
    client.post(f"{accepted.headers['Location']}/cancel")
    stopped = settled(client, accepted)
    assert (stopped["state"], stopped["done"] + stopped["cancelled"]) == ("cancelled", 200)
    assert settled(client, client.post(f"{accepted.headers['Location']}/retry"))["done"] == 200


def test_an_entity_has_facts_with_evidence_and_its_iri_gives_rdf(client):
    entity = client.get("/entities", params={"q": "Ada Lovelace"}).json()["entities"][0]
    facts = client.get(f"/entities/{entity['id']}").json()["facts"]
    [born] = [fact for fact in facts if fact["relation"] == "PLACE_OF_BIRTH"]
    assert born["object"]["name"] == "London"
    assert "She was born in London" in born["evidence"][0]["sentence"]
    page = client.get(f"/entities/{entity['id']}", params={"offset": 1, "limit": 2}).json()
    assert (page["facts"], page["next_offset"]) == (facts[1:3], 3)
    turtle = client.get(f"/entities/{entity['id']}", headers={"Accept": "text/turtle"}).text
    iri = rdflib.URIRef(f"http://localhost:8000/entities/{entity['id']}")
    assert rdflib.Graph().parse(data=turtle).value(iri, rdflib.RDFS.label).value == "Ada Lovelace"


def test_export_follows_accept_and_filters(client):
    accept = {"Accept": "text/turtle;q=0.5, application/n-triples"}
    filters = {"relation": "PLACE_OF_BIRTH", "document": "ada-lovelace.txt"}
    answer = client.get("/export", headers=accept, params=filters)
    assert answer.headers["Content-Type"] == "application/n-triples"
    assert answer.text.count("/prop/direct/") == answer.text.count("/P19>") == 1
    assert len(rdflib.Graph().parse(data=client.get("/export").text, format="turtle")) > 200
    assert client.get("/export", headers={"Accept": "image/png"}).status_code == 406
    assert client.get("/export", params={"relation": "BORN"}).status_code == 422


def test_cypher_takes_parameters_and_says_when_it_cuts(client):
    query = "MATCH p = (:Entity {name: $name})-[:PLACE_OF_BIRTH]->() RETURN p, 'LOAD CSV' AS words"
    result = ask(client, query, parameters={"name": "Ada Lovelace"}).json()
    assert result["rows"][0]["p"]["nodes"][1]["properties"]["name"] == "London"
    assert not result["truncated"]
    assert not ask(client, "UNWIND range(1, 2) AS n RETURN n", limit=2).json()["truncated"]
    cut = ask(client, "UNWIND range(1, 99999) AS n RETURN n", limit=2).json()
    assert cut == {"rows": [{"n": 1}, {"n": 2}], "truncated": True}


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n) DETACH DELETE n",
        "MATCH (d:Document) CALL (d) { SET d.text = '' } RETURN d",
        "CALL { LOAD CSV FROM 'file:///output.log' AS row RETURN row } RETURN row",
        "CALL dbms.listConfig()",
        "SHOW TRANSACTIONS",
    ],
)
def test_cypher_only_reads_the_graph(client, query):
    assert ask(client, query).status_code == 400
    assert client.get("/documents/warsaw.txt").json()["text"].startswith("Warsaw")


def test_a_runaway_query_ends_and_the_service_answers_meanwhile(client):
    endless = "MATCH (a), (b), (c), (d), (e) WHERE a.id + b.id + c.id + d.id + e.id = '' RETURN a"
    with ThreadPoolExecutor() as pool:
        runaway = pool.submit(ask, client, endless)
        time.sleep(0.5)
        assert ask(client, "RETURN 1 AS one").json()["rows"] == [{"one": 1}]
        assert not runaway.done()
        assert runaway.result().status_code == 408


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
        {"Host": "rebound.example"},
    ],
)
def test_a_page_of_another_origin_can_neither_read_nor_write(client, headers):
    assert client.get("/export", headers=headers).status_code == 403
    files = {"files": ("planted.txt", BIRTH.encode())}
    assert client.post("/documents", files=files, headers=headers).status_code == 403
    assert (
        client.get("/documents/planted.txt", headers={"Origin": str(client.base_url)}).status_code
        == 404
    )


def test_what_is_past_a_limit_is_refused(client):
    with socket.create_connection((client.base_url.host, client.base_url.port), 5) as connection:
        connection.sendall(
            b"POST /documents HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n"
        )
        assert connection.recv(12) == b"HTTP/1.1 413"
    assert client.post("/cypher", content=iter([b" " * 2**19] * 3)).status_code == 413
    assert "2,000,000" in client.post("/documents", json={"id": "a", "text": "x" * 2_000_001}).text
    spoiled = json.dumps({"id": "first", "text": BIRTH}) + "\nx" * 1001
    assert "none was accepted" in client.post("/documents", content=spoiled, headers=LINES).text
    assert client.get("/documents/first").status_code == 404


def test_health_and_metrics(client):
    assert client.get("/health").json() == {"status": "ok", "problems": []}
    families = {
        each.name: each for each in text_string_to_metric_families(client.get("/metrics").text)
    }
    counts = {
        each.labels["status"]: each.value for each in families["triplemill_documents"].samples
    }
    assert counts["done"] == client.get("/status").json()["done"] >= 12


def test_the_api_keeps_to_its_schema(service):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    checks += ",response_schema_conformance"
    options = [
        "--checks",
        checks,
        "--max-examples",
        "15",
        "--seed",
        "1",
        "--request-timeout",
        "120",
        "--phases",
        "coverage,fuzzing",
    ]
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{service.url}/openapi.json",
        *options,
    ]
    result = subprocess.run(command, cwd=service.folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-6000:] + result.stderr
    assert "passed" in result.stdout
