"""Replays extractions into Neo4j, and measures the writer's rate and an export's memory.

triplemill extract CORPUS > extractions.jsonl
python -m benchmarks.writer extractions.jsonl [--documents 50000]
"""

import argparse
import json
import time
from collections import Counter
from contextlib import closing
from itertools import count, islice
from pathlib import Path
from random import Random
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from benchmarks.processes import measure
from benchmarks.servers import Neo4j
from triplemill import Document, Extraction
from triplemill.graph.evidence import extraction_evidence
from triplemill.graph.lookups import graph_status
from triplemill.graph.opening import open_store
from triplemill.graph.tasks import record
from triplemill.workers.pipeline import write_batches

COMMON = 3


def reworded(extraction, lap):
    """With other letters around the names, or each round would be a copy of the first."""
    cipher = str.maketrans(ascii_lowercase, "".join(Random(lap).sample(ascii_lowercase, 26)))
    letters = list(extraction.text.translate(cipher))
    for span in (span for entity in extraction.entities for span in entity.mentions):
        letters[span.start : span.end] = extraction.text[span.start : span.end]
    return "".join(letters)


def replay(extractions):
    """Round after round. Rare names change each time, so the graph grows and hubs get busier."""
    seen = Counter(entity.name for extraction in extractions for entity in extraction.entities)
    for lap in count():
        for extraction in extractions:
            entities = [
                each
                if seen[each.name] >= COMMON
                else each.model_copy(update={"name": f"{each.name} {lap}"})
                for each in extraction.entities
            ]
            document = Document(
                id=f"{lap}/{extraction.id}", text=reworded(extraction, lap), title=extraction.title
            )
            yield (
                document,
                extraction_evidence(document, extraction.model_copy(update={"entities": entities})),
            )


def write(store, outcomes, documents):
    """Documents a second."""
    started = time.perf_counter()
    for batch in write_batches(islice(outcomes, documents)):
        record(store, batch)
    return round(documents / (time.perf_counter() - started))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extractions", type=Path)
    parser.add_argument("--documents", type=int, default=50_000)
    arguments = parser.parse_args()
    extractions = list(
        map(Extraction.model_validate_json, arguments.extractions.read_bytes().splitlines())
    )
    claims = sum(len(extraction.facts) for extraction in extractions) / len(extractions)
    outcomes, window, written = replay(extractions), arguments.documents // 25, 0
    with (
        TemporaryDirectory() as folder,
        Neo4j(Path(folder), memory="2g", quick_start=False) as neo4j,
        closing(open_store(neo4j.settings)) as store,
    ):
        for size in (arguments.documents // 10, arguments.documents):
            before = write(store, outcomes, size - window - written)
            rate, written = write(store, outcomes, window), size
            figures = {
                "documents": size,
                "claims_per_document": round(claims, 1),
                **graph_status(store).model_dump(include={"entities", "facts"}),
                "documents_per_second_on_the_way": before,
                f"documents_per_second_in_the_last_{window}": rate,
                "export": measure(["export", "--format", "nq"], neo4j.environment),
            }
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
