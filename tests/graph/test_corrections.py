import io

import pytest
from graphs import entity_id, evidence, put, rows

from benchmarks.snapshots import snapshot
from triplemill.graph import rdf
from triplemill.graph.corrections import correct, stored_corrections, undo
from triplemill.graph.rebuilding import begin_rebuild, finish_rebuild
from triplemill.graph.tasks import delete_document
from triplemill.schemas.corrections import Merge, Reject, Split
from triplemill.schemas.errors import InputError
from triplemill.schemas.knowledge import Selection

TWAIN, CLEMENS = ("Mark Twain", "Person"), ("Samuel Clemens", "Person")
HOMES = "MATCH (p)-[:RESIDENCE]->(t) RETURN p.id, t.name"


def lives(identifier, who, town, **fields):
    return evidence(identifier, (who, "RESIDENCE", (town, "Place"), 0.9), **fields)


def homes(store):
    """Each person's towns."""
    found = rows(store, HOMES)
    return sorted(sorted(town for who, town in found if who == one) for one in dict(found))


def rebuild(store):
    store.write(begin_rebuild)
    finish_rebuild(store)


def test_a_merge_outlasts_its_documents_and_a_rebuild_until_it_is_undone(store):
    put(store, lives("a", TWAIN, "Hartford"), lives("b", CLEMENS, "Hannibal"))
    ids = entity_id(store, "a", TWAIN[0]), entity_id(store, "b", CLEMENS[0])
    made = correct(store, Merge(kind="merge", entities=ids))
    assert homes(store) == [["Hannibal", "Hartford"]]
    delete_document(store, "b")
    put(store, lives("a", TWAIN, "Elmira"), lives("c", CLEMENS, "Redding"))
    rebuild(store)
    assert homes(store) == [["Elmira", "Redding"]]
    undo(store, made.id)
    assert homes(store) == [["Elmira"], ["Redding"]]


def test_a_split_outlasts_a_new_version_of_its_document(store):
    put(
        store,
        *(
            lives(name, TWAIN, town)
            for name, town in zip("abc", ("Ayr", "Bath", "Cork"), strict=True)
        ),
    )
    before = snapshot(store)
    request = Split(kind="split", entity=entity_id(store, "a", TWAIN[0]), documents=["b", "c"])
    made = correct(store, request)
    put(store, lives("b", TWAIN, "Bonn"), lives("d", TWAIN, "Derby"))
    rebuild(store)
    assert homes(store) == [["Ayr", "Derby"], ["Bonn", "Cork"]]
    undo(store, made.id)
    put(store, lives("b", TWAIN, "Bath"))
    delete_document(store, "d")
    assert snapshot(store) == before


def test_a_rejected_fact_stays_out_under_any_variant_and_keeps_its_claims(store):
    acme, bolt = ("Acme", "Organization"), ("Bolt", "Organization")
    put(
        store,
        evidence("a", (acme, "SUBSIDIARY", bolt, 0.9), (bolt, "PARENT_ORGANIZATION", acme, 0.8)),
    )
    ends = {"subject": entity_id(store, "a", "Acme"), "object": entity_id(store, "a", "Bolt")}
    made = correct(store, Reject(kind="reject", relation="SUBSIDIARY", **ends))
    put(store, evidence("b", (("Acme Group/Acme", "Organization"), "SUBSIDIARY", bolt, 0.9)))
    rebuild(store)
    facts = "MATCH (:Entity)-[f]->() RETURN type(f), f.support ORDER BY f.support"
    assert rows(store, facts) == []
    assert rows(store, "MATCH ()-[c:CLAIMS]->() RETURN count(c)") == [(3,)]
    for part in Selection(), Selection(documents=["a", "b"]):
        rdf.export(store, output := io.BytesIO(), rdf.ExportFormat.NQ, "urn:x:", part)
        assert b"prop/direct" not in output.getvalue()
    undo(store, made.id)
    assert rows(store, facts) == [("PARENT_ORGANIZATION", 1), ("SUBSIDIARY", 2)]


@pytest.mark.parametrize("store", ["embedded"], indirect=True)
def test_a_correction_that_cannot_apply_says_why_and_is_not_kept(store):
    put(store, evidence("a", (TWAIN, "DATE_OF_BIRTH", ("1835", "Date", "1835"), 0.9)))
    who, when = entity_id(store, "a", TWAIN[0]), entity_id(store, "a", "1835")
    for request, cause in [
        (Merge(kind="merge", entities=(who, who)), "already"),
        (Merge(kind="merge", entities=(who, "x")), "no entity 'x'"),
        (Merge(kind="merge", entities=(who, when)), "is a date"),
        (Split(kind="split", entity=who), "leaves others"),
        (Split(kind="split", entity=who, documents=["a"]), "leaves others"),
        (Split(kind="split", entity=who, documents=["z"]), "document is 'z'"),
        (Reject(kind="reject", subject=who, relation="X]->()", object=when), "no relation"),
        (Reject(kind="reject", subject=when, relation="DATE_OF_BIRTH", object=who), "no fact"),
    ]:
        with pytest.raises(InputError, match=cause):
            correct(store, request)
    with pytest.raises(InputError, match="no correction"):
        undo(store, "x")
    assert stored_corrections(store) == []
