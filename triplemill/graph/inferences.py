"""Takes inferred facts out with what they rest on, and notes what to infer again."""

import json
from collections.abc import Collection, Iterable, Mapping

from triplemill.graph.cypher import facts
from triplemill.graph.cypher import inference as cypher
from triplemill.graph.evidence import FactKey
from triplemill.graph.facts import by_relation, fact_of
from triplemill.graph.store import Row, Run
from triplemill.schemas.chains import CHAINED, CHAINS

RESULTS = set(CHAINS.values())
SECONDS = {second for _, second in CHAINS}


class InferenceUpkeep:
    """Lasts for one transaction, which must hold the graph's lock."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._heads: set[str] = set()
        self._links: list[Row] = []

    def drop_of_documents(self, ids: Collection[str]) -> None:
        self._drop(self._run(cypher.OF_DOCUMENTS, ids=list(ids)))

    def drop_of_entities(self, keys: Collection[str]) -> None:
        for statement in cypher.WITH_ENTITY.values() if keys else ():
            self._drop(self._run(statement, keys=sorted(keys)))

    def make_way(self, changing: Mapping[FactKey, float]) -> None:
        """Call it before stated facts change. Each comes with the confidence that it may gain."""
        chained = {fact: sure for fact, sure in changing.items() if fact.relation in CHAINED}
        self._heads.update(fact.subject for fact in chained)
        self._links += (
            {**fact._asdict(), "confidence": sure}
            for fact, sure in chained.items()
            if fact.relation in SECONDS and sure
        )
        if rivals := {fact[:2] for fact in chained if fact.relation in RESULTS}:
            rows = self._run(cypher.WITH_ENTITY["subject"], keys=sorted({key for key, _ in rivals}))
            self._drop([row for row in rows if (row["subject"], row["relation"]) in rivals])

    def save(self) -> None:
        if self._heads:
            self._run(cypher.CREATE_TASKS, rows=[task_row(self._heads, self._links)])

    def _drop(self, rows: list[Row]) -> None:
        drop_inferences(self._run, rows)
        self._heads.update(row["subject"] for row in rows)


def task_row(heads: Iterable[str], links: Iterable[Row] = ()) -> Row:
    """Entities whose inferred facts may change, and facts that may now end a chain."""
    return {"heads": json.dumps(sorted(heads)), "links": json.dumps(list(links))}


def drop_inferences(run: Run, rows: list[Row]) -> None:
    if rows:
        by_relation(run, facts.delete_facts, {fact_of(row): {} for row in rows})
        run(cypher.DELETE, ids=sorted({row["id"] for row in rows}))
