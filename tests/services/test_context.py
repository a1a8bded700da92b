import json
import re
from contextlib import closing

import pytest
from graphs import evidence, put

import triplemill
from triplemill.graph.opening import open_store
from triplemill.graph.tasks import delete_document
from triplemill.schemas.errors import InputError, StoreError
from triplemill.schemas.settings import Settings, load_settings
from triplemill.workers.context.answer import answer
from triplemill.workers.passage_cache import index_path

FILLER = "The committee met again and approved the minutes of its last meeting. " * 45
DOCUMENTS = [
    {
        "id": "film",
        "title": "Winter Salt (film)",
        "text": "Winter Salt is a 1961 drama film directed by Ottilie Brandt.",
    },
    {
        "id": "director",
        "title": "Ottilie Brandt",
        "text": "Ottilie Brandt grew up poor. She was born in Graz.",
    },
    {"id": "plain", "title": "Film", "text": "Film is a short work by Samuel Beckett."},
    {"id": "minutes", "text": f"{FILLER}At last Quenby Holdings bought a submarine."},
    *(
        {
            "id": f"other-{name}",
            "title": f"{name} Salt",
            "text": f"{name} Salt is a film whose director was born in Rome.",
        }
        for name in ("Summer", "Autumn", "Spring")
    ),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, examples):
    folder = tmp_path_factory.mktemp("context")
    with triplemill.Graph(folder) as graph:
        graph.ingest(examples, DOCUMENTS)
    return folder


@pytest.fixture
def graph(folder):
    with triplemill.Graph(folder) as graph:
        yield graph


@pytest.mark.parametrize("case", [str, str.lower])
def test_a_second_hop_comes_before_passages_that_are_only_alike(graph, case):
    found = graph.context(case("Where was the director of Winter Salt born?"), limit=2)
    assert [(one.document, one.reason) for one in found.passages] == [
        ("film", "named"),
        ("director", "linked"),
    ]
    cited = {(one.relation, one.object): one.evidence[0].document for one in found.facts}
    assert (
        cited.items()
        >= {("DIRECTOR", "Ottilie Brandt"): "film", ("PLACE_OF_BIRTH", "Graz"): "director"}.items()
    )
    assert found.note is None


def test_documents_without_titles_are_reached_through_their_entities(graph):
    found = graph.context("Where was the husband of Marie Curie born?", limit=3)
    assert {"marie-curie.txt", "pierre-curie.txt"} <= {
        one.document.split("/")[-1] for one in found.passages
    }
    assert [one.name for one in found.entities] == ["Marie Curie"]


def test_a_korean_question_finds_a_name_before_its_particle(graph):
    found = graph.context("이순신의 고향은 어디인가?", limit=1)
    assert (found.facts[0].relation, found.facts[0].object) == ("PLACE_OF_BIRTH", "Seoul")


def test_the_end_of_a_long_document_is_a_passage_of_its_own(graph):
    [passage] = graph.context("What did Quenby Holdings buy?", limit=1).passages
    assert passage.start > 0
    assert passage.text == DOCUMENTS[3]["text"][passage.start :]


def test_a_question_that_names_nothing_falls_back_on_meaning_and_says_so(graph):
    found = graph.context("Which musicians recorded some songs together?", limit=1)
    assert found.passages[0].document.endswith("abbey-road.txt")
    assert "names nothing" in found.note


def test_a_common_word_is_not_taken_for_a_title(graph):
    assert "names nothing" in graph.context("Film about what?").note
    assert "names nothing" in graph.context("what is a good film?").note


@pytest.mark.parametrize("question", ['"', "", " ?", "x" * 2001])
def test_a_question_without_words_or_too_long_is_refused(graph, question):
    with pytest.raises(InputError, match="Rewrite it"):
        graph.context(question)


def test_search_syntax_in_a_question_is_only_text(graph):
    found = graph.context('"Warsaw" NEAR(a b) OR * title: \0 \ud800 -x^', limit=1)
    assert "Warsaw" in found.passages[0].text


def test_the_command_prints_json_and_a_lost_index_is_built_again(cli, folder):
    (folder / "passages.sqlite").unlink()
    done = cli(
        "context",
        "Who directed Winter Salt?",
        "--format",
        "json",
        "--limit",
        "1",
        TRIPLEMILL_DATA=str(folder),
    )
    [passage] = json.loads(done.stdout)["passages"]
    assert (passage["document"], passage["text"]) == ("film", DOCUMENTS[0]["text"])


def test_a_damaged_index_is_named(tmp_path):
    with closing(open_store(settings := load_settings())) as store:
        index_path(settings).write_bytes(b"no database" * 100)
        with pytest.raises(StoreError, match=r"delete .*passages\.sqlite"):
            answer(store, settings, "Who?", 1)


def test_each_machines_index_follows_what_others_write_and_delete(neo4j, tmp_path):
    def write(name, thing):
        put(writer, evidence(name, ((thing, "Person"), "RESIDENCE", ("Bath", "Place"), 0.9)))

    def texts():
        return {
            one.text.split()[0] for one in answer(reader, elsewhere, "Who is in Bath?", 8).passages
        }

    elsewhere = Settings(data=tmp_path / "elsewhere")
    with (
        closing(open_store(neo4j.settings)) as writer,
        closing(open_store(neo4j.settings)) as reader,
    ):
        assert "no passages" in answer(reader, elsewhere, "Who?", 8).note
        write("a", "Ada")
        write("b", "Bo")
        assert texts() == {"Ada", "Bo"}
        write("a", "Cy")
        delete_document(writer, "b")
        assert texts() == {"Cy"}
        neo4j.empty()
        for name in "defgh":
            write("d", name.upper() + "ee")
        assert texts() == {"Hee"}


def test_the_documented_sparql_answers_two_hops(examples, folder, monkeypatch):
    monkeypatch.setenv("TRIPLEMILL_DATA", str(folder))
    manual, variables = (examples.parent / "docs" / "rdf.md").read_text("utf-8"), {}
    exec(re.search(r"(?s)```python\n(.*?)```", manual)[1], variables)
    assert variables["answers"] == ["Paris"]
