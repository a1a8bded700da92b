import json
from unicodedata import normalize

import pytest
from extractions import extract, stated

from triplemill.models.datasets.isospace import read_model_labelled, read_xml_folder
from triplemill.schemas.errors import InputError

XML = """<?xml version="1.0" encoding="UTF-8"?>
<Space><TEXT><![CDATA[헛간에 수레가 있다. 소와 말이 들로 갔다.]]></TEXT><TAGS>
<PLACE id="a" start="0" end="2"/><SPATIAL_SIGNAL id="b" spans="2~3"/>
<SPATIAL_ENTITY id="c" start="3" end="6"/><PLACE id="none" start="-1" end="-1"/>
<SPATIAL_ENTITY id="d" start="12" end="13"/><SPATIAL_ENTITY id="e" start="15" end="16"/>
<PLACE id="f" start="18" end="19"/><MOTION id="g" start="21" end="23"/>
<QSLINK id="1" relType="IN" trigger="b" trajector="c" landmark="a" fromID="a" toID="c"/>
<QSLINK id="2" relType="IN" trajector="none" landmark="a"/>
<MOVELINK id="3" trigger="g" mover="d, e" goal="f" source="none" pathID="dangling"/>
</TAGS></Space>"""


def links(extraction):
    """Each role with its entity's name, or else its words."""
    names = {entity.id: entity.name for entity in extraction.entities}
    words = {
        one.id: names.get(one.entity) or normalize("NFC", extraction.text[one.start : one.end])
        for one in extraction.spatial.elements
    }
    return [
        (link.type, link.relation, {role: words[each] for role, each in link.roles.items()})
        for link in extraction.spatial.links
    ]


@pytest.mark.parametrize(
    ("text", "kind", "relation", "roles"),
    [
        (
            "The kettle is in the cupboard.",
            "QSLINK",
            "IN",
            "trigger=in|trajector=kettle|landmark=cupboard",
        ),
        (
            "Nora Pike was born in the town of Visby.",
            "QSLINK",
            "IN",
            "trigger=in|trajector=Nora Pike|landmark=Visby",
        ),
        (
            "Tivat is 12 km west of Cetinje.",
            "OLINK",
            "WEST",
            "trigger=west of|trajector=Tivat|landmark=Cetinje",
        ),
        (
            "Tivat is 12 km west of Cetinje.",
            "MEASURELINK",
            "DISTANCE",
            "value=12 km|trajector=Tivat|landmark=Cetinje",
        ),
        (
            "Nora Pike is a nurse. She drove from Lyon to Turin.",
            "MOVELINK",
            None,
            "trigger=drove|mover=Nora Pike|source=Lyon|goal=Turin",
        ),
        ("헛간에 수레가 있다.", "QSLINK", "IN", "trigger=에|trajector=수레|landmark=헛간"),
        (
            normalize("NFD", "헛간에는 수레가 있다."),
            "QSLINK",
            "IN",
            "trigger=에|trajector=수레|landmark=헛간",
        ),
        (
            "김하람은 대전에서 목포로 이사했다.",
            "MOVELINK",
            None,
            "trigger=이사했다|mover=김하람|source=대전|goal=목포",
        ),
    ],
)
def test_a_link_has_its_roles_and_relation(extractor, text, kind, relation, roles):
    expected = dict(pair.split("=") for pair in roles.split("|"))
    assert (kind, relation, expected) in links(extract(extractor, text))


@pytest.mark.parametrize(
    "text",
    [
        "Profits rose from 3 to 5 percent in March, and the board is in favour of a dividend.",
        "She fell in love with algebra at an early age and went on to teach it.",
        "The function returns an error when the input is empty.",
        "Nora Pike did not travel to Lyon.",
        "금리가 3%에서 5%로 올랐고 회의는 두 시에 끝났다.",
        "?",
    ],
)
def test_text_with_nothing_spatial_gives_no_links(extractor, text):
    assert links(extract(extractor, text)) == []


def test_the_end_of_a_long_text_is_read_and_offsets_leave_out_the_title(extractor):
    last = "Nora Pike flew from Lyon to Turin."
    text = "The committee approved the budget without any debate. " * 70 + last
    [link] = extract(extractor, text, title="A trip to Rome").spatial.links
    assert [text[span.start : span.end] for span in link.evidence] == [last]


def test_iso_space_xml_is_read_by_its_role_attributes(tmp_path):
    (tmp_path / "one.XML").write_text(XML, "utf-8-sig")
    [read] = read_xml_folder(tmp_path)
    words = [read.text[start:end] for start, end, _ in read.scene.elements]
    assert [{role: words[at] for role, at in one.roles.items()} for one in read.scene.links] == [
        {"trigger": "에", "trajector": "수레", "landmark": "헛간"},
        {"trigger": "갔다", "mover": "소", "goal": "들"},
        {"trigger": "갔다", "mover": "말", "goal": "들"},
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (XML[:-9], "one.xml as ISO-Space"),
        (XML.replace('end="23"', 'end="99"'), "g ends after the text"),
        ("<a/>", "no TEXT"),
    ],
)
def test_bad_xml_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "one.xml").write_text(content, "utf-8")
    with pytest.raises(InputError, match=cause):
        read_xml_folder(tmp_path)


def test_the_korean_report_sentences_are_kept_out_of_training(data_folder):
    report, *training = (
        {one.text for one in read_model_labelled(name, data_folder)}
        for name in ("korean-report", "korean", "korean-wikipedia")
    )
    assert len(report) == 150
    assert report.isdisjoint(set().union(*training))


def test_a_head_learns_from_a_folder_of_korean_xml(cli, data_folder, tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "one.xml").write_text(XML, "utf-8")
    own = ["--iso-space", "corpus"]
    trained = cli("train", data_folder, "--head", "spatial", *own, "--limit", "1", "--epochs", "30")
    assert trained.returncode == 0, trained.stderr
    scored = cli("evaluate", data_folder, *own, TRIPLEMILL_HEADS="triplemill-heads")
    figures = json.loads(scored.stdout)["iso_space"]
    assert figures["element_f1"] > 80
    assert figures["link_f1"] > 0


def test_a_link_bears_out_a_claim_that_the_relation_head_doubts(extractor):
    found = stated(extract(extractor, "The Tyrrell Museum is in Drumheller."))
    assert list(found) == [
        ("Tyrrell Museum", "LOCATED_IN_THE_ADMINISTRATIVE_TERRITORIAL_ENTITY", "Drumheller")
    ]
