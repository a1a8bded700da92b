"""Puts together the passages and facts for a question."""

from functools import partial

from triplemill.graph.cypher import passages as cypher
from triplemill.graph.store import Store, steady_rows
from triplemill.models.arrays import Floats
from triplemill.models.korean.reading import read_korean
from triplemill.models.passages.index import joined_vector
from triplemill.models.passages.words import HANGUL_WORD, sketch
from triplemill.models.reading import read
from triplemill.models.trunk.encoder import shared_trunk
from triplemill.schemas.context import (
    LONGEST_QUESTION,
    MOST_PASSAGES,
    CitedPassage,
    Context,
)
from triplemill.schemas.errors import InputError
from triplemill.schemas.knowledge import KnownEntity
from triplemill.schemas.names import tidy
from triplemill.schemas.settings import Settings
from triplemill.workers.context.facts import cited_facts
from triplemill.workers.context.question import Question
from triplemill.workers.context.retrieval import Retrieval
from triplemill.workers.passage_cache import current_index
from triplemill.workers.pipeline import passage_encoder

FACTS_PER_PASSAGE = 3
NOTHING_NAMED = (
    "The question names nothing that the graph knows, so these passages are only the most alike."
)
NO_PASSAGES = (
    "The graph has no passages. Run `triplemill ingest`, or after an upgrade `triplemill refresh`."
)


def answer(store: Store, settings: Settings, text: str, limit: int) -> Context:
    if not 1 <= limit <= MOST_PASSAGES:
        raise InputError(f"The limit is {limit}. Give one from 1 to {MOST_PASSAGES}.")
    if len(text) > LONGEST_QUESTION or not any(map(str.isalnum, text)):
        raise InputError(
            f"The question has no words, or over {LONGEST_QUESTION:,} characters. Rewrite it."
        )
    question = Question(tidy(text.encode(errors="replace").decode()))
    run = partial(steady_rows, store)
    vector = question_vector(settings, question)
    with store.steady(), current_index(store, settings, run) as index:
        found = Retrieval(run, index, question, vector)
        if is_known := found.follow_names():
            found.follow_links()
        best = found.best(limit)
        sources = {
            row.pop("id"): row
            for row in run(cypher.SOURCES, ids=sorted({one.document for one in best}))
        }
        named = run(cypher.ENTITIES, keys=sorted(found.entities))
        facts = cited_facts(run, question, best, found.entities, FACTS_PER_PASSAGE * limit)
    passages = [
        CitedPassage(
            **{**one._asdict(), "title": one.title or None},
            **sources[one.document],
            score=round(found.ranks[one].score, 3),
            reason=found.ranks[one].reason,
        )
        for one in best
        if one.document in sources
    ]
    note = NO_PASSAGES if not passages else None if is_known else NOTHING_NAMED
    return Context(
        passages=passages,
        facts=facts,
        entities=[KnownEntity(**row["entity"]) for row in named],
        note=note,
    )


def question_vector(settings: Settings, question: Question) -> Floats:
    encoder = passage_encoder(settings)
    trunk = shared_trunk(encoder.head.manifest.trunk.spec, settings.cache)
    reading = (read_korean if HANGUL_WORD.search(question.text) else read)(trunk, question.text)
    return joined_vector(encoder.vector(reading.features), sketch(question.text))
