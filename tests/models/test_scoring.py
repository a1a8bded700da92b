import pytest

from triplemill.models.datasets.labelled import GoldMention, LabelledDocument, Triple
from triplemill.models.scoring.given_entities import GivenEntityScores
from triplemill.models.scoring.metrics import calibration_error
from triplemill.models.scoring.raw_text import RawTextScores
from triplemill.schemas.extraction import Extraction

TEXT = "Ada Byron lived in London. Ada died in Kent."
LIVED, DIED = Triple(0, "P551", 1), Triple(0, "P20", 2)
DOCUMENT = LabelledDocument(
    title="Ada",
    text=TEXT,
    sentences=[(0, 26), (27, 44)],
    entities=[
        [GoldMention(0, 9, "Person"), GoldMention(27, 30, "Person")],
        [GoldMention(19, 25, "Place")],
        [GoldMention(39, 43, "Place")],
    ],
    facts={LIVED: frozenset({0}), DIED: frozenset({1})},
)


def test_raw_text_scores_credit_overlap_but_no_fact_twice():
    spans = {"a": (4, 9, "Person"), "b": (27, 30, "Person"), "c": (19, 25, "Place")}
    entities = [
        {"id": key, "name": key, "type": kind, "mentions": [{"start": start, "end": end}]}
        for key, (start, end, kind) in spans.items()
    ]
    claim = {"relation": "RESIDENCE", "property": "P551", "object": "c", "confidence": 0.8}
    facts = [{**claim, "subject": key, "evidence": [{"start": 0, "end": 44}]} for key in "ab"]
    scores = RawTextScores()
    scores.add(
        DOCUMENT,
        Extraction(id="a", language="en", text=TEXT, extractor="", entities=entities, facts=facts),
    )
    expected = {
        "mention_precision": 66.7,
        "mention_recall": 50.0,
        "raw_text_precision": 50.0,
        "raw_text_recall": 50.0,
        "strict_f1": 0.0,
        "evidence_precision": 50.0,
        "evidence_recall": 100.0,
        "calibration_error": 0.3,
    }
    assert scores.figures().items() >= expected.items()


def test_ign_f1_gives_no_precision_for_facts_seen_in_training():
    scores = GivenEntityScores({("Ada", "P551", "London")})
    scores.add(DOCUMENT, {LIVED, DIED, Triple(0, "P20", 1)})
    assert scores.figures() == {
        "relation_precision": 66.7,
        "relation_recall": 100.0,
        "relation_f1": 80.0,
        "relation_ign_f1": 66.7,
        "relation_macro_f1": 83.3,
    }


def test_errors_in_different_bins_do_not_cancel():
    assert calibration_error([0.6, 0.6, 1.0, 1.0], [True, True, True, False]) == pytest.approx(0.45)
