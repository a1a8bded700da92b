import pytest
from graphs import entity_id, evidence, put, rows

from triplemill.graph.lookups import resolve_entity, variants_of
from triplemill.graph.tasks import delete_document
from triplemill.graph.writer import remove_documents, replace_documents

one_store = pytest.mark.parametrize("store", ["embedded"], indirect=True)


def person(name, employer=None, town=None, born=None):
    own = (name, "Person")
    facts = [(own, "PART_OF", ("Tuesday", "Date"), 0.5)] * (not (employer or town or born))
    facts += [(own, "EMPLOYER", (employer, "Organization"), 0.9)] * bool(employer)
    facts += [(own, "RESIDENCE", (town, "Place"), 0.9)] * bool(town)
    return facts + [(own, "DATE_OF_BIRTH", (born, "Date", born), 0.9)] * bool(born)


def thing(name, kind="Organization", founder=None):
    if founder:
        return [((name, kind), "FOUNDED_BY", (founder, "Person"), 0.9)]
    return [((name, kind), "INCEPTION", ("Tuesday", "Date"), 0.9)]


def grouping(store, *documents):
    """For the first thing in each document, the first document that has its entity."""
    put(store, *(evidence(str(at), *facts) for at, facts in enumerate(documents)))
    ids = [
        entity_id(store, str(at), facts[0][0][0].split("/")[0])
        for at, facts in enumerate(documents)
    ]
    for at in range(len(documents)):
        delete_document(store, str(at))
    return [ids.index(each) for each in ids]


SAME = {
    "legal form": [
        thing("Acme Widgets Ltd."),
        thing("Acme Widgets"),
        thing("ACME Widgets Co., Ltd"),
    ],
    "accents": [person("José Muñoz"), person("JOSE MUNOZ"), person("Dr. Jose Munoz")],
    "punctuation": [thing("AT&T"), thing("AT & T Inc.")],
    "dots": [thing("U.S.", "Place"), thing("the US", "Place"), thing("United States", "Place")],
    "types": [thing("Oxfam"), thing("Oxfam", "Thing"), thing("Oxfam", "Place")],
    "person typed otherwise": [
        person("Andy Warhol"),
        [(("Andy Warhol", "Thing"), "PART_OF", ("Pop", "Thing"), 0.9)],
    ],
    "middle initial": [person("Jane A. Doe", town="Oslo"), person("Jane Doe", town="Oslo")],
    "first initial": [person("J. Doe", "Acme"), person("Jane Doe", "Acme")],
    "nickname": [person("Bill Doe", "Acme"), person("William Doe", "Acme")],
    "surname in context": [person("Doe", "Acme", "Oslo"), person("Jane Doe", "Acme", "Oslo")],
    "fuller date": [person("Jane Doe", born="1950"), person("Jane Doe", born="1950-03-02")],
    "stated acronym": [thing("World Health Organization/WHO"), thing("WHO")],
    "acronym in context": [
        thing("Big Blue Robots", founder="Al Fox"),
        thing("BBR", founder="Al Fox"),
    ],
    "stated short form": [thing("Harvard University/Harvard"), thing("Harvard")],
    "Korean": [person("김철수"), person("김철수")],
}
APART = {
    "births": [person("Jane Doe", "Acme", born="1950"), person("Jane Doe", "Acme", born="1980")],
    "birthdays": [person("Jane Doe", born="1950-03-02"), person("Jane Doe", born="1950-07-09")],
    "person and city": [person("Santa Cruz"), thing("Santa Cruz", "Place")],
    "person and firm": [
        person("John Smith"),
        [(("John Smith Ltd", "Organization"), "PART_OF", ("Pop", "Thing"), 0.9)],
    ],
    "surnames": [person("Doe"), person("Mr. Doe"), person("Jane Doe")],
    "surname and one town": [person("Doe", town="Oslo"), person("Jane Doe", town="Oslo")],
    "initial alone": [person("Jane A. Doe", "Acme"), person("Jane Doe", "Bolt")],
    "two initials": [person("Jane A. Doe", "Acme"), person("Jane B. Doe", "Acme")],
    "relatives": [person("Paul Doe", "Acme", "Oslo"), person("Paula Doe", "Acme", "Oslo")],
    "generations": [person("Al Doe Jr.", "Acme", "Oslo"), person("Al Doe Sr.", "Acme", "Oslo")],
    "acronym alone": [thing("Big Blue Robots"), thing("BBR")],
    "acronym of two": [thing("Big Deal/BD"), thing("Bolt Drive/BD"), thing("BD")],
    "acronym and word": [thing("WHO"), thing("The Who")],
    "symbols": [thing("C++", "Thing"), thing("C#", "Thing"), thing("C", "Thing")],
    "slip of coreference": [thing("Austria/Australia", "Place"), thing("Australia", "Place")],
    "film and city": [
        [(("Chicago", "Thing"), "DIRECTOR", ("Rob Marshall", "Person"), 0.9)],
        [(("Chicago", "Place"), "CAPITAL_OF", ("Cook County", "Place"), 0.9)],
    ],
}


@one_store
def test_variants_of_a_name_are_one_entity(store):
    assert {name: set(grouping(store, *own)) for name, own in SAME.items()} == {
        name: {0} for name in SAME
    }


@one_store
def test_namesakes_stay_apart(store):
    found = {name: grouping(store, *own) for name, own in APART.items()}
    assert found == {name: list(range(len(own))) for name, own in APART.items()}


@one_store
def test_a_name_that_fits_two_people_goes_by_context_or_stays_alone(store):
    two = [person("Jane Doe", "Acme", born="1950"), person("Jane Doe", "Bolt", born="1980")]
    assert grouping(store, *two, person("Jane Doe", "Bolt")) == [0, 1, 1]
    assert grouping(store, *two, person("Jane Doe")) == [0, 1, 2]
    initials = [person("Jane A. Doe", "Acme"), person("Jane B. Doe", "Acme")]
    assert grouping(store, *initials, person("Jane Doe", "Acme")) == [0, 1, 2]


@one_store
def test_a_nationality_is_its_country_unless_it_is_the_language(store):
    ada, french = ("Ada King", "Person"), ("French", "Place")
    for name, relation in zip(
        "abc", ["COUNTRY_OF_CITIZENSHIP"] * 2 + ["LANGUAGES_SPOKEN_WRITTEN_OR_SIGNED"], strict=True
    ):
        put(store, evidence(name, (ada, relation, french, 0.9)))
    put(store, evidence("d", (ada, "RESIDENCE", ("France", "Place"), 0.9)))
    assert rows(store, "MATCH (:Person)-[f]->(o) RETURN o.name ORDER BY type(f)") == [
        ("France",),
        ("French",),
        ("France",),
    ]


@one_store
def test_a_short_form_does_not_join_a_university_to_its_city(store):
    named = [thing("Durham University/Durham"), thing("Durham"), thing("Durham", "Place")]
    assert grouping(store, *named) == [0, 0, 2]


def test_a_merge_shows_its_reason_and_comes_apart_with_the_document_behind_it(store):
    put(store, evidence("long", *thing("World Health Organization", founder="Al Fox")))
    put(store, evidence("short", *thing("WHO", founder="Bo Li")))
    earlier = [
        entity_id(store, "long", "World Health Organization"),
        entity_id(store, "short", "WHO"),
    ]
    put(store, evidence("both", *thing("World Health Organization/WHO")))
    first, second = (resolve_entity(store, each) for each in earlier)
    assert first == second
    assert [(one.names, one.documents, one.reason) for one in variants_of(store, first)][1:] == [
        (["WHO"], ["short"], "A document uses both names for one thing")
    ]
    founders = "MATCH (o)-[:FOUNDED_BY]->(p) RETURN o.name, p.name ORDER BY p.name"
    assert rows(store, founders) == [(first["name"], "Al Fox"), (first["name"], "Bo Li")]
    delete_document(store, "both")
    assert rows(store, founders) == [("World Health Organization", "Al Fox"), ("WHO", "Bo Li")]
    assert [resolve_entity(store, each)["id"] for each in earlier] == earlier


@one_store
def test_one_kb_entry_is_one_entity_and_two_are_two(store):
    for name, written, kb_id in (
        ("a", "Seoul", "Q8684"),
        ("b", "서울", "Q8684"),
        ("c", "Seoul", "Q1"),
    ):
        put(store, evidence(name, *thing(written, "Place"), links={written: kb_id}))
    assert rows(
        store, "MATCH (e:Place) RETURN e.kb_id, e.aliases, e.fine_types ORDER BY e.kb_id"
    ) == [
        ("Q1", ["Seoul"], ["thing"]),
        ("Q8684", ["Seoul", "서울"], ["thing"]),
    ]


def test_an_id_outlasts_its_mention_while_its_document_stays(store):
    put(store, evidence("a", *thing("Acme Ltd")), evidence("b", *thing("Acme Inc")))
    ids = {
        name: each
        for each, name in rows(
            store, "MATCH (m:Mention {type: 'Organization'}) RETURN m.id, m.name"
        )
    }
    put(store, evidence("a", *thing("Bolt")))
    assert resolve_entity(store, ids["Acme Ltd"])["name"] == "Acme Inc"
    put(store, evidence("b", *thing("Acme Inc", "Thing")))
    assert {resolve_entity(store, each)["type"] for each in ids.values()} == {"Thing"}
    delete_document(store, "a")
    assert resolve_entity(store, ids["Acme Ltd"]) is None


def test_copies_of_one_story_count_once(store):
    story = "The firm said on Monday that it would open two plants next year and hire more staff."
    facts = thing("Acme", founder="Al Fox")
    support = "MATCH ()-[f:FOUNDED_BY]->() RETURN f.support"
    for name, ending in (
        ("wire", story),
        ("copy", story.upper()),
        ("paper", f"{story} By our staff."),
    ):
        put(store, evidence(name, *facts, ending=ending))
    assert rows(store, support) == [(1,)]
    put(store, evidence("own", *facts, ending="Another reporter wrote this, in words of her own."))
    assert rows(store, support) == [(2,)]
    for name, left in ("wire", 2), ("copy", 2), ("paper", 1):
        delete_document(store, name)
        assert rows(store, support) == [(left,)]
    assert rows(store, "MATCH ()-[c:CLAIMS]->() RETURN count(c)") == [(1,)]


@one_store
def test_the_work_of_an_update_does_not_grow_with_the_graph(store):
    def document(number, confidence=0.9):
        home = (("Oslo", "Place"), "COUNTRY", ("Norway", "Place"), confidence)
        return evidence(f"d{number}", *person(f"Al{number}x Doe", f"Firm{number}", "Oslo"), home)

    def rows_read(probe):
        counts = []

        def work(run):
            def counting(cypher, **parameters):
                counts.append(len(found := run(cypher, **parameters)))
                return found

            for _ in range(2):  # Added, then replaced.
                replace_documents(counting, [probe])
            remove_documents(counting, [probe.document["id"]])

        store.write(work)
        return sum(counts)

    put(store, *map(document, range(40)))
    small = rows_read(document(9999, 0.6))
    put(store, *map(document, range(40, 400)))
    assert rows_read(document(9999, 0.6)) <= small + 10
