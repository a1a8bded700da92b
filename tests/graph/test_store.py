import subprocess
import sys

import pytest
from graphs import evidence, put, rows
from pydantic import SecretStr

from triplemill.graph import embedded
from triplemill.graph.opening import open_store
from triplemill.schemas.errors import QueryError, QueryTimeoutError, StoreError
from triplemill.schemas.settings import Settings

BORN = (("Ada", "Person"), "PLACE_OF_BIRTH", ("London", "Place"), 0.9)


@pytest.mark.parametrize(
    ("cypher", "cause"),
    [
        ("MATC (n) RETURN n", "Syntax error|Invalid input"),
        ("RETURN missing", "missing. not defined"),
        ("RETURN 1/0", "by zero"),
        ("MATCH (n) DETACH DELETE n", "cannot write"),
    ],
)
def test_a_bad_query_names_its_cause(store, cypher, cause):
    with pytest.raises(QueryError, match=cause) as caught:
        rows(store, cypher)
    assert "com.arcadedb" not in str(caught.value)


def test_a_query_cannot_read_a_file(store, tmp_path):
    (tmp_path / "own.csv").write_text("a,b\n")
    load = f"LOAD CSV FROM '{(tmp_path / 'own.csv').as_uri()}' AS line RETURN line"
    with pytest.raises(QueryError):
        list(store.read_untrusted(f"CALL {{ {load} }} RETURN line", {}, 5))


def test_graph_values_come_back_as_json(store):
    put(store, evidence("a", BORN))
    [(node, edge, path, day)] = rows(
        store, "MATCH p = (s:Person)-[f]->() RETURN s, f, p, date('2020-01-02')"
    )
    assert (node["labels"], node["properties"]["name"]) == (["Entity", "Person"], "Ada")
    assert (edge["type"], edge["properties"]["support"]) == ("PLACE_OF_BIRTH", 1)
    assert (path["nodes"][0], path["relationships"]) == (node, [edge])
    assert day == "2020-01-02"


@pytest.mark.parametrize("store", ["embedded"], indirect=True)
def test_a_store_in_use_says_so(store, tmp_path, monkeypatch):
    monkeypatch.setattr(embedded, "LOCK_WAIT_SECONDS", 0)
    with pytest.raises(StoreError, match="in use"):
        open_store(Settings(data=tmp_path / "store"))


def test_a_graph_from_a_later_release_is_refused(tmp_path):
    store = open_store(Settings(data=tmp_path / "later"))
    assert rows(store, "MATCH (m:Meta) RETURN m.format_version") == [(3,)]
    store.write(lambda run: run("MATCH (m:Meta) SET m.format_version = 99"))
    store.close()
    with pytest.raises(StoreError, match=r"format 99.*Upgrade"):
        open_store(Settings(data=tmp_path / "later"))


def test_a_long_query_runs_out_of_time(store):
    endless = (
        "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b WITH a, b WHERE a + b < 0 RETURN a"
    )
    with pytest.raises(QueryTimeoutError):
        list(store.read_untrusted(endless, {}, 0.5))
    assert rows(store, "UNWIND range(1, 9) AS a RETURN count(a)") == [(9,)]


def test_neo4j_faults_name_their_remedy(neo4j):
    for change, remedy in [
        ({"neo4j_password": SecretStr("wrong")}, "TRIPLEMILL_NEO4J_PASSWORD"),
        ({"neo4j_uri": neo4j.uri.replace("bolt", "http")}, "bolt://"),
    ]:
        with pytest.raises(StoreError, match=remedy):
            open_store(neo4j.settings.model_copy(update=change))


def test_a_process_that_holds_the_store_ends_on_sigterm_without_a_crash(tmp_path):
    script = (
        "import os, time, triplemill; triplemill.Graph(); os.kill(os.getpid(), 15); time.sleep(9)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -15
    assert not list(tmp_path.glob("hs_err*"))
