"""Two Celery workers against one, with Neo4j and Redis on the same cores."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.servers import Neo4j, Redis, Worker
from benchmarks.speed.runs import rate
from triplemill import Document, Graph

KOREAN = "이순신은 1545년 한성에서 태어난 조선의 장군이다."


def workers(documents):
    with (
        TemporaryDirectory() as scratch,
        Neo4j(Path(scratch, "neo4j"), memory="2g", quick_start=False) as neo4j,
        Redis(Path(scratch, "redis")) as redis,
    ):
        os.environ |= {**neo4j.environment, **redis.environment}
        os.environ["TRIPLEMILL_DATA"] = scratch

        def ingest(some):
            server = psutil.Process(neo4j.process.pid)
            started, before = time.perf_counter(), sum(server.cpu_times()[:2])
            with Graph() as graph:
                figures = rate(graph.ingest(some).done, started)
            return {
                **figures,
                "neo4j_processor_seconds": round(sum(server.cpu_times()[:2]) - before),
            }

        def afresh():
            with Graph() as graph:
                graph.delete(
                    *(row["id"] for row in graph.query("MATCH (d:Document) RETURN d.id AS id"))
                )
            return ingest(documents)

        with Worker(Path(scratch, "a"), {}) as worker:
            with Worker(Path(scratch, "b"), {}):
                ingest(documents)  # So that Neo4j has planned and compiled as much for both.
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
