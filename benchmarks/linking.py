"""What a KB costs: the time to load it, a worker's memory, and time against the bare trunk.

python -m benchmarks.linking KB CORPUS [--documents 1500]
"""

import argparse
import json
import time
from collections import Counter
from functools import wraps
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.processes import measure
from triplemill.graph import writer
from triplemill.graph.identity.marks import DocumentMarks
from triplemill.graph.identity.update import IdentityUpdate
from triplemill.graph.match_keys import MatchKeys
from triplemill.graph.opening import open_store
from triplemill.graph.tasks import record
from triplemill.models import extractor
from triplemill.models.spatial.predict import SpatialFinder
from triplemill.models.trunk.encoder import Trunk
from triplemill.schemas.settings import Settings
from triplemill.workers.kb_cache import KbCache
from triplemill.workers.linking import LinkingHeads
from triplemill.workers.pipeline import Pipeline, write_batches
from triplemill.workers.sources import read_sources

STAGES = {
    "trunk": [(Trunk, "tokenize"), (Trunk, "features")],
    "spatial": [(SpatialFinder, "find"), (extractor, "describe_scene"), (extractor, "locate")],
    "vectors": [(LinkingHeads, "with_vectors")],
    "linking": [(LinkingHeads, "link")],
    "identity": [
        (DocumentMarks, "__init__"),
        (DocumentMarks, "mark"),
        (IdentityUpdate, "change"),
        (IdentityUpdate, "settle"),
        (MatchKeys, "save"),
        (writer, "settle_origins"),
    ],
    "writing_with_identity": [(writer, "_replace")],
}


def timed(function, stage, seconds):
    @wraps(function)
    def run(*arguments, **keywords):
        started = time.perf_counter()
        try:
            return function(*arguments, **keywords)
        finally:
            seconds[stage] += time.perf_counter() - started

    return run


def shares(documents, settings):
    """In one thread, so that no stage waits for another."""
    store, seconds = open_store(settings), Counter()
    pipeline = Pipeline(settings, KbCache(settings).current(store))
    for stage, functions in STAGES.items():
        for owner, name in functions:
            setattr(owner, name, timed(getattr(owner, name), stage, seconds))
    for batch in write_batches((document, pipeline.evidence(document)) for document in documents):
        record(store, batch)
    store.close()
    ratios = {stage: round(seconds[stage] / seconds["trunk"], 3) for stage in STAGES}
    return {"trunk_seconds": round(seconds["trunk"], 1), **ratios}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=1500)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        settings, some = Settings(data=Path(folder, "graph")), Path(folder, "some.jsonl")
        documents = list(
            islice(read_sources([arguments.corpus], Path(folder)), arguments.documents)
        )
        some.write_text("\n".join(document.model_dump_json() for document in documents[:500]))
        environment = {"TRIPLEMILL_DATA": str(settings.data)}
        figures = {
            "extract_without_kb": measure(["extract", some], environment),
            "kb_load": measure(["kb", "load", arguments.kb], environment),
            "extract_with_kb": measure(["extract", some], environment),
            "against_the_trunk": shares(documents, settings),
            "kb_unload": measure(["kb", "unload"], environment),
        }
        print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
