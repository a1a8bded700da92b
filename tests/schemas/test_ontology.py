import json
import re

from triplemill.schemas.ontology import BY_PROPERTY, RELATIONS


def test_every_docred_property_is_named_by_its_label(data_folder):
    properties = json.loads((data_folder / "english" / "properties.json").read_bytes())
    names = {key: re.sub(r"\W+", "_", each["label"]).upper() for key, each in properties.items()}
    names["P169"] = "CHIEF_EXECUTIVE_OFFICER"
    assert {key: relation.name for key, relation in BY_PROPERTY.items()} == names


def test_an_inverse_can_hold_wherever_its_relation_does():
    for relation in RELATIONS.values():
        assert relation.domain
        assert relation.range
        if relation.inverse:
            inverse = RELATIONS[relation.inverse]
            assert relation.range <= inverse.domain, relation.name
            assert relation.domain <= inverse.range, relation.name
