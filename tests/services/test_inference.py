"""Facts across documents, from real extractions, on both stores."""

import io
import random
import re
from contextlib import closing
from functools import cache, partial

import pytest
from graphs import entity_id, evidence, put, rows

from benchmarks.snapshots import snapshot
from triplemill import Document
from triplemill.graph import chains, corrections, lookups
from triplemill.graph.opening import open_store
from triplemill.graph.rdf import ExportFormat, export
from triplemill.graph.suspects import is_suspect
from triplemill.graph.tasks import delete_document, record
from triplemill.schemas.corrections import Reject, Split
from triplemill.schemas.knowledge import Selection
from triplemill.schemas.settings import Settings, load_settings
from triplemill.workers.inference import is_due, settle
from triplemill.workers.kb_loading import rebuild
from triplemill.workers.pipeline import Pipeline

WITHIN = "LOCATED_IN_THE_ADMINISTRATIVE_TERRITORIAL_ENTITY"
TEXTS = {
    "museum": "The Halvard Museum is an art museum in Tornby.",
    "town": "Tornby is a town in Veldmark Province.",
    "town again": "Tornby is a small market town located in Veldmark Province.",
    "stated": "The Halvard Museum is an art museum located in Veldmark Province.",
    "one": "Askeby is a town in Norway.",
    "other": "Brumsvik is a town in Norway.",
}
FACT = ("Halvard Museum", WITHIN, "Veldmark Province")
INFERRED = "MATCH (s:Entity)-[f {inferred: true}]->(o) RETURN s.name, type(f), o.name"


@cache
def outcome(name):
    document = Document(id=name, text=TEXTS[name])
    return document, Pipeline(load_settings(), None).evidence(document)


def ingest(store, *names):
    record(store, list(map(outcome, names)))
    return inferred(store)


def inferred(store):
    settle(store, load_settings())
    assert rows(store, "MATCH (i:Inference) RETURN count(i)") == [(len(rows(store, INFERRED)),)]
    return rows(store, INFERRED)


@pytest.mark.parametrize("order", [1, -1])
def test_a_museum_is_in_its_towns_province_and_two_towns_get_nothing(store, examples, order):
    for name in ["museum", "one", "other", "town"][::order]:
        found = ingest(store, name)
    assert found == [FACT]
    [query] = re.findall(
        r"(?s)```cypher\n(.*?)```", (examples.parent / "docs/facts.md").read_text()
    )
    cited = [(name, TEXTS[name]) for name in ("museum", "town")]
    assert [row[-2:] for row in rows(store, query)] == cited
    museum = lookups.resolve_entity(store, entity_id(store, "museum", "Halvard Museum"))
    [fact] = (one for one in lookups.facts_of(store, museum, 0, 10, 1) if one.inferred)
    assert [(one.document, one.sentence) for one in fact.evidence] == cited


@pytest.mark.parametrize("gone", ["museum", "town"])
def test_it_goes_at_once_with_either_document(store, gone):
    ingest(store, "museum", "town")
    delete_document(store, gone)
    assert rows(store, INFERRED) == inferred(store) == []


def test_another_path_brings_it_back_and_a_stated_fact_wins(store):
    ingest(store, "museum", "town", "town again")
    [(cited,)] = rows(store, "MATCH (:Inference)-[:RESTS_ON {step: 2}]->(d) RETURN d.id")
    delete_document(store, cited)
    assert inferred(store) == [FACT]
    assert ingest(store, "stated") == []
    edges = """MATCH (:Entity {name: $s})-[f]->(:Entity {name: $o}) WHERE type(f) = $r
               RETURN f.support, f.inference"""
    assert rows(store, edges, s=FACT[0], r=WITHIN, o=FACT[2]) == [(1, None)]
    delete_document(store, "stated")
    assert inferred(store) == [FACT]


def test_corrections_of_it_its_premises_or_its_bridge_remove_it_until_undone(store):
    ingest(store, "museum", "town")
    museum, town = (entity_id(store, "museum", name) for name in ("Halvard Museum", "Tornby"))
    province = entity_id(store, "town", "Veldmark Province")
    requests = [
        Reject(kind="reject", subject=subject, relation=WITHIN, object=obj)
        for subject, obj in ((museum, province), (town, province))
    ]
    for request in [*requests, Split(kind="split", entity=town, documents=["town"])]:
        made = corrections.correct(store, request)
        assert rows(store, INFERRED) == inferred(store) == []
        corrections.undo(store, made.id)
        assert inferred(store) == [FACT]


def test_an_export_cites_both_documents_or_leaves_it_out(store):
    def lines(**filters):
        output = io.BytesIO()
        export(store, output, ExportFormat.NQ, "urn:x:", Selection(**filters))
        return set(output.getvalue().decode().splitlines())

    record(store, [outcome("museum"), outcome("town")])
    stated = lines()
    inferred(store)
    assert lines(inferred=False) == stated
    added = "\n".join(lines() - stated)
    assert all(part in added for part in ("/P131>", ":inferred>", TEXTS["museum"], TEXTS["town"]))
    assert lines(inferred=False, min_confidence=0.1) < lines(min_confidence=0.1)


def test_a_hub_bridges_each_head_once_and_a_further_claim_revisits_none(store):
    hub, continent = ("Norland", "Place"), ("Borea", "Place")
    towns = [evidence(f"t{n}", ((f"Town {n}", "Place"), "COUNTRY", hub, 0.9)) for n in range(40)]
    put(store, *towns, evidence("hub", (hub, "CONTINENT", continent, 0.9)))

    def due():
        heads = store.write(chains.take_heads)
        return len(heads), len(store.write(partial(chains.find_chains, heads=heads)))

    assert due() == (41, 40)
    put(store, evidence("again", (hub, "CONTINENT", continent, 0.8)))
    assert due() == (1, 0)
    assert not is_due(store)


def test_any_history_leaves_live_evidence_and_rebuilds_to_a_fresh_graph(store, tmp_path):
    draw, kept = random.Random(0), set()
    for name in draw.choices(list(TEXTS)[:4], k=14):
        delete_document(store, name) if name in kept else ingest(store, name)
        kept ^= {name}
        follows = "museum" in kept and "stated" not in kept and kept & {"town", "town again"}
        assert inferred(store) == ([FACT] if follows else [])
    delete_document(store, "stated")
    ingest(store, "town again", "museum", "town")
    rebuild(store, load_settings())
    settings = Settings(data=tmp_path / "fresh")
    with closing(open_store(settings)) as fresh:
        record(fresh, list(map(outcome, ["museum", "town", "town again"])))
        settle(fresh, settings)
        assert snapshot(store, with_inferred=True) == snapshot(fresh, with_inferred=True)


@pytest.mark.parametrize(
    ("names", "relation", "kind", "is_kept"),
    [
        (("Mount Tal", "Arin Province", "Sarn Region"), WITHIN, "Place", True),
        (("Mount Tal", "Sarn Region", "Arin Province"), WITHIN, "Place", False),
        (("Lord Tom Reed", "Ann Reed", "Tom Reed"), "SIBLING", "Person", False),
    ],
)
def test_names_can_speak_against_a_chain(store, names, relation, kind, is_kept):
    head, bridge, tail = ((name, kind) for name in names)
    written = {
        "a": evidence("a", (head, relation, bridge, 0.9)),
        "b": evidence("b", (bridge, relation, tail, 0.9)),
    }
    put(store, *written.values())
    [chain] = store.write(lambda run: chains.find_chains(run, chains.take_heads(run)))
    assert is_suspect(chain, written) != is_kept


def test_a_bridge_that_may_be_a_namesake_abroad_gives_nothing(store):
    texts = [
        "Cawston is a village in Norfolk. It is a long way from London.",
        "Norfolk is a city in Virginia, United States.",
    ]
    pipeline = Pipeline(load_settings(), None)
    record(
        store,
        [(one, pipeline.evidence(one)) for one in (Document(id=text, text=text) for text in texts)],
    )
    assert inferred(store) == []
