"""Places and movements, from text to Cypher, GeoJSON and RDF."""

import io
import re

import pytest
from graphs import entity_id, rows
from pyoxigraph import RdfFormat
from pyoxigraph import Store as RdfStore

from benchmarks.snapshots import snapshot
from triplemill import Document
from triplemill.graph import corrections, geojson, transfer
from triplemill.graph.opening import open_store
from triplemill.graph.rdf import PREFIXES, ExportFormat, export
from triplemill.graph.tasks import delete_document, record
from triplemill.schemas.corrections import Reject
from triplemill.schemas.knowledge import Selection
from triplemill.schemas.settings import Settings, load_settings
from triplemill.workers.pipeline import Pipeline

TEXTS = {
    "texas": "Nora Pike was born in Paris, Texas.",
    "france": "Nora Pike was born in Paris, France.",
    "korean": "김하람은 파리에서 서울로 이사했다.",
    "wide": "Ivo Lind emigrated from Brazil to Canada.",
    "bare": "The kettle is in the cupboard.",
}


@pytest.fixture(scope="module")
def outcomes(examples):
    pipeline = Pipeline(load_settings(), None)
    texts = {**TEXTS, "voyage": (examples / "amundsen.txt").read_text("utf-8")}
    documents = [Document(id=name, text=text) for name, text in texts.items()]
    return [(document, pipeline.evidence(document)) for document in documents]


@pytest.fixture
def filled(store, outcomes):
    record(store, outcomes)
    return store


def test_the_documented_queries_answer(filled, examples):
    manual = (examples.parent / "docs" / "spatial.md").read_text("utf-8")
    inside, went, near = (
        rows(filled, one) for one in re.findall(r"(?s)```cypher\n(.*?)```", manual)
    )
    assert "museum" in [word for _, word, *_ in inside]
    assert [(who, document) for who, _, document in went] == [("Roald Amundsen", "voyage")]
    assert near == [("Oslo", 3), ("Drøbak", 27)]


def test_namesakes_stay_apart_and_a_correction_holds_for_one_of_them(filled):
    texan, french = (entity_id(filled, each, "Paris") for each in ("texas", "france"))
    assert texan != french == entity_id(filled, "korean", "파리")
    who = entity_id(filled, "texas", "Nora Pike")
    corrections.correct(
        filled, Reject(kind="reject", subject=who, relation="PLACE_OF_BIRTH", object=texan)
    )
    born = "MATCH (:Person)-[:PLACE_OF_BIRTH]->(p {geonames_name: 'Paris'}) RETURN p.country"
    assert rows(filled, born) == [("FR",)]


def test_links_are_copied_and_go_with_their_documents(filled, outcomes, tmp_path):
    copy = open_store(Settings(data=tmp_path / "copy"))
    transfer.load(copy, transfer.dump(filled))
    assert snapshot(copy) == snapshot(filled)
    copy.close()
    left = {document.id for document, _ in outcomes}
    for name in sorted(left):
        assert {each for (each,) in rows(filled, "MATCH (l:SpatialLink) RETURN l.document")} == left
        delete_document(filled, name)
        left.remove(name)
    assert rows(filled, "MATCH (n) WHERE NOT n:Meta AND NOT n:InferenceTask RETURN n") == []


def test_geojson_has_points_bounds_and_lines(filled):
    places = {one.properties.name: one.geometry for one in geojson.places(filled, 0, 100)}
    assert places["Oslo"].coordinates == pytest.approx((10.75, 59.91), abs=0.01)
    assert places["Brazil"].type == "MultiPolygon"
    lines = {one.properties.mover: one for one in geojson.movements(filled, 0, 100)}
    assert lines["Roald Amundsen"].geometry.coordinates == [
        places[name].coordinates for name in ("Oslo", "Funchal")
    ]
    assert {who: one.properties.approximate for who, one in lines.items()} == {
        "Roald Amundsen": False,
        "김하람": False,
        "Ivo Lind": True,
    }


def test_rdf_has_geometries_topology_and_each_links_evidence(filled):
    def answers(query, **filters):
        output, loaded = io.BytesIO(), RdfStore()
        export(filled, output, ExportFormat.NQ, "urn:x:", Selection(**filters))
        loaded.load(output.getvalue(), RdfFormat.N_QUADS)
        return [tuple(term.value for term in row) for row in loaded.query(query, prefixes=PREFIXES)]

    within = """SELECT ?wkt { ?p geo:sfWithin/rdfs:label 'Texas' ; geo:hasGeometry/geo:asWKT ?wkt
                              FILTER (datatype(?wkt) = geo:wktLiteral) }"""
    assert answers(within) == [("POINT(-95.55551 33.66094)",)]
    moved = "SELECT ?who ?text { [] a tm:MOVELINK ; tm:mover/rdfs:label ?who ; prov:value ?text }"
    assert answers(moved, documents=["wide"]) == [("Ivo Lind", TEXTS["wide"])]
    assert answers(moved, relations=["PLACE_OF_BIRTH"]) == []
