"""The facts that go with a question's passages."""

from collections import defaultdict
from collections.abc import Sequence

from triplemill.graph.cypher import passages as cypher
from triplemill.graph.evidence import FactKey
from triplemill.graph.rejected import all_rejected_facts
from triplemill.graph.store import Row, Run
from triplemill.models.passages.index import Passage
from triplemill.schemas.context import CitedFact
from triplemill.schemas.knowledge import Evidence
from triplemill.workers.context.names import in_passages
from triplemill.workers.context.question import Question


def cited_facts(
    run: Run, question: Question, passages: Sequence[Passage], named: set[str], count: int
) -> list[CitedFact]:
    """Those that the passages state, and inferred ones. The nearest to what is named come first."""
    claims = in_passages(run, cypher.CLAIMS_IN_PASSAGES, passages)
    first_hops = (fact for fact in map(_key, claims) if fact.subject in named)
    reached = named | {fact.object for fact in first_hops if question.asks_for(fact.relation)}
    rejected, by_fact = all_rejected_facts(run), defaultdict(list)
    for row in claims + run(cypher.INFERRED, keys=sorted(reached)):
        if _key(row) not in rejected and row["subject_key"] != row["object_key"]:
            by_fact[_key(row)].append(row)
    places = {one.document: at for at, one in reversed(list(enumerate(passages)))}
    sureties = {fact: max(row["surety"] for row in rows) for fact, rows in by_fact.items()}

    def order(fact: FactKey) -> tuple[object, ...]:
        is_asked = not reached.isdisjoint(fact[::2]) and question.asks_for(fact.relation)
        nearness = 2 * is_asked + 2 * (fact.subject in reached) + (fact.object in named)
        place = min(places.get(row["document"], len(passages)) for row in by_fact[fact])
        return -nearness, place, -sureties[fact], fact

    return [
        CitedFact(
            **{**by_fact[fact][0], "confidence": sureties[fact]},
            evidence=[Evidence(**row) for row in by_fact[fact]],
        )
        for fact in sorted(by_fact, key=order)[:count]
    ]


def _key(row: Row) -> FactKey:
    return FactKey(row["subject_key"], row["relation"], row["object_key"])
