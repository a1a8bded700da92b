import pytest
from graphs import evidence, put, rows

from benchmarks.snapshots import snapshot
from triplemill.graph.evidence import failure_evidence
from triplemill.graph.lookups import graph_status, resolve_entity
from triplemill.schemas.documents import Document

ADA, LONDON = ("Ada Lovelace", "Person"), ("London", "Place")
BORN = (ADA, "PLACE_OF_BIRTH", LONDON, 0.9)


def test_a_fact_leads_to_its_sentence_and_document(store):
    put(store, evidence("a", BORN, url="https://example.org/a"))
    assert rows(
        store,
        """MATCH (:Entity {name: 'Ada Lovelace'})<-[:REFERS_TO]-(m)
                 -[c:CLAIMS {relation: 'PLACE_OF_BIRTH'}]->(o)-[:REFERS_TO]->(place),
                 (m)-[:IN_DOCUMENT]->(d)
           RETURN place.name, c.sentence, c.spans, c.extractor, m.spans, d.url""",
    ) == [("London", "Ada Lovelace London", [0, 19], "written/1", [0, 12], "https://example.org/a")]


def test_one_edge_however_many_documents_claim_it(store):
    put(store, evidence("a", BORN, date="2020-05-01T09:30:00"))
    shouted = (("ADA  LOVELACE", "Person"), "PLACE_OF_BIRTH", LONDON, 0.6)
    put(store, evidence("b", shouted, date="2018"), evidence("c", BORN))
    totals = {"confidence": 0.9, "support": 3, "first_seen": "2018", "last_seen": "2020-05-01"}
    assert rows(store, "MATCH (s:Person)-[f]->(:Place) RETURN s.name, properties(f)") == [
        ("Ada Lovelace", {**totals, "inferred": False})
    ]


def test_identity_is_by_type_and_name_or_value(store):
    may, other_may = ("5 May 1990", "Date", "1990-05-05"), ("May 5, 1990", "Date", "1990-05-05")
    tuesday, namesake = ("Tuesday", "Date"), ("London", "Person")
    put(
        store,
        evidence("a", BORN, (ADA, "DATE_OF_BIRTH", may, 1), (ADA, "DATE_OF_DEATH", tuesday, 1)),
    )
    put(
        store,
        evidence(
            "b", (namesake, "DATE_OF_BIRTH", other_may, 1), (namesake, "DATE_OF_DEATH", tuesday, 1)
        ),
    )
    assert rows(
        store, "MATCH (e:Entity) RETURN e.type, e.name, e.value ORDER BY e.type, e.name"
    ) == [
        ("Date", "5 May 1990", "1990-05-05"),
        ("Date", "Tuesday", None),
        ("Date", "Tuesday", None),
        ("Person", "Ada Lovelace", None),
        ("Person", "London", None),
        ("Place", "London", None),
    ]


def test_writing_a_document_twice_changes_nothing(store):
    put(store, evidence("a", BORN), evidence("b", BORN))
    before = snapshot(store)
    put(store, evidence("a", BORN))
    assert snapshot(store) == before


def test_a_write_that_fails_midway_leaves_the_old_document_whole(store):
    put(store, evidence("a", BORN))
    before = snapshot(store)
    broken = evidence("a", (ADA, "SPOUSE", ("William King", "Person"), 0.8))
    next(iter(broken.claims.values())).pop("confidence")
    with pytest.raises(KeyError):
        put(store, broken)
    assert snapshot(store) == before


def test_a_failed_document_is_kept_with_its_cause_and_no_evidence(store):
    put(store, evidence("a", BORN))
    put(store, failure_evidence(Document(id="a", text="New text."), "No model."))
    status = graph_status(store)
    assert (status.done, status.entities, status.facts) == (0, 0, 0)
    assert [str(failure) for failure in status.failures] == ["a: No model."]


def test_every_id_handed_out_resolves_to_the_current_entity(store):
    handed_out = set()
    for number in range(12):
        put(store, evidence(f"d{number}", BORN))
        [(current,)] = rows(store, "MATCH (e:Person) RETURN e.id")
        handed_out.add(current)
    assert len(handed_out) > 1
    assert {resolve_entity(store, old)["id"] for old in handed_out} == {current}
    assert resolve_entity(store, "unknown") is None


def test_other_fields_can_be_queried_and_never_overwrite_ours(store):
    fields = {"desk": "sport", "tags": ["a", "b"], "status": "draft", "source_status": 1}
    awkward = {
        "@type": "Article",
        "by": {"name": "이"},
        "mixed": [1, "a"],
        "big": 2**70,
        "no": None,
    }
    put(store, evidence("a", BORN, **fields, **awkward))
    [(stored,)] = rows(store, "MATCH (d:Document {desk: 'sport'}) RETURN properties(d)")
    for name in ("id", "text", "digest", "language", "extractor", "desk"):
        del stored[name]
    assert stored == {
        "tags": ["a", "b"],
        "status": "done",
        "source_status": 1,
        "source_source_status": "draft",
        "source_@type": "Article",
        "by": '{"name": "이"}',
        "mixed": '[1, "a"]',
        "big": str(2**70),
    }
