"""Documents of many sections."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from benchmarks.joined import joined_figures
from benchmarks.long_documents import list_of_names
from triplemill import Document
from triplemill.models.datasets.docred import read_documents
from triplemill.models.reading import read
from triplemill.models.sentences import sentence_starts
from triplemill.schemas.ontology import RELATIONS

MUSEUM = "The Aldous Museum is an art museum in Tornvik."
TOWN = "Tornvik is a town in Vestland County, Norway."


@pytest.fixture(scope="module")
def filler(examples):
    return "\n\n".join(path.read_text("utf-8") for path in sorted(examples.glob("*.txt")) * 3)


def about(extractor, name, *paragraphs):
    extraction = extractor.extract(Document(id="a", text="\n\n".join(paragraphs)))
    entities = {entity.id: entity for entity in extraction.entities}
    for fact in extraction.facts:
        assert entities[fact.subject].type in RELATIONS[fact.relation].domain
        assert entities[fact.object].type in RELATIONS[fact.relation].range
    return {
        (fact.relation, entities[fact.object].name): [
            extraction.text[span.start : span.end] for span in fact.evidence
        ]
        for fact in extraction.facts
        if entities[fact.subject].name == name
    }


@pytest.mark.parametrize(("first", "last"), [(MUSEUM, TOWN), (TOWN, MUSEUM)])
def test_things_pages_apart_are_related_over_a_bridge(extractor, filler, first, last):
    facts = about(extractor, "Aldous Museum", first, filler, last)
    assert facts["LOCATED_IN_THE_ADMINISTRATIVE_TERRITORIAL_ENTITY", "Norway"] == [first, last]


def test_a_name_reaches_its_short_form_pages_later_and_nobody_between(extractor, filler):
    opening = "Nora Lindqvist is a Swedish architect."
    ending = "In 1990 Lindqvist married the painter Karl Berg. Lindqvist was born in Uppsala."
    assert about(extractor, "Nora Lindqvist", opening, filler, ending).keys() == {
        ("COUNTRY_OF_CITIZENSHIP", "Sweden"),
        ("SPOUSE", "Karl Berg"),
        ("PLACE_OF_BIRTH", "Uppsala"),
    }


def test_joined_documents_keep_most_of_their_f1(extractor, data_folder):
    """Two texts are a noisy sample. The floor catches windows that ignore the subject: 0.75."""
    documents = read_documents(data_folder, "redocred_dev")[:40]
    with ThreadPoolExecutor(2) as pool:
        alone, joined = (joined_figures(extractor, documents, n, "\n\n", pool.map) for n in (1, 20))
    for name in ("gold_entities_f1", "raw_text_f1"):
        assert joined[name] >= 0.82 * alone[name], (alone, joined)


@pytest.mark.parametrize("kind", ["names", "hub"])
def test_the_pairs_that_are_scored_grow_with_the_length(extractor, kind):
    def pairs(count):
        text = list_of_names(count, ", " if kind == "names" else " was born in Tornvik. ")
        found = extractor.english.find_entities(f"{TOWN} {text}")
        _, passages = extractor.english.finder.find_with_passages(*found)
        return sum(len(passage.clusters) ** 2 for passage in passages)

    assert 0 < pairs(600) < 6 * pairs(150)


def test_short_paragraphs_do_not_make_short_sections(extractor, filler):
    def sections(text):
        return read(extractor.english.trunk, text).section_bounds

    flat = " ".join(filler.split())
    starts = list(sentence_starts(flat))
    paragraphs = [flat[start:end] for start, end in pairwise([*starts, len(flat)])]
    assert sections("\n\n".join(paragraphs)) == sections(flat)


def test_a_stray_quote_hides_no_distant_sentence_end():
    text = 'The pipe is 3" wide. ' + "It rained all day in the town. " * 60 + 'He said "no".'
    assert len(list(sentence_starts(text))) == 62
