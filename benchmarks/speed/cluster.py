"""Two Celery workers against one, with Neo4j and Redis on the same cores."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.servers import Neo4j, Redis, Worker
from benchmarks.speed.runs import rate
from triplemill import Document, Graph

WARM_UP_DOCUMENTS = 200
KOREAN = "이순신은 1545년 한성에서 태어난 조선의 장군이다."


def workers(documents):
    with (
        TemporaryDirectory() as scratch,
        Neo4j(Path(scratch, "neo4j")) as neo4j,
        Redis(Path(scratch, "redis")) as redis,
    ):
        os.environ |= {**neo4j.environment, **redis.environment}
        os.environ["TRIPLEMILL_DATA"] = scratch

        def ingest(some):
            started = time.perf_counter()
            with Graph() as graph:
                return rate(graph.ingest(some).done, started)

        def afresh():
            with Graph() as graph:
                graph.delete(
                    *(row["id"] for row in graph.query("MATCH (d:Document) RETURN d.id AS id"))
                )
            return ingest(documents)

        with Worker(Path(scratch, "a"), {}) as worker:
            with Worker(Path(scratch, "b"), {}):
                ingest(documents[:WARM_UP_DOCUMENTS])
                figures = {"two_workers": afresh()}
            figures["one_worker"] = afresh()
            figures["worker_peak_megabytes"] = _peak(worker)
            ingest([Document(id="korean", text=KOREAN)])
            return {**figures, "worker_peak_megabytes_with_korean": _peak(worker)}


def _peak(worker):
    """Of the worker and its child together, as Linux recorded it."""
    parent = psutil.Process(worker.process.pid)
    states = (Path(f"/proc/{one.pid}/status").read_text() for one in (parent, *parent.children()))
    return sum(int(state.partition("VmHWM:")[2].split()[0]) for state in states) >> 10
