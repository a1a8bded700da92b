"""The shipped heads on Korean prose."""

from unicodedata import normalize

import pytest
from extractions import extract, stated
from hypothesis import given, settings
from hypothesis import strategies as st

from triplemill.models.language import language_of
from triplemill.models.scoring.korean import evaluate_korean
from triplemill.schemas.errors import InputError
from triplemill.schemas.ontology import RELATIONS

LEAD = "한지우(韓智優, 1961년 5월 4일 ~ )는 대한민국의 건축가이다."
BORN = "부산에서 태어났다."
BIOGRAPHY = f"{LEAD} {BORN} 그의 아버지는 한상철이다."


def written(extraction):
    return [
        [extraction.text[span.start : span.end] for span in entity.mentions + entity.pronouns]
        for entity in extraction.entities
    ]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("서울", "ko"),
        (normalize("NFD", "Apple은 iPhone을 만든다."), "ko"),
        ("大韓民國은 民主共和國이다.", "ko"),
        ("Seoul (서울특별시) is the capital of South Korea.", "en"),
        ("1945", "en"),
    ],
)
def test_the_language_is_that_of_most_of_the_text(text, language):
    assert language_of(text) == language


def test_the_heads_hold_their_floor_on_dev(extractor, data_folder):
    figures = evaluate_korean(extractor.korean, data_folder, threads=2, limit=250)
    assert figures["entity_f1"] >= 80, figures
    assert figures["relation_f1"] >= 55, figures


def test_a_biography_gives_the_relations_that_english_would(extractor):
    extraction = extract(extractor, BIOGRAPHY)
    facts = stated(extraction)
    assert extraction.language == "ko"
    assert facts.keys() >= {
        ("한지우", "DATE_OF_BIRTH", "1961-05-04"),
        ("한지우", "COUNTRY_OF_CITIZENSHIP", "대한민국"),
        ("한지우", "OCCUPATION", "건축가"),
        ("한상철", "CHILD", "한지우"),
    }
    assert facts["한지우", "PLACE_OF_BIRTH", "부산"] == [LEAD, BORN]
    assert written(extraction)[0] == ["한지우", "韓智優", "그"]


def test_a_dropped_subject_is_the_latest_topic_or_the_title(extractor):
    facts = stated(extract(extractor, f"{LEAD} 동료인 박민수는 화가이다. {BORN}"))
    assert [fact[0] for fact in facts if fact[1] == "PLACE_OF_BIRTH"] == ["박민수"]
    assert stated(extract(extractor, BORN, title="한지우")) == {
        ("한지우", "PLACE_OF_BIRTH", "부산"): [BORN]
    }
    assert stated(extract(extractor, BORN)) == {}


@pytest.mark.parametrize(
    "particle", ["은", "이", "을", "의", "에", "에서", "으로", "과", "도", "에서는", "까지"]
)
def test_no_name_keeps_a_particle(extractor, particle):
    text = f"서울{particle} 좋다. 미국{particle} 왔다. 김민준{particle} 갔다."
    assert [one.name for one in extract(extractor, text).entities] == ["서울", "미국", "김민준"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_nor_does_one_whose_particle_the_analyser_misses(extractor, form):
    text = "프랑스의 리비에라는 해안이다. 세종특별자치시의 인구는 늘었다. 카를 마르크스가 왔다."
    names = [one.name for one in extract(extractor, normalize(form, text)).entities]
    assert names == ["프랑스", "리비에라", "세종특별자치시", "카를 마르크스"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "레온하르트 오일러는 수학자이다. 오일러는 바젤에 살았다.",
            ["레온하르트 오일러", "오일러"],
        ),
        (
            "북대서양 조약 기구(NATO)가 모였다. NATO는 성명을 냈다.",
            ["북대서양 조약 기구", "NATO", "NATO"],
        ),
        ("정다은 대표가 말했다. 정 대표는 웃었다.", ["정다은", "정"]),
        ("서울대학교는 크다. 서울대에 갔다.", ["서울대학교", "서울대"]),
        ("김광현(SK)이 던졌다.", ["김광현"]),
        ("정다은과 정수빈이 왔다. 정 대표는 웃었다.", ["정다은"]),
    ],
)
def test_forms_of_one_name_are_one_entity(extractor, text, names):
    assert written(extract(extractor, text))[0] == names


def test_a_list_of_unrelated_names_gives_no_facts(extractor):
    text = "어제 김민준과 이서연은 삼성전자와 현대자동차의 주가를 보고 파리의 날씨도 물었다."
    assert stated(extract(extractor, text)) == {}


@pytest.mark.parametrize("saved", [normalize("NFD", BIOGRAPHY), BIOGRAPHY.replace(" ", "\r\n")])
def test_the_way_it_was_saved_changes_no_fact(extractor, saved):
    one, other = (extract(extractor, text) for text in (BIOGRAPHY, saved))
    assert stated(one).keys() == stated(other).keys()
    assert [fact.confidence for fact in one.facts] == [fact.confidence for fact in other.facts]


PIECES = [
    "서울에",
    "그는 ",
    "이순신은 ",
    "《",
    "》",
    "(",
    ")",
    ". ",
    "\n\n",
    "😀",
    "\u200b",
    "\0",
    "\u1100",
    "㈜",
    "1990년",
    "~",
    " ",
]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(PIECES), max_size=14).map("".join),
    st.sampled_from([None, "이순신", "("]),
)
def test_any_text_gives_spans_within_it_and_facts_within_the_ontology(extractor, text, title):
    try:
        extraction = extract(extractor, f"{text}한국", title=title)
    except InputError:
        return
    types = {entity.id: entity.type for entity in extraction.entities}
    assert all(word.strip() for own in written(extraction) for word in own)
    for fact in extraction.facts:
        relation = RELATIONS[fact.relation]
        assert (types[fact.subject] in relation.domain, types[fact.object] in relation.range) == (
            True,
            True,
        )
        assert all(0 <= span.start < span.end <= len(extraction.text) for span in fact.evidence)


def test_the_last_sentence_of_a_long_paragraph_counts(extractor):
    text = "비가 많이 내렸고 바람도 세게 불었다. " * 250 + "최수아는 1980년 2월 9일에 태어났다."
    assert ("최수아", "DATE_OF_BIRTH", "1980-02-09") in stated(extract(extractor, text))
