"""Puts together the passages and facts for a question."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from triplemill.graph.cypher import passages as cypher
from triplemill.graph.rejected import all_rejected_facts
from triplemill.graph.store import Row, Run, Store, steady_rows
from triplemill.models.arrays import Floats
from triplemill.models.korean.reading import read_korean
from triplemill.models.passages.index import Passage, joined_vector
from triplemill.models.passages.words import HANGUL_WORD, sketch
from triplemill.models.reading import read
from triplemill.models.trunk.encoder import shared_trunk
from triplemill.schemas.context import (
    LONGEST_QUESTION,
    MOST_PASSAGES,
    CitedFact,
    CitedPassage,
    Context,
)
from triplemill.schemas.errors import InputError
from triplemill.schemas.knowledge import Evidence, KnownEntity
from triplemill.schemas.names import tidy
from triplemill.schemas.settings import Settings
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
    question, run = (
        Question(tidy(text.encode(errors="replace").decode())),
        partial(steady_rows, store),
    )
    vector = question_vector(settings, question)
    with store.steady(), current_index(store, settings, run) as index:
        found = Retrieval(run, index, question, vector)
        found.follow_names()
        if found.names_something:
            found.follow_links()
        best = found.best(limit)
        sources = {
            row.pop("id"): row
            for row in run(cypher.SOURCES, ids=sorted({one.document for one in best}))
        }
        named = run(cypher.ENTITIES, keys=sorted(found.entities))
        facts = _facts(run, question, best, found.entities)[: FACTS_PER_PASSAGE * limit]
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
    note = NO_PASSAGES if not passages else None if found.names_something else NOTHING_NAMED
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


def _facts(
    run: Run, question: Question, passages: Sequence[Passage], named: set[str]
) -> list[CitedFact]:
    """Those that the passages state, and inferred ones. The nearest to what is named come first."""
    claims = [
        row
        for row in run(cypher.CLAIMS, ids=sorted({one.document for one in passages}))
        if any(
            one.document == row["document"] and one.start <= at < one.end
            for one in passages
            for at in row["spans"][::2]
        )
    ]
    asked = {row["relation"] for row in claims if question.asks_for(row["relation"])}
    reached = {
        row["object_key"]
        for row in claims
        if row["subject_key"] in named and row["relation"] in asked
    }
    rejected, by_fact = all_rejected_facts(run), defaultdict[tuple[str, str, str], list[Row]](list)
    for row in claims + run(cypher.INFERRED, keys=sorted(named | reached)):
        if (
            fact := (row["subject_key"], row["relation"], row["object_key"])
        ) not in rejected and fact[0] != fact[2]:
            by_fact[fact].append(row)
    order = {one.document: at for at, one in reversed(list(enumerate(passages)))}

    def distance(fact: tuple[str, str, str]) -> tuple[object, ...]:
        subject, relation, obj = fact
        nearness = (
            2 * (subject in named | reached)
            + (obj in named)
            + 2 * question.asks_for(relation) * bool({subject, obj} & (named | reached))
        )
        return (
            -nearness,
            min(order.get(row["document"], len(order)) for row in by_fact[fact]),
            -by_fact[fact][0]["surety"],
            fact,
        )

    return [
        CitedFact(
            **{**rows[0], "confidence": max(row["surety"] for row in rows)},
            evidence=[Evidence(**row) for row in rows],
        )
        for rows in map(by_fact.__getitem__, sorted(by_fact, key=distance))
    ]
