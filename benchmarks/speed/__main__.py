"""Times triplemill and its baselines on the same documents and cores, and prints the ratios.

python -m benchmarks.speed CORPUS [--every 10] [--only RUN...] [--graph FOLDER]
"""

import argparse
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from benchmarks.speed import cluster, runs
from triplemill.workers.sources import read_sources

RATIOS = [
    ("ingest", "bare_trunk"),
    ("ingest", "extract"),
    ("extract", "extract_in_eager_torch"),
    ("extract", "generator_stand_in"),
    ("two_workers", "one_worker"),
]


def ratios(figures):
    found = {}
    for ours, theirs in RATIOS:
        if ours in figures and theirs in figures:
            one, other = (figures[each]["documents_per_second"] for each in (ours, theirs))
            found[f"{ours} / {theirs}"] = round(one / other, 2)
    if "whole_corpus" in figures:
        first, *_, last = figures["whole_corpus"]["characters_per_second_by_tenth"]
        found["last tenth / first tenth"] = round(last / first, 2)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=10, help="For all runs but whole_corpus.")
    parser.add_argument("--only", nargs="+", metavar="RUN")
    parser.add_argument("--graph", help="A new folder, to keep the whole corpus's graph in.")
    arguments = parser.parse_args()
    whole = list(read_sources([arguments.corpus], Path()))
    sampled = (
        runs.bare_trunk,
        runs.extract,
        runs.ingest,
        runs.extract_in_eager_torch,
        runs.generator_stand_in,
        cluster.workers,
    )
    work = {run.__name__: partial(run, whole[:: arguments.every]) for run in sampled}
    work["whole_corpus"] = partial(runs.ingest, whole, arguments.graph)
    if unknown := set(arguments.only or ()) - work.keys():
        parser.error(f"{min(unknown)} is none of {', '.join(work)}")
    figures = {}
    for name in arguments.only or work:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            result = fresh.submit(work[name]).result()
        print(name, json.dumps(result), file=sys.stderr)
        figures |= result if name == "workers" else {name: result}
    print(json.dumps({**figures, "ratios": ratios(figures)}, indent=1))


if __name__ == "__main__":
    main()
