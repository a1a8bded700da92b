"""Ingests a corpus into a new embedded graph, and reports time and memory.

python -m benchmarks.ingest CORPUS
"""

import json
import sys
from tempfile import TemporaryDirectory

from benchmarks.processes import measure
from triplemill import Graph

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        environment = {"TRIPLEMILL_DATA": folder}
        figures = {
            "ingest": measure(["ingest", *sys.argv[1:]], environment),
            "ingest_again": measure(["ingest", *sys.argv[1:]], environment),
            "export": measure(["export", "--format", "nq"], environment),
            "query": measure(["query", "MATCH (e:Entity {name: 'Paris'}) RETURN e"], environment),
        }
        with Graph(folder) as graph:
            print(json.dumps({**graph.status().model_dump(), **figures}, indent=1))
