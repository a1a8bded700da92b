"""Prints a seeded sample of a corpus's rows. Those at odd positions are kept for tuning.

python -m benchmarks.sample_articles CORPUS.jsonl.gz COUNT > sample.jsonl
"""

import json
import random
import sys
from pathlib import Path

from triplemill.models.datasets.labelled import read_rows

if __name__ == "__main__":
    rows = list(read_rows(Path(sys.argv[1])))[::2]
    for row in random.Random(0).sample(rows, int(sys.argv[2])):
        print(json.dumps(row))
