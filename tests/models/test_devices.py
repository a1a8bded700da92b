"""The torch path. It runs on a GPU where there is one, and otherwise on the CPU."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from triplemill import Document
from triplemill.models.eager import heads
from triplemill.models.eager.devices import CPU, moved
from triplemill.models.eager.encoder import ROWS, Batcher, Encoder
from triplemill.models.head_sets import WEIGHTS
from triplemill.models.heads import Head
from triplemill.models.spatial.network import SpatialNetwork
from triplemill.schemas.settings import load_settings
from triplemill.workers.pipeline import Pipeline

DEVICE = "cuda" if torch.cuda.is_available() else "torch-cpu"
META = torch.device("meta")
"""Holds no values, but refuses a tensor from the CPU as a GPU does."""


@pytest.fixture(scope="module")
def calls(examples):
    """One real call of each head that a document goes through."""
    seen, call = {}, Head.__call__

    def recorded(head, inputs):
        seen[head.folder] = inputs, call(head, inputs)
        return seen[head.folder][1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Head, "__call__", recorded)
        for name in ("yi-sun-sin.txt", "amundsen.txt"):
            text = (examples / name).read_text("utf-8")
            Pipeline(load_settings(), None).evidence(Document(id=name, text=text))
    assert len(seen) == 10
    return seen


def test_each_head_gives_in_torch_what_it_gives_in_onnx_runtime(calls, monkeypatch):
    in_fp32 = {folder: Head(folder) for folder in calls}
    monkeypatch.setenv("TRIPLEMILL_DEVICE", DEVICE)
    for folder, (inputs, served) in calls.items():
        eager = heads.open_network(load_file(folder / WEIGHTS))(inputs)
        exact = in_fp32[folder](inputs)
        for name in served:
            np.testing.assert_allclose(eager[name], exact[name], atol=0.01, err_msg=folder.name)


def test_no_head_leaves_a_tensor_on_the_cpu(calls):
    for folder, (inputs, served) in calls.items():
        network = heads.trained_network(load_file(folder / WEIGHTS)).to(META).train()
        outputs = network(**{name: torch.tensor(one).to(META) for name, one in inputs.items()})
        assert all(outputs[name].shape == served[name].shape for name in served), folder.name


def test_a_moved_network_is_called_from_the_cpu_and_comes_back(calls):
    # Without a GPU, another name for the CPU still takes the path that moves tensors.
    device = torch.device("cuda" if DEVICE == "cuda" else "cpu:0")
    [inputs] = (one for folder, (one, _) in calls.items() if folder.name == "spatial-elements")
    network = SpatialNetwork(inputs["features"].shape[1])
    with moved(network, device):
        tags = network.elements(**{name: torch.tensor(one) for name, one in inputs.items()})["tags"]
        tags.sum().backward()
        assert network.elements.tags.weight.grad.device.type == device.type
    assert tags.device == network.elements.tags.weight.device == CPU


def test_a_window_gets_the_same_features_whatever_shares_its_batch(extractor):
    trunk = extractor.english.trunk
    encoder = Encoder(trunk.built.spec, torch.device("cuda") if DEVICE == "cuda" else CPU)
    texts = ["Oslo.", "서울은 크다.", "Nora Lindqvist was born in Uppsala. " * 3, "?"]
    windows = [trunk.frame(trunk.tokenize(text).ids) for text in texts]
    sizes, batch = [], encoder.batch

    def counted(own, rows, length):
        time.sleep(0.2)  # So that the other threads are waiting by the next batch.
        sizes.append((len(own), rows))
        return batch(own, rows, length)

    encoder.batch, batcher = counted, Batcher(encoder, 512)
    with ThreadPoolExecutor(len(windows)) as pool:
        together = list(pool.map(batcher, windows))
    assert max(sizes) >= (2, ROWS)
    np.testing.assert_array_equal(together[2], batcher(windows[2]))
    np.testing.assert_allclose(together[1], encoder(windows[1]), atol=0.02)


def test_the_device_gives_the_facts_of_the_cpu(cli, examples):
    def facts(*options):
        done = cli("extract", examples / "marie-curie.txt", examples / "yi-sun-sin.txt", *options)
        assert done.returncode == 0, done.stderr
        return {
            (line["id"], fact["subject"], fact["relation"], fact["object"])
            for line in map(json.loads, done.stdout.splitlines())
            for fact in line["facts"]
        }

    served, eager = facts(), facts("--device", DEVICE)
    assert len(served & eager) >= 0.8 * len(served | eager) > 0


@pytest.mark.parametrize(("device", "cause"), [("cuda:99", "--device cpu"), ("gpu", "DEVICE")])
def test_a_device_that_is_not_there_is_refused(cli, examples, device, cause):
    done = cli("extract", examples / "warsaw.txt", "--device", device)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
