import pytest

from triplemill.models.datasets.docred import read_documents, read_training_split
from triplemill.models.datasets.entailment import with_entailed
from triplemill.models.datasets.labelled import Triple
from triplemill.models.datasets.relative_dates import with_relative_dates
from triplemill.models.datasets.spacing import join_words


@pytest.mark.parametrize(
    ("tokenised", "natural"),
    [
        (
            "Alder Press , Inc . ( 1931 – 1950 ) did n't sell .",
            "Alder Press, Inc. (1931–1950) didn't sell.",
        ),
        (
            'Her " Salt Road " is Ada \'s best - known book .',
            'Her "Salt Road" is Ada\'s best-known book.',
        ),
        ("The U . S . bank ' s $ 7 . 1 billion , or 4 %", "The U.S. bank's $7.1 billion, or 4%"),
        ("( 2 May 1882 – 21 June 1963 )", "(2 May 1882 – 21 June 1963)"),
    ],
)
def test_natural_spacing_is_restored(tokenised, natural):
    text, spans = join_words(tokenised.split())
    assert text == natural
    assert [text[start:end] for start, end in spans] == tokenised.split()


def test_no_document_is_in_two_splits(data_folder):
    split = read_training_split(data_folder)
    parts = [split.train, split.tuning, read_documents(data_folder, "redocred_dev")]
    texts = [{document.text for document in part} for part in parts]
    assert len(set().union(*texts)) == sum(map(len, texts))
    assert all(document.facts is not None for document in split.tuning)


def test_rewritten_dates_keep_every_label_on_its_words(data_folder):
    changed = set()
    for document in read_documents(data_folder, "redocred_train_partial")[:50]:
        rewritten = with_relative_dates(document)
        names = {document.name(each) for entity in document.entities for each in entity}
        new = [
            each for one in rewritten.entities for each in one if rewritten.name(each) not in names
        ]
        assert all(each.type == "Date" for each in new)
        changed |= set(map(rewritten.name, new))
    assert "yesterday" in changed


def test_containment_and_inverses_entail_facts():
    museum, town, province, country = range(4)
    facts = [
        Triple(museum, "P131", town),
        Triple(province, "P150", town),
        Triple(province, "P17", country),
    ]
    assert with_entailed(facts) - set(facts) == {
        (town, "P131", province),
        (museum, "P131", province),
        (town, "P17", country),
        (museum, "P17", country),
    }
