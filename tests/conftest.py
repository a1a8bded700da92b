import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from benchmarks.servers import MissingProgramError, Neo4j, Redis
from triplemill.graph.opening import open_store
from triplemill.schemas.settings import Settings, load_settings
from triplemill.workers.pipeline import load_extractor

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
# The tests must never touch a graph or a queue that the developer's own settings name.
for name in Settings.model_fields.keys() - {"cache"} | {"schema"}:
    os.environ.pop(f"TRIPLEMILL_{name.upper()}", None)


@pytest.fixture(autouse=True)
def _own_graph(tmp_path, monkeypatch):
    monkeypatch.setenv("TRIPLEMILL_DATA", str(tmp_path / "data"))


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(str(what))


@pytest.fixture(scope="session")
def extractor():
    return load_extractor(load_settings())


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def data_folder():
    folder = Path(os.environ.get("TRIPLEMILL_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not (folder / "english").is_dir():
        missing(f"No data sets in {folder}. Set TRIPLEMILL_TEST_DATA; see docs/training.md.")
    return folder


def running(server_class, folder):
    try:
        with server_class(folder) as server:
            yield server
    except MissingProgramError as error:
        missing(error)


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    yield from running(Neo4j, tmp_path_factory.mktemp("neo4j"))


@pytest.fixture
def neo4j(neo4j_server):
    neo4j_server.empty()
    return neo4j_server


@pytest.fixture
def redis(tmp_path):
    yield from running(Redis, tmp_path / "redis")


@pytest.fixture(params=["embedded", "neo4j"])
def store(request, tmp_path):
    is_embedded = request.param == "embedded"
    chosen = (
        Settings(data=tmp_path / "store")
        if is_embedded
        else request.getfixturevalue("neo4j").settings
    )
    opened = open_store(chosen)
    yield opened
    opened.close()


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "triplemill", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env={**os.environ, **environment},
        )

    return run
