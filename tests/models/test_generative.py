"""Fine-tuning flan-t5-small for real, briefly, and asking it for a second opinion."""

import numpy as np
import pytest
import torch
import transformers

import triplemill
from triplemill.models.asking.model import T5
from triplemill.models.datasets.pairs import NO_RELATION, LabelledPair, PairEnd
from triplemill.models.generative.evaluate import read_pairs
from triplemill.models.generative.model import Generator
from triplemill.models.generative.prompts import allowed_answers, answer_of, prompt_for
from triplemill.schemas.errors import ModelError
from triplemill.schemas.ontology import RELATIONS, EntityType
from triplemill.schemas.settings import load_settings
from triplemill.services.training import Training

SMALL = "google/flan-t5-small"
PAIR = LabelledPair(
    "Ada was born in 1815.",
    PairEnd(0, 3, EntityType.PERSON),
    PairEnd(16, 20, EntityType.DATE),
    "DATE_OF_BIRTH",
)


def train(data, output, language, through_trunk=False):
    training = Training(data, output, load_settings(), trunk=None, epochs=None, limit=16)
    return training.generative(SMALL, 4, language, through_trunk)


def test_the_four_prompts_differ_as_in_the_paper():
    prompts = [prompt_for(PAIR, number, "en") for number in (1, 2, 3, 4)]
    assert ["[sub] Ada [/sub] was born in [obj] 1815 [/obj]" in one for one in prompts] == [
        1,
        1,
        1,
        0,
    ]
    assert ['"Ada" and "1815"' in one for one in prompts] == [0, 0, 1, 1]
    assert [answer_of(PAIR).written(number) for number in (1, 4)] == [
        "date of birth",
        "Types: person, date. Family: person. Answer: date of birth",
    ]


@pytest.mark.parametrize("language", ["en", "ko"])
def test_no_two_labels_are_written_alike(language):
    for prompt in (1, 4):
        labels = {}
        for answer in allowed_answers(language):
            assert labels.setdefault(answer.written(prompt), answer.label) == answer.label


def test_a_barely_trained_model_keeps_to_the_ontology_and_its_reasoning_is_stored(
    data_folder, examples, tmp_path, monkeypatch
):
    folder = train(data_folder, tmp_path, "en")
    generator = Generator.load(folder, load_settings().cache)
    for (subject, obj, label), _, _ in generator.write(read_pairs(data_folder, "en", "tuning")[:8]):
        assert label == NO_RELATION or (
            subject in RELATIONS[label].domain and obj in RELATIONS[label].range
        )
    monkeypatch.setenv("TRIPLEMILL_SECOND_OPINION", str(folder))
    with triplemill.Graph() as graph:
        graph.ingest(examples)
        claims = graph.query(
            "MATCH ()-[c:CLAIMS]->() RETURN c.confidence AS sure, c.reasoning AS why"
        )
    reasoned = [claim for claim in claims if claim["why"]]
    assert reasoned
    assert all(claim["why"].startswith("Types: ") and claim["sure"] < 0.76 for claim in reasoned)


def test_korean_is_refused_unless_the_decoder_reads_the_trunk(data_folder, tmp_path):
    with pytest.raises(ModelError, match="cannot read this text"):
        train(data_folder, tmp_path, "ko")
    generator = Generator.load(train(data_folder, tmp_path, "ko", True), load_settings().cache)
    written = generator.write(read_pairs(data_folder, "ko", "tuning")[:4])
    assert {one.answer for one in written} <= set(allowed_answers("ko"))
    assert len({one.probability for one in written}) == 4


def test_the_int8_t5_computes_what_transformers_does():
    served = T5(SMALL, load_settings().cache)
    prompt = "The bridge at Aldby spans the Ouse. " * 20 + "What does the bridge cross?"
    written = served.spell("the Ouse")
    exact = transformers.AutoModelForSeq2SeqLM.from_pretrained(SMALL)(
        input_ids=torch.tensor([[*served.spell(prompt), served.end]]),
        decoder_input_ids=torch.tensor([[0, *written]]),
    )
    expected = exact.logits[0].detach().log_softmax(-1).numpy()
    divergence = np.exp(expected) * (expected - served.next_tokens(served.encode(prompt), written))
    assert divergence.sum(-1).mean() < 0.1
