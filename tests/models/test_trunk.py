import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from triplemill.models.hub import fetch
from triplemill.models.reading import read
from triplemill.models.runtime import open_session
from triplemill.models.trunk.build import SOURCE_FILES, weight_reader
from triplemill.models.trunk.network import EncoderGraph

ENGLISH = "The harbour of Bergen, in western Norway, was rebuilt in 1955 after a fire. " * 2
KOREAN = "부산항은 대한민국에서 가장 큰 항구이며, 1876년에 문을 열었다. 지금도 많은 배가 오간다."


def centred_cosine(one, other):
    one, other = ((each - other.mean(0)) / other.std(0) for each in (one.astype(np.float32), other))
    return np.mean(
        (one * other).sum(1) / np.linalg.norm(one, axis=1) / np.linalg.norm(other, axis=1)
    )


@pytest.mark.parametrize("text", [ENGLISH, KOREAN])
def test_int8_stays_close_to_fp32(extractor, text):
    trunk = extractor.english.trunk
    source = fetch(trunk.built.spec.source, SOURCE_FILES)
    config = json.loads((source / "config.json").read_bytes())
    exact = EncoderGraph(weight_reader(source), config, trunk.built.spec.taps).model()
    ids = trunk.tokenize(text).ids
    [expected] = open_session(exact.SerializeToString()).run(
        ["features"], trunk.embed(trunk.frame(ids))
    )
    assert centred_cosine(trunk.features(ids), expected[0, 1:-1]) > 0.98


@pytest.mark.skipif(not shutil.which("valgrind"), reason="valgrind plays a CPU without VNNI")
def test_a_cpu_without_vnni_gives_the_same_features(extractor, tmp_path):
    trunk = extractor.english.trunk
    ids = trunk.tokenize(ENGLISH[:76]).ids
    np.save(tmp_path / "in.npy", trunk.embed(trunk.frame(ids))["embeddings"])
    script = f"""
import numpy, onnxruntime
session = onnxruntime.InferenceSession({str(trunk.folder / "encoder.onnx")!r})
numpy.save("out.npy", session.run(None, {{"embeddings": numpy.load("in.npy")}})[0][0, 1:-1])"""
    subprocess.run(
        ["valgrind", "-q", "--tool=none", sys.executable, "-c", script], cwd=tmp_path, check=True
    )
    assert centred_cosine(trunk.features(ids), np.load(tmp_path / "out.npy")) > 0.99


def test_every_token_of_a_long_text_gets_its_own_features(extractor):
    ids = extractor.english.trunk.tokenize(ENGLISH).ids
    features = extractor.english.trunk.features(np.tile(ids, 30)).astype(np.float32)
    features -= features.mean(0)
    nearest = (features @ features[len(ids) : 2 * len(ids)].T).argmax(1)
    assert len(features) > 1000
    assert np.mean(ids[nearest] == np.tile(ids, 30)) > 0.95


@settings(max_examples=60)
@given(
    st.text(st.sampled_from('ab Z.\n\u0301\u200b\ufeff½ﬁ😀서\0"<s>'), max_size=30),
    st.sampled_from([None, "T", "\u200b"]),
)
def test_tokens_and_sentences_stay_in_order_inside_the_text(extractor, text, title):
    reading = read(extractor.english.trunk, text, title)
    assert np.all(np.diff(reading.starts) >= 0)
    assert np.all(np.diff(reading.ends) >= 0)
    assert np.all(reading.ends <= len(reading.text))
    assert len(reading.sentence_of) == len(reading.ids) == len(reading.features)
