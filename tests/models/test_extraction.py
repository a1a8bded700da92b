"""The shipped heads on prose."""

import json
import shutil
from unicodedata import normalize

import pytest
from extractions import extract, stated

from triplemill.models.english import English
from triplemill.models.head_sets import INFORMED_RELATIONS, SHIPPED
from triplemill.models.heads import Head
from triplemill.models.relations.inputs import Passage, relation_inputs
from triplemill.models.scoring.evaluate import evaluate
from triplemill.schemas.errors import InputError, ModelError
from triplemill.schemas.settings import load_settings

BIOGRAPHY = (
    "Nora Lindqvist (born 4 May 1961) is a Swedish architect. She was born in Uppsala. "
    "In 1990 Lindqvist married the painter Karl Berg."
)


def test_the_heads_hold_their_floor_on_dev(extractor, data_folder):
    figures = evaluate(extractor, data_folder, threads=2, limit=80)
    floors = {"relation_f1": 66, "mention_f1": 86, "raw_text_f1": 55, "evidence_f1": 80}
    assert all(figures[name] >= floor for name, floor in floors.items()), figures


def test_heads_from_before_the_informed_one_still_work(tmp_path):
    shutil.copytree(SHIPPED, tmp_path / "heads", ignore=shutil.ignore_patterns(INFORMED_RELATIONS))
    english = English(tmp_path / "heads", load_settings().cache)
    claims = english.find_claims(*english.find_entities(BIOGRAPHY))
    assert "PLACE_OF_BIRTH" in {one.relation.name for one in claims if one.confidence > 0.5}


def test_int8_maps_keep_the_logits_that_matter(extractor):
    reading, clusters = extractor.english.find_entities(BIOGRAPHY)
    inputs = relation_inputs(reading, clusters, Passage.whole(reading, clusters))
    exact, int8 = (Head(SHIPPED / "relations", each)(inputs)["relations"] for each in (False, True))
    assert 0 < abs(int8 - exact)[exact > -3].max() < 0.5


def test_facts_reach_across_sentences_and_pronouns(extractor):
    extraction = extract(extractor, BIOGRAPHY)
    facts = stated(extraction)
    assert "She was born in Uppsala." in facts["Nora Lindqvist", "PLACE_OF_BIRTH", "Uppsala"]
    assert ("Nora Lindqvist", "DATE_OF_BIRTH", "1961-05-04") in facts
    assert ("Karl Berg", "SPOUSE", "Nora Lindqvist") in facts
    nora = extraction.entities[0]
    written = [BIOGRAPHY[span.start : span.end] for span in nora.mentions + nora.pronouns]
    assert written == ["Nora Lindqvist", "Lindqvist", "She"]


def test_a_chief_executive_is_found(extractor):
    text = "Omar Haddad, the chief executive of Vantage Foods, declined to comment."
    assert ("Vantage Foods", "CHIEF_EXECUTIVE_OFFICER", "Omar Haddad") in stated(
        extract(extractor, text)
    )


def test_a_title_is_context_but_never_evidence(extractor):
    text = "She was born in Uppsala and studied at Lund University."
    facts = stated(extract(extractor, text, title="Nora Lindqvist"))
    assert facts["Nora Lindqvist", "PLACE_OF_BIRTH", "Uppsala"] == [text]


def test_offsets_count_code_points(extractor):
    text = "😀 Rene\u0301e Dupre\u0301 was born in Lyon."
    spans = [span for entity in extract(extractor, text).entities for span in entity.mentions]
    assert [text[span.start : span.end] for span in spans] == ["Rene\u0301e Dupre\u0301", "Lyon"]


@pytest.mark.parametrize("space", ["\xa0", "  ", "\n", "\r\n"])
def test_the_kind_of_space_changes_no_fact(extractor, space):
    def summary(text):
        return [
            (fact.relation, fact.confidence, len(fact.evidence))
            for fact in extract(extractor, text).facts
        ]

    assert summary(BIOGRAPHY.replace(" ", space)) == summary(BIOGRAPHY)


def test_a_relative_date_resolves_against_the_document_or_not_at_all(extractor):
    text = "The bridge in Oslo was closed last Sunday, two years after it opened in 2023."
    for date, value in (("2025-03-12", "2025-03-09"), (None, None)):
        entities = extract(extractor, text, date=date).entities
        values = {entity.name: entity.value for entity in entities}
        assert (values["last Sunday"], values["2023"]) == (value, "2023")


@pytest.mark.parametrize("text", ["It rained all day.", "?!", "\u200b", "Paris", "a" * 5000])
def test_text_that_states_nothing_gives_no_facts(extractor, text):
    assert extract(extractor, text).facts == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Мария родилась в Варшаве.", "neither Latin script nor Hangul"),
        ("マリ・キュリーはワルシャワ(바르샤바)で生まれた物理学者である。", "neither Latin"),
        ("똠방각하는 서울에서 태어났다.".encode("cp949").decode("cp1252"), "Save it as UTF-8"),
        ("Marie Curie est née à Varsovie.", r"another language \(fr\)"),
        ("Marie Curie wurde in Warschau geboren und arbeitete in Paris.", r"language \(de\)"),
    ],
)
def test_text_in_another_language_is_refused(extractor, text, cause):
    with pytest.raises(InputError, match=cause):
        extract(extractor, text)


def test_foreign_names_do_not_make_a_text_foreign(extractor):
    text = "La colpa di una madre is a 1952 film directed by Carlo Duse."
    assert "DIRECTOR" in {fact.relation for fact in extract(extractor, text).facts}


def test_decomposed_accents_change_no_fact(extractor):
    text = "É. Zoë Müller was born in Köln. In 1990 Müller married José Núñez."
    composed, decomposed = (stated(extract(extractor, normalize(f, text))) for f in ("NFC", "NFD"))
    assert composed.keys() == decomposed.keys() != set()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 99}, "Upgrade triplemill"),
        ({"trunk": {"spec": {}, "fingerprint": "0"}}, "needs trunk"),
        ({"trunk": None}, "Cannot load the head"),
    ],
)
def test_a_head_that_does_not_fit_is_refused(tmp_path, change, cause):
    manifest = shutil.copytree(SHIPPED, tmp_path / "heads") / "relations" / "head.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), **change}))
    with pytest.raises(ModelError, match=cause):
        English(tmp_path / "heads", load_settings().cache)
