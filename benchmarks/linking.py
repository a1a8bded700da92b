"""What a KB costs: the time to load it, a worker's memory, and time against the bare trunk.

python -m benchmarks.linking KB CORPUS [--documents 1500]
"""

import argparse
import json
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.processes import measure
from benchmarks.stages import shares
from triplemill.schemas.settings import Settings
from triplemill.workers.sources import read_sources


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
            "against_the_trunk": shares(documents, settings.data),
            "kb_unload": measure(["kb", "unload"], environment),
        }
        print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
