"""The rules that take nonsense out of the heads' claims."""

from dataclasses import replace

import pytest
from extractions import extract, stated

from triplemill.models.annotations import Claim
from triplemill.models.places.gazetteer import shared_gazetteer
from triplemill.models.places.locating import locate
from triplemill.models.relations.inputs import longest_name
from triplemill.models.review.assertion import asserted
from triplemill.models.review.conflicts import without_conflicts
from triplemill.models.review.nationalities import settle_nationalities
from triplemill.schemas.ontology import RELATIONS, Relation
from triplemill.schemas.settings import load_settings

BORN, IN = "PLACE_OF_BIRTH", "LOCATED_IN_THE_ADMINISTRATIVE_TERRITORIAL_ENTITY"


def claimed(extractor, text, facts, language="en"):
    """As if the head claimed them from the whole text, the first most surely."""
    reading, clusters = extractor.analyser(language).find_entities(text)
    clusters = locate(shared_gazetteer(load_settings().cache), reading, clusters)
    index = {longest_name(reading, cluster): at for at, cluster in enumerate(clusters)}
    every = tuple(range(len(reading.sentence_bounds) - 1))
    claims = [
        Claim(index[subject], RELATIONS[relation], index[obj], 1.0, every, 0.9 - rank / 100)
        for rank, (subject, relation, obj) in enumerate(facts)
    ]
    return reading, clusters, claims


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Nora Lindqvist was not born in Uppsala.", False),
        ("Nora Lindqvist wasn’t born in Uppsala.", False),
        ("Nora Lindqvist may have been born in Uppsala.", False),
        ("Nora Lindqvist denied that she was born in Uppsala.", False),
        ("It is not true that Nora Lindqvist was born in Uppsala.", False),
        ("If Nora Lindqvist was born in Uppsala, she can vote.", False),
        ("Had Nora Lindqvist been born in Uppsala, she would have stayed.", False),
        ("Was Nora Lindqvist born in Uppsala?", False),
        ("Nora Lindqvist was born in Lund rather than Uppsala.", False),
        ("Nora Lindqvist paints. Her father was born in Uppsala.", False),
        ("Nora Lindqvist was born in Uppsala and never left.", True),
        ("Nora Lindqvist, who never married, was born in Uppsala.", True),
        ("Nora Lindqvist was not only born in Uppsala but also raised there.", True),
        ("Nora Lindqvist was not born in Lund but in Uppsala.", True),
        ("Nora Lindqvist was born on 4 May in Uppsala.", True),
        ("Nora Lindqvist said that she was born in Uppsala.", True),
        ("Nora Lindqvist may have been born in Uppsala. In fact she was born in Uppsala.", True),
    ],
)
def test_only_what_a_sentence_asserts_is_a_fact(extractor, text, holds):
    found = claimed(extractor, text, [("Nora Lindqvist", BORN, "Uppsala")])
    assert bool(asserted("en", *found)) == holds


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Nora Lindqvist will join Vantage Foods.", False),
        ("Nora Lindqvist declined to join Vantage Foods.", False),
        ("Nora Lindqvist would join Vantage Foods if it paid more.", False),
        ("Nora Lindqvist would later join Vantage Foods.", True),
        ("Nora Lindqvist did not join Vantage Foods until she was forty.", True),
        ("If Nora Lindqvist of Vantage Foods resigns, shares will fall.", True),
    ],
)
def test_a_plan_is_no_fact_but_what_it_takes_as_given_is(extractor, text, holds):
    found = claimed(extractor, text, [("Nora Lindqvist", "EMPLOYER", "Vantage Foods")])
    assert bool(asserted("en", *found)) == holds


@pytest.mark.parametrize(
    ("ending", "holds"),
    [
        ("태어나지 않았다.", False),
        ("태어났다면 좋았을 것이다.", False),
        ("태어났다.", True),
        ("태어났고 결혼은 하지 않았다.", True),
    ],
)
def test_a_korean_predicate_can_deny_its_fact(extractor, ending, holds):
    found = claimed(extractor, f"김민수는 부산에서 {ending}", [("김민수", BORN, "부산")], "ko")
    assert bool(asserted("ko", *found)) == holds


def surviving(extractor, text, facts):
    reading, clusters, claims = claimed(extractor, text, facts)
    kept = without_conflicts(shared_gazetteer(load_settings().cache), reading, clusters, claims)
    return [fact[2] for fact, claim in zip(facts, claims, strict=True) if claim in kept]


def test_a_person_has_one_birthplace_with_the_regions_around_it(extractor):
    text = "Omar Haddad was born in Toronto, Ontario. He left Canada and grew up in Leeds."
    facts = [("Omar Haddad", BORN, place) for place in ("Toronto", "Leeds", "Ontario", "Canada")]
    assert surviving(extractor, text, facts) == ["Toronto", "Ontario", "Canada"]


def test_a_person_has_one_date_of_birth(extractor):
    text = "Omar Haddad was born on 4 May 1961. The winter of 1961 was long. He married in 1990."
    facts = [("Omar Haddad", "DATE_OF_BIRTH", day) for day in ("4 May 1961", "1990", "1961")]
    assert surviving(extractor, text, facts) == ["4 May 1961", "1961"]


@pytest.mark.parametrize(
    ("text", "facts", "kept"),
    [
        (
            "The illness has reached Mexico and Canada. Doctors in Toronto are worried.",
            [("Toronto", "COUNTRY", "Mexico"), ("Toronto", "COUNTRY", "Canada")],
            ["Canada"],
        ),
        (
            "Donors from Europe and Africa will help Uganda.",
            [("Uganda", "CONTINENT", "Europe"), ("Uganda", "CONTINENT", "Africa")],
            ["Africa"],
        ),
        ("Russia trades with Asia.", [("Russia", "CONTINENT", "Asia")], ["Asia"]),
        ("Waves crossed Asia and killed many in Kenya.", [("Kenya", "PART_OF", "Asia")], []),
        ("Doctors in Nairobi warn all of Africa.", [("Nairobi", "COUNTRY", "Africa")], []),
        ("In 1900 Strasbourg was a city of Germany.", [("Strasbourg", IN, "Germany")], ["Germany"]),
    ],
)
def test_a_place_is_not_put_where_the_gazetteer_denies_it(extractor, text, facts, kept):
    assert surviving(extractor, text, facts) == kept


@pytest.mark.parametrize(
    ("written", "name", "code"), [("Swedish", "Sweden", "SE"), ("Georgian", "Georgia", "GE")]
)
def test_a_nationality_gives_its_country(extractor, written, name, code):
    extraction = extract(extractor, f"Nora Lindqvist (born 4 May 1961) is a {written} architect.")
    assert ("Nora Lindqvist", "COUNTRY_OF_CITIZENSHIP", name) in stated(extraction)
    [country] = (one for one in extraction.entities if one.name == name)
    assert (country.country, country.mentions[0].start) == (code, extraction.text.index(written))


def test_a_nationality_stays_as_written_in_a_relation_of_the_users(extractor):
    text = "Nora Lindqvist is a Swedish poet."
    reading, clusters, [claim] = claimed(extractor, text, [("Nora Lindqvist", BORN, "Swedish")])
    claims = [claim, replace(claim, relation=Relation("WRITES_IN"))]
    gazetteer = shared_gazetteer(load_settings().cache)
    assert settle_nationalities(gazetteer, reading, clusters, claims) == (clusters, claims)
    assert settle_nationalities(gazetteer, reading, clusters, claims[:1])[0][1].name == "Sweden"


def test_a_language_is_no_country(extractor):
    text = "Nora Lindqvist (born 1961) is a Swedish poet and novelist. She writes in Swedish."
    extraction = extract(extractor, text)
    entities = {one.id: (one.name, one.type) for one in extraction.entities}
    objects = {fact.relation: entities[fact.object] for fact in extraction.facts}
    assert objects["LANGUAGES_SPOKEN_WRITTEN_OR_SIGNED"] == ("Swedish", "Thing")
    assert objects["COUNTRY_OF_CITIZENSHIP"] == ("Sweden", "Place")


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        (
            "Anna Berg was not born in Oslo. She was born in Bergen.",
            ("Anna Berg", BORN, "Bergen"),
        ),
        ("Anna Berg met Tom Hale on Monday. He was born in Leeds.", ("Tom Hale", BORN, "Leeds")),
        ("Mrs. Okoro met Mr. Hale on Monday. He was born in Leeds.", ("Hale", BORN, "Leeds")),
        (
            "Norvik Systems gave its results on Monday. The company is based in Dublin.",
            ("Norvik Systems", "HEADQUARTERS_LOCATION", "Dublin"),
        ),
    ],
)
def test_a_fact_goes_to_whom_the_text_means_and_to_no_other(extractor, text, fact):
    assert [each for each in stated(extract(extractor, text)) if each[1] == fact[1]] == [fact]


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("The flu has reached Israel and Spain. Omar Haddad is worried.", False),
        ("The flu has reached Israel. Omar Haddad is worried.", True),
        ("The flu has reached Spain. Omar Haddad of Israel is worried.", True),
    ],
)
def test_a_citizenship_is_not_guessed_among_several_countries(extractor, text, holds):
    assert (
        bool(surviving(extractor, text, [("Omar Haddad", "COUNTRY_OF_CITIZENSHIP", "Israel")]))
        == holds
    )


def test_a_body_named_after_one_country_is_not_guessed_to_be_in_another(extractor):
    text = "The flu has reached Mexico and Canada. The Canadian Grain Agency is worried."
    facts = [("Canadian Grain Agency", "COUNTRY", country) for country in ("Mexico", "Canada")]
    assert surviving(extractor, text, facts) == ["Canada"]


@pytest.mark.parametrize(("confidence", "owners"), [(0.55, 1), (0.85, 2)])
def test_one_date_of_death_goes_to_two_people_only_if_both_are_sure(extractor, confidence, owners):
    text = "Omar Haddad was married to Nora Lindqvist until his death on 19 April 1990."
    facts = [(who, "DATE_OF_DEATH", "19 April 1990") for who in ("Omar Haddad", "Nora Lindqvist")]
    reading, clusters, (his, hers) = claimed(extractor, text, facts)
    claims = [his, replace(hers, confidence=confidence)]
    gazetteer = shared_gazetteer(load_settings().cache)
    assert without_conflicts(gazetteer, reading, clusters, claims) == claims[:owners]
