"""Sends documents through two workers while everything around them is killed.

python -m benchmarks.faults CORPUS.jsonl.gz [--documents 1000]
"""

import argparse
import json
import time
from collections import Counter
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.servers import Neo4j, Redis, Service, Worker, wait_until
from benchmarks.snapshots import snapshot
from triplemill import Graph
from triplemill.graph.opening import open_store
from triplemill.schemas.settings import Settings
from triplemill.workers.sources import read_sources


def child_at_work(store, workers, document=None):
    """A child of one of `workers` that holds a document, or this document, right now."""
    own = {
        child.pid: child
        for each in workers
        for child in psutil.Process(each.process.pid).children()
    }
    running = "MATCH (t:Task {status: 'running'}) RETURN t.document AS id, t.worker AS worker"
    for row in list(store.read(running)):
        # A task can end between the match and the reading of its properties.
        child = row["worker"] and own.get(int(row["worker"].rpartition(":")[2]))
        if child and document in (None, row["id"]):
            return child
    return None


def stormy_run(documents, folder, neo4j, redis, lease_seconds):
    """The finished job, and how many documents were done when each fault struck."""
    environment = {
        **neo4j.environment,
        **redis.environment,
        "TRIPLEMILL_LEASE_SECONDS": str(lease_seconds),
    }
    with ExitStack() as stack:
        service = stack.enter_context(Service(folder / "api", environment))
        workers = [stack.enter_context(Worker(folder / name, environment)) for name in "ab"]
        store = stack.enter_context(closing(open_store(neo4j.settings)))
        lines = "\n".join(document.model_dump_json() for document in documents)
        accepted = service.client.post(
            "/documents", content=lines, headers={"Content-Type": "application/x-ndjson"}
        )

        def progress(least):
            answer = service.client.get(accepted.headers["Location"])
            job = answer.json()
            return (
                job
                if answer.is_success and (job["done"] >= least or job["state"] != "running")
                else None
            )

        def kill_a_child():
            wait_until(lambda: child_at_work(store, workers)).kill()

        def kill_a_worker():
            wait_until(lambda: child_at_work(store, workers[1:]))
            workers[1].kill()
            workers[1].start()

        def flush_and_restart_redis():
            redis.client.flushall()
            redis.kill()
            time.sleep(2)
            redis.start()

        def kill_and_restart_neo4j():
            neo4j.kill()
            neo4j.start()

        struck_at = {}
        faults = [kill_a_child, kill_a_worker, flush_and_restart_redis, kill_and_restart_neo4j]
        for number, fault in enumerate(faults):
            least = len(documents) * number // 6
            struck_at[fault.__name__] = wait_until(lambda least=least: progress(least), 900)["done"]
            fault()
        return wait_until(lambda: progress(len(documents)), 900, 0.5), struck_at


def differences_from_a_calm_run(documents, folder, neo4j):
    """Nodes and edges that only one has, and how many the calm run has."""
    with Graph(folder / "calm") as graph:
        graph.ingest(documents)
    snapshots = []
    for settings in (Settings(data=folder / "calm"), neo4j.settings):
        with closing(open_store(settings)) as store:
            snapshots.append(snapshot(store))
    calm, stormy = map(Counter, snapshots)
    return list((calm - stormy) + (stormy - calm)), calm.total()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=1000)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        documents = list(islice(read_sources([arguments.corpus], folder), arguments.documents))
        with Neo4j(folder / "neo4j") as neo4j, Redis(folder / "redis") as redis:
            started = time.monotonic()
            job, struck_at = stormy_run(documents, folder, neo4j, redis, Settings().lease_seconds)
            seconds = round(time.monotonic() - started)
            differences, compared = differences_from_a_calm_run(documents, folder, neo4j)
    outcome = {"seconds": seconds, "compared": compared, "differences": len(differences)}
    print(json.dumps({"job": job, "done_when_struck": struck_at, **outcome}, indent=1))
    raise SystemExit(job["done"] != len(documents) or bool(differences))


if __name__ == "__main__":
    main()
