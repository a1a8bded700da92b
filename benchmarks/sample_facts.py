"""Prints a seeded sample of a corpus's facts with their evidence, to be judged by reading.

triplemill extract CORPUS > extractions.jsonl
python -m benchmarks.sample_facts extractions.jsonl [--facts 100] [--seed 0]
"""

import argparse
import random
from pathlib import Path

from triplemill import Extraction

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extractions", type=Path)
    parser.add_argument("--facts", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    lines = arguments.extractions.read_bytes().splitlines()
    facts = [
        (each, fact) for each in map(Extraction.model_validate_json, lines) for fact in each.facts
    ]
    print(f"{len(facts)} facts in {len(lines)} documents")
    for number, (each, fact) in enumerate(
        random.Random(arguments.seed).sample(facts, arguments.facts), 1
    ):
        names = {entity.id: entity.name for entity in each.entities}
        print(f"{number}. {names[fact.subject]} | {fact.relation} | {names[fact.object]}")
        print("  ", *(" ".join(each.text[span.start : span.end].split()) for span in fact.evidence))
