"""How often `GET /context` gives every gold passage among its top 8, and how soon.

python -m benchmarks.context DATA GRAPH [--tuning]

GRAPH is a folder into which all of 2wiki.corpus was ingested.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from benchmarks.servers import Service
from triplemill.models.datasets.labelled import read_rows
from triplemill.models.passages.index import PassageIndex
from triplemill.schemas.settings import Settings
from triplemill.workers.context.answer import question_vector
from triplemill.workers.context.question import Question
from triplemill.workers.context.retrieval import Retrieval
from triplemill.workers.passage_cache import index_path

TOP = 8


def questions(data, tuning):
    """Each with its gold titles."""
    rows = read_rows(data / "crossdoc" / "2wiki.questions-retrieval.jsonl.gz")
    report = {row["question"]: set(row["gold_titles"]) for row in rows}
    others = read_rows(data / "crossdoc" / "2wiki.questions-answers.jsonl.gz")
    rest = {row["question"]: {row["head_title"], *row["bridge_titles"]} for row in others}
    return {text: rest[text] for text in rest if text not in report} if tuning else report


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("graph", type=Path)
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    gold, settings = questions(arguments.data, arguments.tuning), Settings(data=arguments.graph)
    found, seconds = {"context": [], "faiss_alone": [], "faiss_and_bm25": []}, []
    environment = {"TRIPLEMILL_DATA": str(arguments.graph.resolve())}
    with TemporaryDirectory() as folder, Service(Path(folder), environment) as service:
        for text in gold:
            started = time.perf_counter()
            answer = service.client.get("/context", params={"q": text, "limit": TOP}).json()
            seconds.append(time.perf_counter() - started)
            found["context"].append({passage["title"] for passage in answer["passages"]})
    index = PassageIndex(index_path(settings))
    for question in map(Question, gold):
        vector = question_vector(settings, question)
        found["faiss_alone"].append({one.title for one in index.nearest(vector[None], TOP)[0]})
        alike = Retrieval(None, index, question, vector).best(TOP)
        found["faiss_and_bm25"].append({one.title for one in alike})
    figures = {
        name: round(100 * fmean(map(set.issubset, gold.values(), titles)), 1)
        for name, titles in found.items()
    }
    times = {"median_ms": round(1000 * median(seconds)), "first_ms": round(1000 * seconds[0])}
    print(json.dumps({"questions": len(gold), **figures, **times}, indent=1))


if __name__ == "__main__":
    main()
