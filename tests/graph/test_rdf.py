import io
import random
from decimal import Decimal

import pytest
import rdflib
from graphs import evidence, put
from rdflib import RDF, RDFS, Literal, Namespace
from rdflib.namespace import PROV

from triplemill.graph.rdf import ExportFormat, export
from triplemill.schemas.knowledge import Selection

WDT = Namespace("http://www.wikidata.org/prop/direct/")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")
SCHEMA = Namespace("http://schema.org/")
PARSERS = {"nt": "nt", "nq": "nquads", "ttl": "turtle", "jsonld": "json-ld"}
AWKWARD = [*"\"'\\\n\r\t\0\x1b\x85\u2028😀é%#", '"""', "\\u0041", "\\n", "> .", "@en", "서울"]
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def dataset(store, syntax, **filters):
    output = io.BytesIO()
    export(store, output, ExportFormat(syntax), "http://localhost:8000/", Selection(**filters))
    parsed = rdflib.Dataset()
    parsed.parse(data=output.getvalue(), format=PARSERS[syntax])
    return parsed


@pytest.mark.parametrize("syntax", PARSERS)
def test_rdflib_reads_back_the_same_facts_whatever_the_names_hold(store, syntax):
    draw = random.Random(0)
    pieces = AWKWARD + ["".join(draw.choices(AWKWARD, k=4)) for _ in range(20)]
    pairs = {(f"{at}{piece}", f"{piece}{at}") for at, piece in enumerate(pieces)}
    for person, place in pairs:
        fact = ((person, "Person"), "PLACE_OF_BIRTH", (place, "Place"), 0.9)
        put(store, evidence(person, fact, title=place, url=place))
    graph = dataset(store, syntax).default_graph
    assert {
        (str(graph.value(subject, RDFS.label)), str(graph.value(obj, RDFS.label)))
        for subject, obj in graph.subject_objects(WDT.P19)
    } == pairs
    assert len(set(graph.subjects(RDF.type, SCHEMA.Person))) == len(pairs)


@pytest.mark.parametrize("syntax", PARSERS)
def test_dates_and_quantities_are_typed_literals(store, syntax):
    ada, town = ("Ada", "Person"), ("Town", "Place")
    dates = [
        ("1815", "Date", "1815"),
        ("May 875", "Date", "0875-05"),
        ("2 May 1990", "Date", "1990-05-02"),
    ]
    facts = [(ada, "DATE_OF_BIRTH", date, 0.9) for date in [*dates, ("Tuesday", "Date")]]
    put(store, evidence("a", *facts, (town, "UNEMPLOYMENT_RATE", ("4.5%", "Quantity", 4.5), 0.9)))
    graph = dataset(store, syntax).default_graph
    assert {(str(each), each.datatype) for each in graph.objects(None, WDT.P569)} == {
        ("1815", XSD.gYear),
        ("0875-05", XSD.gYearMonth),
        ("1990-05-02", XSD.date),
        ("Tuesday", None),
    }
    assert list(graph.objects(None, WDT.P1198)) == [Literal(Decimal("4.5"))]


def test_an_entity_without_facts_is_exported_once(store):
    put(store, evidence("a", (("Ada", "Person"), "PLACE_OF_BIRTH", ("London", "Place"), 0.9)))
    output = io.BytesIO()
    export(store, output, ExportFormat.NT, "urn:example:", Selection())
    lines = output.getvalue().decode().splitlines()
    assert len(lines) == len(set(lines)) == 5
    assert all(line.startswith("<urn:example:entities/") for line in lines)


def test_n_quads_give_each_claim_its_provenance(store):
    fact = (("Ada", "Person"), "PLACE_OF_BIRTH", ("London", "Place"))
    put(store, evidence("a b", (*fact, 0.9), date="2020-01-02"), evidence("..", (*fact, 0.6)))
    parsed = dataset(store, "nq")
    found = parsed.query(
        """SELECT ?id ?sentence ?confidence ?start ?end WHERE {
             GRAPH ?claim { ?who wdt:P19 ?where }
             ?who wdt:P19 ?where .
             ?claim prov:wasDerivedFrom/s:identifier ?id ; prov:value ?sentence ;
                    tm:confidence ?confidence ; tm:evidence [ oa:start ?start ; oa:end ?end ] .
           }""",
        initNs={
            "wdt": WDT,
            "s": SCHEMA,
            "prov": PROV,
            "tm": "urn:triplemill:vocabulary:",
            "oa": "http://www.w3.org/ns/oa#",
        },
    )
    assert {tuple(term.toPython() for term in row) for row in found} == {
        ("a b", "Ada London", Decimal("0.9"), 0, 10),
        ("..", "Ada London", Decimal("0.6"), 0, 10),
    }


@pytest.mark.parametrize("syntax", ["ttl", "nq"])
@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"min_confidence": 0.8}, {"London", "Kent"}),
        ({"relations": ["RESIDENCE"]}, {"Kent", "Bath"}),
        ({"documents": ["b"]}, {"Kent", "Bath"}),
        ({"documents": ["a", "b"], "relations": ["RESIDENCE"], "min_confidence": 0.8}, {"Kent"}),
        ({"documents": ["unknown"]}, set()),
    ],
)
def test_a_filter_keeps_the_chosen_facts_and_their_ends(store, syntax, filters, expected):
    ada = ("Ada", "Person")
    put(store, evidence("a", (ada, "PLACE_OF_BIRTH", ("London", "Place"), 0.9)))
    homes = [
        (ada, "RESIDENCE", (name, "Place"), sure) for name, sure in (("Kent", 0.8), ("Bath", 0.6))
    ]
    put(store, evidence("b", *homes))
    parsed = dataset(store, syntax, **filters)
    graph = parsed.default_graph
    stated = [obj for _, predicate, obj in graph if predicate in WDT]
    assert {str(graph.value(obj, RDFS.label)) for obj in stated} == expected
    assert set(graph.subjects(RDF.type, SCHEMA.Place)) == set(stated)
    assert len(set(graph.subjects(PROV.value))) == (len(expected) if syntax == "nq" else 0)
