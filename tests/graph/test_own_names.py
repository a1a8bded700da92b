"""A user's types and relations in the graph, which knows nothing of the schema."""

import io

import pytest
import rdflib
from graphs import entity_id, evidence, put, rows

from benchmarks.snapshots import snapshot
from triplemill.graph import corrections, lookups
from triplemill.graph.rdf import ExportFormat, export
from triplemill.graph.rebuilding import begin_rebuild, finish_rebuild
from triplemill.graph.tasks import delete_document
from triplemill.schemas.corrections import Reject
from triplemill.schemas.errors import InputError
from triplemill.schemas.knowledge import Selection

BASE = "http://localhost:8000/"
# Cypher's own words are fair names.
TREATS = (("aspirin", "Drug"), "CONTAINS", ("batch 7", "Order"), 0.9)
MADE = (("Aspirin", "Thing"), "MANUFACTURER", ("Bayer", "Organization"), 0.8)
FACTS = "MATCH (s:Entity)-[f]->(o) RETURN s.type, type(f), o.type ORDER BY type(f)"


def test_they_are_labels_and_edges_that_survive_a_rebuild_and_go_with_their_document(store):
    put(store, evidence("b", MADE))
    before = snapshot(store)
    put(store, evidence("a", TREATS))
    expected = [("Drug", "CONTAINS", "Order"), ("Drug", "MANUFACTURER", "Organization")]
    assert rows(store, FACTS) == expected
    assert rows(store, "MATCH (:Drug)-[:`CONTAINS`]->(o:`Order`) RETURN o.name") == [("batch 7",)]
    assert [one.name for one in lookups.search_entities(store, "", "Order", 0, 9)] == ["batch 7"]
    store.write(begin_rebuild)
    finish_rebuild(store)
    assert rows(store, FACTS) == expected
    delete_document(store, "a")
    assert snapshot(store) == before


def test_one_name_with_two_of_the_users_types_is_two_entities(store):
    other = (("aspirin", "Band"), "PLAYED_AT", ("Oslo", "Place"), 0.9)
    put(store, evidence("a", TREATS), evidence("b", other))
    assert entity_id(store, "a", "aspirin") != entity_id(store, "b", "aspirin")


def test_their_facts_can_be_exported_and_rejected(store):
    colleagues = (("김민수", "Person"), "COLLEAGUE", ("박서연", "Person"), 0.7)
    put(store, evidence("a", TREATS, colleagues))

    def triples(*relations):
        output = io.BytesIO()
        export(store, output, ExportFormat.NT, BASE, Selection.of(0, relations, (), True))
        return {
            str(term)
            for triple in rdflib.Graph().parse(data=output.getvalue(), format="nt")
            for term in triple
        }

    assert {f"{BASE}relations/CONTAINS", f"{BASE}types/Drug"} <= triples("CONTAINS")
    assert "urn:triplemill:vocabulary:COLLEAGUE" in triples()
    with pytest.raises(InputError, match="no relation 'CONTAIN'"):
        triples("CONTAIN")
    ends = {"subject": entity_id(store, "a", "aspirin"), "object": entity_id(store, "a", "batch 7")}
    corrections.correct(store, Reject(kind="reject", relation="CONTAINS", **ends))
    assert rows(store, FACTS) == [("Person", "COLLEAGUE", "Person")]


def test_a_name_that_is_cypher_never_reaches_the_store(store):
    with pytest.raises(InputError, match="cannot name a type"):
        put(store, evidence("a", (("x", "Aa` DETACH DELETE e //"), *TREATS[1:])))
    assert rows(store, "MATCH (e:Entity) RETURN e") == []
