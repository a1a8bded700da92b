"""Whatever happened to a graph, it equals a fresh build of what is left."""

import random
from collections import defaultdict
from contextlib import closing, suppress
from functools import partial

import pytest
from graphs import evidence, put, rows

from benchmarks.snapshots import snapshot
from triplemill.graph import corrections
from triplemill.graph.lookups import resolve_entity
from triplemill.graph.opening import open_store
from triplemill.graph.rebuilding import begin_rebuild, finish_rebuild
from triplemill.graph.rejected import all_rejected_facts
from triplemill.graph.tasks import delete_document
from triplemill.schemas.corrections import Merge, Reject, Split
from triplemill.schemas.errors import InputError
from triplemill.schemas.settings import Settings

PEOPLE = ["Ada King", "ADA KING", "Ada B. King", "Ada C. King", "King", "A. King", "O'Neil \"}) //"]
FIRMS = [
    "Acme",
    "Acme Ltd.",
    "Big Data Corp/BD",
    "BD",
    "Bolt Drive/BD",
    "Acme Group/Acme",
    "Hague",
    "Ada King",
]
PLACES = ["The Hague", "Hague", "Acme", "Oslo"]
BIRTHS = ["1950", "1950-03-02", "1950-07-09", "1980"]
STORY = " ".join(f"word{number}" for number in range(40))
DOCUMENTS = "abcdefghij"


class History:
    def __init__(self, store, seed):
        self.store, self.draw = store, random.Random(seed)
        self.latest = {}
        self.handed_out = set()

    def step(self):
        actions = [self.write, self.delete, self.merge, self.split, self.reject, self.undo]
        [action] = self.draw.choices([*actions, self.rebuild], [16, 5, 2, 2, 3, 2, 1])
        with suppress(InputError):  # Such as a merge of what is already one.
            action()
        self.handed_out.update(each for (each,) in rows(self.store, "MATCH (e:Entity) RETURN e.id"))

    def document(self, identifier):
        draw = self.draw
        person, other = ((name, "Person") for name in draw.sample(PEOPLE, 2))
        firm, place = (draw.choice(FIRMS), "Organization"), (draw.choice(PLACES), "Place")
        born = draw.choice(BIRTHS)
        possible = [
            (person, "EMPLOYER", firm),
            (person, "RESIDENCE", place),
            (person, "DATE_OF_BIRTH", (born, "Date", born)),
            (person, "SPOUSE", other),
            (firm, "PART_OF", place),
            (firm, "PARENT_ORGANIZATION", (draw.choice(FIRMS), "Organization")),
        ]
        chosen = draw.sample(possible, draw.randrange(5))
        return evidence(
            identifier,
            *((*fact, draw.randrange(6, 10) / 10) for fact in chosen),
            date=draw.choice([None, "2001", "2002-03-04", "2003-01"]),
            ending=draw.choice([None, None, STORY, f"{STORY} by {identifier}"]),
            links={name: draw.choice("XY") for name in draw.sample(PEOPLE + PLACES, 2)},
            towns={place[0]: draw.choice([None, 1, 2])},
            moves=[{"mover": subject, "goal": obj} for subject, _, obj in chosen[:2]],
        )

    def write(self):
        names = self.draw.sample(DOCUMENTS, self.draw.randint(1, 3))
        batch = {name: self.document(name) for name in names}
        put(self.store, *batch.values())
        self.latest |= batch

    def delete(self):
        gone = self.draw.choice(DOCUMENTS)
        assert delete_document(self.store, gone) == bool(self.latest.pop(gone, None))

    def pick(self, cypher):
        if not (found := sorted(rows(self.store, cypher))):
            raise InputError("Nothing to pick.")
        return self.draw.choice(found)

    def merge(self):
        ids = [self.pick("MATCH (e:Entity) RETURN e.id")[0] for _ in range(2)]
        corrections.correct(self.store, Merge(kind="merge", entities=ids))
        assert len({resolve_entity(self.store, each)["id"] for each in ids}) == 1

    def split(self):
        entity, document = self.pick(
            "MATCH (d)<-[:IN_DOCUMENT]-()-[:REFERS_TO]->(e) RETURN e.id, d.id"
        )
        corrections.correct(self.store, Split(kind="split", entity=entity, documents=[document]))

    def reject(self):
        facts = "MATCH (s:Entity)-[f]->(o) RETURN s.id, type(f), o.id"
        subject, relation, obj = fact = self.pick(facts)
        request = Reject(kind="reject", subject=subject, relation=relation, object=obj)
        corrections.correct(self.store, request)
        assert fact not in rows(self.store, facts)

    def undo(self):
        corrections.undo(
            self.store, self.pick("MATCH (c:GraphCorrection) RETURN c.number, c.id")[1]
        )

    def rebuild(self):
        """With writes while it is under way."""
        self.store.write(begin_rebuild)
        self.delete()
        self.write()
        finish_rebuild(self.store)

    def fresh_snapshot(self, folder):
        with closing(open_store(Settings(data=folder))) as fresh:
            for row in corrections.stored_corrections(self.store):
                fresh.write(partial(corrections.put_correction, row))
            put(fresh, *(self.latest[name] for name in sorted(self.latest, reverse=True)))
            return snapshot(fresh)


def assert_facts_total_their_claims(store):
    """Counted here without the writer's code."""
    claims = defaultdict(list)
    for *fact, confidence, date, origin in rows(
        store,
        """MATCH (s:Entity)<-[:REFERS_TO]-(m)-[c:CLAIMS]->()-[:REFERS_TO]->(o),
                 (m)-[:IN_DOCUMENT]->(d)
           MATCH (p:DocumentFootprint {document: d.id})
           RETURN s.key, c.relation, o.key, c.confidence, d.date, p.origin""",
    ):
        claims[tuple(fact)].append((confidence, date, origin))
    rejected = store.write(all_rejected_facts)
    expected = {
        (*fact, max(confidences), min(filter(None, dates), default=None), len(set(origins)))
        for fact, own in claims.items()
        for confidences, dates, origins in [zip(*own, strict=True)]
        if fact[0] != fact[2] and fact not in rejected
    }
    totals = "s.key, type(f), o.key, f.confidence, f.first_seen, f.support"
    assert sorted(rows(store, f"MATCH (s:Entity)-[f]->(o) RETURN {totals}")) == sorted(expected)


@pytest.mark.parametrize("seed", range(3))
def test_any_history_gives_the_graph_of_a_fresh_build(store, tmp_path, seed):
    history = History(store, seed)
    for step in range(1, 46):
        history.step()
        assert_facts_total_their_claims(store)
        if step % 15 == 0:
            assert snapshot(store) == history.fresh_snapshot(tmp_path / f"fresh-{step}")
    mentions = {each for one in history.latest.values() for each in one.mentions}
    assert all(resolve_entity(store, each) for each in history.handed_out & mentions)
    for name in history.latest:
        delete_document(store, name)
    left = rows(store, "MATCH (n) RETURN DISTINCT labels(n)[0]")
    assert {label for (label,) in left} <= {"Meta", "GraphCorrection", "InferenceTask"}
