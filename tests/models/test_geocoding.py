import re
from unicodedata import normalize

import pytest
from extractions import extract

from triplemill.models.places.gazetteer import shared_gazetteer
from triplemill.models.places.geocoder import geocode
from triplemill.schemas.places import Point, middle_of, rectangles
from triplemill.schemas.settings import load_settings


def located(marked):
    """The places are in brackets."""
    found = re.finditer(r"\[(.*?)\]", marked)
    spans = [(one.start() - 2 * at, one.end() - 2 * at - 2) for at, one in enumerate(found)]
    return geocode(shared_gazetteer(load_settings().cache), re.sub(r"[][]", "", marked), spans)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("She lives in [Paris].", "FR.11"),
        ("She lives in [Paris], [Texas].", "US.TX"),
        ("She lives in [Paris, Texas].", "US.TX"),
        ("She lives in [Portland], [ME].", "US.ME"),
        ("She lives in [London], [Ontario].", "CA.08"),
        ("She lives in [Lebanon], [Ohio].", "US.OH"),
        ("[Paris] has a fair. It is in [Paris], [Texas].", "US.TX"),
        ("[Paris] was too far for a man from [Texas] who had never seen [France].", "FR.11"),
        ("[Cambridge] is close to [Boston] and [Somerville].", "US.MA"),
        ("[Cambridge] is an old town in [England].", "GB.ENG"),
        ("[Tokyo], [China] and [India] agreed.", "JP.40"),
        ("[Córdoba] is a city in [Argentina].", "AR.05"),
        ("[Georgia] lies north of [Florida] and has [Atlanta] for its capital.", "US.GA"),
        ("[Funchal] is a week from [Oslo] by sea.", "PT.10"),
        ("[광주]는 큰 도시이다.", "KR.18"),
        ("[경기도 광주시]에 산다.", "KR.13"),
        ("[서울특별시]에 산다.", "KR.11"),
        (normalize("NFD", "[파리]에 산다."), "FR.11"),
    ],
)
def test_context_chooses_among_namesakes(marked, expected):
    assert located(marked)[0].province == expected


@pytest.mark.parametrize(
    "marked",
    [
        "She lives in [Springfield].",
        "She lives in [Paris], [Kiribati].",
        "She lives in [Zorbleton].",
        "They rowed up the [Ohio].",
        "A ship crossed the [Atlantic] to the [United States].",
        "It is a [Roman] wall.",
        "She flew to [Korea].",
        "It is in [Norfolk], a long way from [London].",
    ],
)
def test_a_doubtful_name_gets_no_location(marked):
    assert located(marked)[0] is None


def test_only_a_compact_region_has_coordinates():
    belgium, russia = (one.fields() for one in located("[Belgium] and [Russia]"))
    assert Point(belgium["latitude"], belgium["longitude"]).kilometres_to(Point(50.6, 4.6)) < 50
    assert (russia["country"], "latitude" in russia) == ("RU", False)


def test_bounds_may_lie_across_the_180th_meridian():
    assert middle_of([170, -20, -160, -10]) == Point(-15, -175)
    assert [ring[0][0] for ring in rectangles([170, -20, -160, -10])] == [170, -180]


def test_namesakes_in_one_document_are_two_entities(extractor):
    text = "Nora Pike was born in Portland, Maine. She died in Portland, Oregon."
    found = extract(extractor, text)
    east, west = (one for one in found.entities if one.name.startswith("Portland"))
    assert (round(east.longitude), round(west.longitude)) == (-70, -123)
    facts = {
        fact.relation: fact.object for fact in found.facts if fact.object in (east.id, west.id)
    }
    assert (facts["PLACE_OF_BIRTH"], facts["PLACE_OF_DEATH"]) == (east.id, west.id)
