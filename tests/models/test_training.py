import json

import numpy as np
import pytest
import torch

from triplemill.models.heads import Head, Manifest
from triplemill.models.relations.inputs import Passage, relation_inputs
from triplemill.models.relations.network import RelationNetwork
from triplemill.models.training import loop
from triplemill.models.training.export import save_head
from triplemill.models.training.layers import Dropout


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)

    def train(checkpoint, stop_after=None):
        torch.manual_seed(0)
        network = torch.nn.Sequential(Dropout(0.2), torch.nn.Linear(64, 64))
        examples, seen = list(torch.randn(8, 64)), []

        def loss(example):
            if len(seen) == stop_after:
                raise InterruptedError
            seen.append(example)
            return (network(example) - example).square().mean()

        loop.fit(network, lambda _: examples, loss, loop.Schedule(3, 2), tmp_path / checkpoint, 1)
        return network[1].weight, len(seen)

    with pytest.raises(InterruptedError):
        train("interrupted.pt", stop_after=10)
    (resumed, rest), (whole, every) = train("interrupted.pt"), train("whole.pt")
    assert (rest, every) == (14, 24)
    assert torch.equal(resumed, whole)


def test_a_saved_head_computes_what_its_network_does_at_other_sizes(extractor, examples, tmp_path):
    def inputs(text):
        reading, clusters = extractor.english.find_entities(text)
        return relation_inputs(reading, clusters, Passage.whole(reading, clusters))

    torch.manual_seed(0)
    network = RelationNetwork(extractor.english.trunk.width, 5).eval()
    sample = inputs((examples / "warsaw.txt").read_text("utf-8"))
    outputs = ["relations", "evidence"]
    save_head(
        network, sample, outputs, Manifest(trunk=extractor.english.trunk.built), tmp_path / "head"
    )
    for text in ("Ada met Bo in Rome.", (examples / "marie-curie.txt").read_text("utf-8")):
        served, exact = Head(tmp_path / "head")(inputs(text)), network(**loop.tensors(inputs(text)))
        for name in outputs:
            np.testing.assert_allclose(served[name], exact[name].detach(), atol=0.02)


def test_trained_heads_can_be_evaluated_and_a_second_run_resumes(cli, data_folder):
    heads = ["--head", "coreference", "--head", "relations"]
    command = ["train", data_folder, "--output", "own", *heads, "--limit", "16", "--epochs", "3"]
    first = cli(*command)
    assert first.returncode == 0, first.stderr
    assert "loss=" in first.stderr
    assert "loss=" not in cli(*command).stderr
    scored = cli("evaluate", data_folder, "--tuning", "--limit", "16", TRIPLEMILL_HEADS="own")
    assert 0 < json.loads(scored.stdout)["relation_f1"] < 50


def test_the_passage_and_inference_heads_train_and_are_scored(cli, data_folder):
    trained = cli("train", data_folder, "--head", "inference", "--limit", "6", "--epochs", "6")
    assert trained.returncode == 0, trained.stderr
    scored = cli(
        "evaluate", data_folder, "--inference", "--limit", "6", TRIPLEMILL_HEADS="triplemill-heads"
    )
    assert json.loads(scored.stdout).keys() == {"pairs", "with_passages", "without_passages"}
