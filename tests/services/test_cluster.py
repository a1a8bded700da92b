"""Real Celery workers on real Redis and Neo4j."""

import json
import time
from contextlib import closing

import pytest

from benchmarks.faults import child_at_work, differences_from_a_calm_run, stormy_run
from benchmarks.servers import Service, Worker, wait_until
from triplemill import Document
from triplemill.graph import jobs
from triplemill.graph.opening import open_store


@pytest.fixture
def prose(examples):
    return [path.read_text("utf-8") for path in sorted(examples.glob("*.txt"))]


@pytest.mark.usefixtures("extractor")
def test_faults_lose_nothing_and_change_nothing(tmp_path, neo4j, redis, prose):
    documents = [
        Document(id=str(at), text=f"{prose[at % 8]}It is entry {at}.") for at in range(300)
    ]
    job, struck_at = stormy_run(documents, tmp_path, neo4j, redis, lease_seconds=5)
    assert (job["state"], job["done"]) == ("done", 300)
    assert max(struck_at.values()) < 300
    differences, compared = differences_from_a_calm_run(documents, tmp_path, neo4j)
    assert differences == []
    assert compared > 3000


@pytest.mark.usefixtures("extractor")
def test_a_document_that_kills_its_worker_fails_alone(tmp_path, neo4j, redis, prose, cli, examples):
    environment = {**neo4j.environment, **redis.environment, "TRIPLEMILL_LEASE_SECONDS": "3"}
    rows = [
        {"id": "a", "text": prose[0]},
        {"id": "deadly", "text": "".join(prose) * 10},
        {"id": "z", "text": prose[1]},
    ]
    with (
        Service(tmp_path / "api", environment) as service,
        Worker(tmp_path / "worker", environment) as worker,
        closing(open_store(neo4j.settings)) as store,
    ):
        files = {"files": ("rows.jsonl", "\n".join(map(json.dumps, rows)).encode())}
        location = service.client.post("/documents", files=files).headers["Location"]

        def job():
            found = service.client.get(location).json()
            return found if found["state"] != "running" else None

        for _ in range(3):
            child = wait_until(lambda: child_at_work(store, [worker], "deadly"), pause=0.02)
            child.kill()
            wait_until(lambda child=child: not child.is_running())
        [failure] = wait_until(job)["failures"]
        assert (job()["done"], failure["source"]) == (2, "deadly")
        assert "3 times" in failure["cause"]

        assert cli("retry", **environment).stdout == "1 done, 0 unchanged, 0 failed\n"
        queued = cli("ingest", examples / "news.jsonl", "missing.txt", **environment)
        assert (queued.returncode, queued.stdout) == (1, "4 done, 0 unchanged, 1 failed\n")
        assert worker.stop() == 0

        redis.kill()
        assert "Redis" in service.client.get("/health").json()["problems"][0]
        assert (
            service.client.post("/documents", json={"id": "late", "text": prose[2]}).status_code
            == 202
        )


@pytest.mark.usefixtures("extractor")
def test_a_job_ends_with_its_inferred_facts_and_the_api_finds_its_passages(tmp_path, neo4j, redis):
    environment = {**neo4j.environment, **redis.environment}
    texts = [
        "The Halvard Museum is an art museum in Tornby.",
        "Tornby is a town in Veldmark Province.",
    ]
    with (
        Service(tmp_path / "api", environment) as service,
        Worker(tmp_path / "worker", environment),
    ):
        for name, text in enumerate(texts):
            job = service.client.post("/documents", json={"id": name, "text": text}).headers[
                "Location"
            ]
            wait_until(
                lambda job=job: service.client.get(job).json()["state"] == "done", pause=0.01
            )
        inferred = {"query": "MATCH (:Entity)-[{inferred: true}]->(o) RETURN o.name AS name"}
        assert service.client.post("/cypher", json=inferred).json()["rows"] == [
            {"name": "Veldmark Province"}
        ]
        found = service.client.get("/context", params={"q": "Where is the Halvard Museum?"}).json()
        assert [one["text"] for one in found["passages"]] == texts
        assert [one["object"] for one in found["facts"] if one["inferred"]] == ["Veldmark Province"]
        service.client.delete("/documents/1")
        assert service.client.post("/cypher", json=inferred).json()["rows"] == []


def test_a_graph_moves_to_neo4j_and_back(cli, neo4j, examples, tmp_path):
    def facts(**environment):
        return sorted(cli("export", "--format", "nq", **environment).stdout.splitlines())

    cli("ingest", examples / "news.jsonl")
    assert cli("copy", tmp_path / "data", neo4j.uri, **neo4j.environment).returncode == 0
    assert cli("copy", neo4j.uri, "backup", **neo4j.environment).returncode == 0
    assert len(original := facts()) > 100
    assert facts(**neo4j.environment) == facts(TRIPLEMILL_DATA="backup") == original
    assert "is not empty" in cli("copy", "backup", "data").stderr


def test_redis_without_neo4j_is_refused(cli, redis):
    assert "TRIPLEMILL_NEO4J_URI" in cli("worker", **redis.environment).stderr


@pytest.mark.usefixtures("extractor")
def test_a_worker_that_finishes_while_redis_is_away_goes_on(tmp_path, neo4j, redis, prose):
    environment = {**neo4j.environment, **redis.environment}
    with (
        Worker(tmp_path / "worker", environment) as worker,
        closing(open_store(neo4j.settings)) as store,
    ):
        job = jobs.create_job(store)
        jobs.enqueue(store, job, [Document(id="a", text="".join(prose) * 2)])
        wait_until(lambda: child_at_work(store, [worker]), pause=0.02)
        redis.kill()
        wait_until(lambda: jobs.describe(store, job).done == 1)
        time.sleep(0.5)  # For the acknowledgement.
        redis.start()
        jobs.enqueue(store, job, [Document(id="b", text=prose[0])])
        assert wait_until(lambda: jobs.describe(store, job).done == 2, seconds=40)
