from graphs import evidence, put

from triplemill.graph.lookups import facts_of, resolve_entity, search_entities
from triplemill.schemas.ontology import EntityType

ADA = ("Ada", "Person")
KING, NOEL = ("Ada King", "Person"), ("Will Noel", "Person")


def test_search_puts_exact_names_first_and_pages(store):
    places = [(ADA, "RESIDENCE", (name, "Place"), 0.9) for name in ("Canada", "Adana", "Bath")]
    put(store, evidence("a", *places))

    def names(text, kind=None, offset=0):
        return [entity.name for entity in search_entities(store, text, kind, offset, 2)]

    assert names("aDa") == ["Ada", "Adana"]
    assert names("ada", offset=2) == ["Canada"]
    assert names("ada", EntityType.PLACE) == ["Adana", "Canada"]
    assert names(".*") == []


def test_an_entitys_facts_go_both_ways_each_with_its_own_evidence(store):
    put(store, evidence("a", (KING, "SPOUSE", NOEL, 0.9), (NOEL, "SPOUSE", KING, 0.7)))
    put(store, evidence("b", (KING, "SPOUSE", NOEL, 0.6), (KING, "SPOUSE", ("Al", "Person"), 0.5)))
    [ada] = search_entities(store, "Ada", None, 0, 9)
    facts = facts_of(store, resolve_entity(store, ada.id), 0, 9, 5)
    assert [
        (
            fact.subject.name,
            fact.support,
            [(each.document, each.sentence) for each in fact.evidence],
        )
        for fact in facts
    ] == [
        ("Ada King", 2, [("a", "Ada King Will Noel"), ("b", "Ada King Will Noel")]),
        ("Will Noel", 1, [("a", "Will Noel Ada King")]),
        ("Ada King", 1, [("b", "Ada King Al")]),
    ]
    assert facts[0].evidence[0].spans[0].model_dump() == {"start": 0, "end": 18}
