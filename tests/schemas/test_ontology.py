import json
import re

import pytest

from triplemill.models.datasets.klue import read_pairs
from triplemill.models.korean.ontology import meanings
from triplemill.schemas.ontology import BY_PROPERTY, KLUE_LABELS, RELATIONS


def test_every_docred_property_is_named_by_its_label(data_folder):
    properties = json.loads((data_folder / "english" / "properties.json").read_bytes())
    names = {key: re.sub(r"\W+", "_", each["label"]).upper() for key, each in properties.items()}
    names["P169"] = "CHIEF_EXECUTIVE_OFFICER"
    assert {key: one.name for key, one in BY_PROPERTY.items() if not one.korean_only} == names


def test_every_klue_label_has_a_relation(data_folder):
    labels = {pair.label for pair in read_pairs(data_folder, "dev")} - {"no_relation"}
    narrower = {label.lstrip("^") for one in RELATIONS.values() for label in one.klue_narrower}
    assert sorted(labels) == KLUE_LABELS
    assert len(labels) == 29
    assert narrower <= labels


@pytest.mark.parametrize(
    ("label", "kind", "fact"),
    [
        ("per:children", "Person", ("subject", "CHILD", "object")),
        ("per:parents", "Person", ("object", "CHILD", "subject")),
        ("org:member_of", "Organization", ("subject", "MEMBER_OF", "object")),
        ("org:members", "Organization", ("object", "MEMBER_OF", "subject")),
    ],
)
def test_klue_labels_keep_their_direction(label, kind, fact):
    [meaning] = [one for one in meanings(label, kind, kind) if not one.is_narrower]
    subject, obj = meaning.ends("subject", "object")
    assert (subject, meaning.relation.name, obj) == fact


def test_an_inverse_can_hold_wherever_its_relation_does():
    for relation in RELATIONS.values():
        assert relation.domain
        assert relation.range
        if relation.inverse:
            inverse = RELATIONS[relation.inverse]
            assert relation.range <= inverse.domain, relation.name
            assert relation.domain <= inverse.range, relation.name
