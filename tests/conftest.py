import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from triplemill.graph.opening import open_store
from triplemill.schemas.settings import load_settings
from triplemill.workers.pipeline import load_extractor

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def _own_graph(tmp_path, monkeypatch):
    monkeypatch.setenv("TRIPLEMILL_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("TRIPLEMILL_HEADS", raising=False)


@pytest.fixture(scope="session")
def extractor():
    return load_extractor(None, load_settings().cache)


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def data_folder():
    folder = Path(os.environ.get("TRIPLEMILL_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not (folder / "english").is_dir():
        report = pytest.fail if os.environ.get("CI") else pytest.skip
        report(f"No data sets in {folder}. Set TRIPLEMILL_TEST_DATA; see docs/training.md.")
    return folder


@pytest.fixture
def store(tmp_path):
    opened = open_store(tmp_path / "store")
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
