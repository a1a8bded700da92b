"""Starting and stopping `triplemill serve`, and the CLI beside it."""

import json

import pytest
import yaml

from benchmarks.servers import Service, wait_until

KEY = "a-key-for-these-tests"


def test_another_address_needs_a_key(cli, tmp_path):
    result = cli("serve", "--host", "0.0.0.0", "--port", "0")
    assert result.returncode == 1
    assert "TRIPLEMILL_API_KEY" in result.stderr
    assert not (tmp_path / "data").exists()


@pytest.mark.usefixtures("extractor")
def test_a_key_is_required_and_the_cli_works_beside_the_service(cli, tmp_path, examples):
    with Service(tmp_path / "api", {"TRIPLEMILL_API_KEY": KEY}) as service:
        get = service.client.get
        assert (
            get("/status").status_code
            == get("/status", headers={"X-API-Key": "é".encode()}).status_code
            == 401
        )
        assert get(
            "/status", headers={"Authorization": f"Bearer {KEY}", "Host": "graph.example"}
        ).is_success
        assert get("/health").is_success

        assert cli("ingest", examples / "news.jsonl").stdout == "4 done, 0 unchanged, 0 failed\n"
        assert cli("delete", "news-3", "..").stdout == "1 deleted\n"
        ids = cli("query", "MATCH (d:Document) RETURN d.id AS id ORDER BY id", "--format", "csv")
        assert ids.stdout.split() == ["id", "news-1", "news-2", "news-4"]
        assert "Syntax error" in cli("query", "MATCH (n").stderr
        assert cli("copy", "data", "backup").returncode == 0
        served = cli("status").stdout, sorted(cli("export", "--format", "nq").stdout.splitlines())
        assert service.stop() == 0
    for folder in ("data", "backup"):
        exported = cli("export", "--format", "nq", TRIPLEMILL_DATA=folder).stdout
        assert (
            cli("status", TRIPLEMILL_DATA=folder).stdout,
            sorted(exported.splitlines()),
        ) == served


@pytest.mark.usefixtures("extractor")
def test_what_a_killed_service_accepted_is_finished_later(cli, tmp_path):
    rows = [json.dumps({"id": at, "text": "Marie Curie was born in Warsaw."}) for at in range(100)]
    with Service(tmp_path / "api", {"TRIPLEMILL_LEASE_SECONDS": "2"}) as service:
        service.client.post("/documents", files={"files": ("a.jsonl", "\n".join(rows).encode())})
        wait_until(lambda: service.client.get("/status").json()["running"], pause=0.01)
    assert "queued" in cli("status").stdout
    assert cli("retry", TRIPLEMILL_LEASE_SECONDS="2").returncode == 0
    assert cli("status").stdout.startswith("documents  100 done, 0 failed\n")


def test_compose_has_health_checks_loopback_ports_and_no_password(examples):
    services = yaml.safe_load((examples.parent / "docker-compose.yml").read_text())["services"]
    assert services.keys() == {"api", "worker", "neo4j", "redis"}
    for service in services.values():
        assert service["healthcheck"]["test"]
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", ()))
        for name, value in service.get("environment", {}).items():
            assert ":?" in value or not name.endswith(("PASSWORD", "KEY", "AUTH"))
    assert not services["worker"].keys() & {"ports", "container_name"}
