"""Each stage's share of a default ingest, in processor time, with the bare trunk as 1.

python -m benchmarks.stages CORPUS [--documents N]
"""

import argparse
import json
import time
from collections import Counter
from functools import wraps
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from triplemill import Graph
from triplemill.graph import writer
from triplemill.graph.identity.marks import DocumentMarks
from triplemill.graph.identity.update import IdentityUpdate
from triplemill.graph.match_keys import MatchKeys
from triplemill.models import extractor
from triplemill.models.english import English
from triplemill.models.passages.encoder import PassageEncoder
from triplemill.models.spatial.predict import SpatialFinder
from triplemill.models.trunk.encoder import Trunk
from triplemill.workers import inference, passage_cache
from triplemill.workers.linking import LinkingHeads
from triplemill.workers.sources import read_sources

STAGES = {
    "trunk": [(Trunk, "tokenize"), (Trunk, "features")],
    "mentions_and_coreference": [(English, "find_mentions"), (English, "find_clusters")],
    "relations": [(English, "find_claims")],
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
    "passages": [(PassageEncoder, "passages"), (passage_cache, "_catch_up")],
    "cross_document": [(inference, "_infer_some")],
}


def timed(function, stage, seconds):
    @wraps(function)
    def run(*arguments, **keywords):
        started = time.thread_time()
        try:
            return function(*arguments, **keywords)
        finally:
            spent = time.thread_time() - started
            seconds[stage] += spent

    return run


def shares(documents, folder):
    seconds = Counter()
    for stage, functions in STAGES.items():
        for owner, name in functions:
            setattr(owner, name, timed(getattr(owner, name), stage, seconds))
    with Graph(folder) as graph:
        started = time.perf_counter()
        done = graph.ingest(documents).done
        [row] = graph.query("MATCH (i:Inference) RETURN count(i) AS inferred")
        figures = {"documents": done, **row, "seconds": round(time.perf_counter() - started)}
    ratios = {stage: round(seconds[stage] / seconds["trunk"], 3) for stage in STAGES}
    return {**figures, "trunk_seconds": round(seconds["trunk"], 1), **ratios}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        some = list(islice(read_sources([arguments.corpus], Path(folder)), arguments.documents))
        print(json.dumps(shares(some, folder), indent=1))
