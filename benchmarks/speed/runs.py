"""Ways to work through the same documents on all cores, each timed once its models are loaded."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from tempfile import TemporaryDirectory

import triplemill
from benchmarks.processes import measure
from benchmarks.speed.stages import shares, time_stages
from triplemill.schemas.settings import load_settings
from triplemill.workers.pipeline import load_extractor

WARM_UP = "Nora Lindqvist was born in Uppsala in 1961, and sailed from there to Oslo."
GENERATOR = "facebook/bart-large-cnn"
GENERATED_DOCUMENTS = 8


def rate(count, started):
    return {"documents_per_second": round(count / (time.perf_counter() - started), 3)}


def bare_trunk(documents):
    settings = load_settings()
    trunk = load_extractor(settings).english.trunk

    def encode(document):
        for text in (document.title or "", document.text):
            trunk.features(trunk.tokenize(text).ids)

    started = time.perf_counter()
    with ThreadPoolExecutor(settings.threads) as pool:
        list(pool.map(encode, documents))
    return rate(len(documents), started)


def extract(documents):
    triplemill.extract(WARM_UP)
    started = time.perf_counter()
    lines = [each.model_dump_json() for each in triplemill.extract_many(documents)]
    return rate(len(lines), started)


def extract_in_eager_torch(documents):
    os.environ["TRIPLEMILL_DEVICE"] = "torch-cpu"
    return extract(documents)


def generator_stand_in(documents):
    """A model of REBEL's size, for its cost only: it writes summaries. In one batch, its best."""
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(GENERATOR)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(GENERATOR)
    texts = [one.text for one in documents[:: max(len(documents) // GENERATED_DOCUMENTS, 1)]]
    model.generate(**tokenizer(WARM_UP, return_tensors="pt"), min_length=0, max_new_tokens=2)
    started = time.perf_counter()
    model.generate(
        **tokenizer(texts, padding=True, truncation=True, max_length=1024, return_tensors="pt"),
        num_beams=3,
        min_new_tokens=128,
        max_new_tokens=128,
        no_repeat_ngram_size=0,
    )
    return rate(len(texts), started)


def ingest(documents, folder=None):
    """Opening the store, settling the graph and closing it all count."""
    triplemill.extract(WARM_UP)
    seconds, taken_at = time_stages(), []

    def clocked():
        for document in documents:
            taken_at.append(time.perf_counter())
            yield document

    with TemporaryDirectory() as scratch:
        started, processor = time.perf_counter(), time.process_time()
        with triplemill.Graph(folder or scratch) as graph:
            done = graph.ingest(clocked()).done
        figures = rate(done, started)
        figures["stages"] = shares(seconds, time.process_time() - processor)
        figures["characters_per_second_by_tenth"] = _by_tenth(documents, taken_at)
        environment = {"TRIPLEMILL_DATA": folder or scratch}
        figures["cold_query"] = measure(
            ["query", "MATCH (e:Entity {name: 'Paris'}) RETURN e"], environment
        )
        figures["export"] = measure(["export", "--format", "nq"], environment)
        with triplemill.Graph(folder or scratch) as graph:
            return {**graph.status().model_dump(include={"done", "entities", "facts"}), **figures}


def _by_tenth(documents, taken_at):
    """In characters, since a corpus's documents may grow longer or shorter as it goes."""
    marks = [(len(documents) - 1) * tenth // 10 for tenth in range(11)]
    return [
        round(sum(len(one.text) for one in documents[a:b]) / (taken_at[b] - taken_at[a]))
        for a, b in pairwise(marks)
    ]
