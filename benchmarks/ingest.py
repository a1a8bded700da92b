"""Ingests a corpus into a new embedded graph, and reports time and memory.

python -m benchmarks.ingest CORPUS [--graph FOLDER]
"""

import argparse
import json
from tempfile import TemporaryDirectory

from benchmarks.processes import measure
from triplemill import Graph

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--graph", help="A new folder, to keep the graph in.")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = arguments.graph or scratch
        environment = {"TRIPLEMILL_DATA": folder}
        figures = {
            "ingest": measure(["ingest", arguments.corpus], environment),
            "ingest_again": measure(["ingest", arguments.corpus], environment),
            "export": measure(["export", "--format", "nq"], environment),
            "query": measure(["query", "MATCH (e:Entity {name: 'Paris'}) RETURN e"], environment),
        }
        with Graph(folder) as graph:
            print(json.dumps({**graph.status().model_dump(), **figures}, indent=1))
