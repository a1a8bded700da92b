"""Long documents: F1 against their parts alone, evidence recall, and how cost grows.

python -m benchmarks.long_documents DATA [--only accuracy|cost]
"""

import argparse
import json
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.joined import joined_figures, labelled_sentences
from benchmarks.processes import measure
from triplemill.models.datasets.docred import read_documents
from triplemill.models.datasets.labelled import read_rows
from triplemill.models.extractor import Extractor
from triplemill.models.relations.passages import Layout
from triplemill.models.scoring.given_entities import read_given_entities
from triplemill.models.scoring.metrics import Tally
from triplemill.models.trunk.cache import CachingTrunk
from triplemill.schemas.settings import load_settings
from triplemill.workers.pipeline import current_recipe


def pair_set_figures(extractor, documents, run):
    """The paper's sets before merging: the sentences that refer to either end of a fact."""
    tally = Tally()
    readings = run(lambda one: (one, *read_given_entities(extractor.english, one)), documents)
    for document, reading, clusters in readings:
        own = Layout(reading, clusters).sentences_of
        for (subject, _, obj), cited in document.facts.items():
            if cited:
                tally.add(labelled_sentences(document, reading, own[subject] + own[obj]), cited)
    return tally.figures("evidence")


def accuracy(data):
    settings = load_settings()
    extractor = Extractor(current_recipe(settings), settings.cache, CachingTrunk)
    documents = read_documents(data, "redocred_dev")
    with ThreadPoolExecutor(settings.threads) as pool:
        return {
            "pair_sets": pair_set_figures(extractor, documents, pool.map),
            "alone": joined_figures(extractor, documents, 1, "", pool.map),
            "by_blank_lines": joined_figures(extractor, documents, 20, "\n\n", pool.map),
            "by_spaces": joined_figures(extractor, documents, 20, " ", pool.map),
        }


def list_of_names(count, separator):
    given = "Anna Boris Clara David Elena Felix Greta Hugo Irene Jonas Karin Louis Maria Nils Olga"
    heads = "Ash Black Carl Dun East Fair Green Hal King Lind Mar Nord"
    tails = "berg by field ford ham ley man son ton well wood worth"
    names = [f"{a} {b}{c}" for a, b, c in product(given.split(), heads.split(), tails.split())]
    return separator.join(random.Random(0).sample(names, count))


def cost(data):
    corpus = "\n\n".join(row["text"] for row in read_rows(data / "crossdoc/2wiki.corpus.jsonl.gz"))
    texts = {f"{count}_words": " ".join(corpus.split(" ")[:count]) for count in (20_000, 200_000)}
    texts |= {"names_by_commas": list_of_names(2000, ", "), "names": list_of_names(2000, "\n\n")}
    figures = {}
    with TemporaryDirectory() as folder:
        for name, text in texts.items():
            (path := Path(folder, f"{name}.txt")).write_text(text, "utf-8")
            environment = {"TRIPLEMILL_DATA": str(Path(folder, name))}
            figures[name] = measure(["ingest", path], environment)
    return figures


def main():
    parts = {"accuracy": accuracy, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        print(json.dumps(parts[name](arguments.data), indent=1), flush=True)


if __name__ == "__main__":
    main()
