"""The shipped heads on prose."""

import json
import shutil

import pytest

from triplemill import Document
from triplemill.models.extractor import Extractor
from triplemill.models.heads import SHIPPED
from triplemill.models.scoring.evaluate import evaluate
from triplemill.schemas.errors import InputError, ModelError
from triplemill.schemas.ontology import RELATIONS
from triplemill.schemas.settings import load_settings

BIOGRAPHY = (
    "Nora Lindqvist (born 4 May 1961) is a Swedish architect. She was born in Uppsala. "
    "In 1990 Lindqvist married the painter Karl Berg."
)


def extract(extractor, text, **fields):
    return extractor.extract(Document(id="a", text=text, **fields))


def stated(extraction):
    names = {entity.id: entity.value or entity.name for entity in extraction.entities}
    return {
        (names[fact.subject], fact.relation, names[fact.object]): [
            extraction.text[span.start : span.end] for span in fact.evidence
        ]
        for fact in extraction.facts
    }


def test_the_heads_hold_their_floor_on_dev(extractor, data_folder):
    figures = evaluate(extractor, data_folder, threads=2, limit=80)
    floors = {"relation_f1": 66, "mention_f1": 86, "raw_text_f1": 55, "evidence_f1": 80}
    assert all(figures[name] >= floor for name, floor in floors.items()), figures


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


def test_the_end_of_a_long_text_counts_like_its_start(extractor, examples):
    filler = "\n".join(path.read_text("utf-8") for path in sorted(examples.glob("*.txt"))) * 3
    extraction = extract(extractor, f"{filler}\n{BIOGRAPHY}")
    assert ("Nora Lindqvist", "PLACE_OF_BIRTH", "Uppsala") in stated(extraction)
    types = {entity.id: entity.type for entity in extraction.entities}
    for fact in extraction.facts:
        assert types[fact.subject] in RELATIONS[fact.relation].domain
        assert types[fact.object] in RELATIONS[fact.relation].range


@pytest.mark.parametrize("text", ["It rained all day.", "?!", "\u200b", "Paris", "a" * 5000])
def test_text_that_states_nothing_gives_no_facts(extractor, text):
    assert extract(extractor, text).facts == []


def test_text_in_another_script_is_refused(extractor):
    with pytest.raises(InputError, match="English"):
        extract(extractor, "Мария родилась в Варшаве.")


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
        Extractor(tmp_path / "heads", load_settings().cache)
