"""Builds the int8 trunk from a hub model, once per machine."""

import hashlib
import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer
from tqdm import tqdm

from triplemill.models.arrays import Floats
from triplemill.models.hub import fetch
from triplemill.models.runtime import open_session
from triplemill.models.trunk.network import EncoderGraph
from triplemill.models.trunk.spec import BuiltTrunk, TrunkSpec
from triplemill.schemas.errors import ModelError

SOURCE_FILES = ["config.json", "tokenizer.json", "model.safetensors"]
ARCHITECTURES = ("xlm-roberta", "roberta", "bert")
WORDS = "embeddings.word_embeddings.weight"


def build_trunk(spec: TrunkSpec, folder: Path) -> None:
    """Fills `folder`, which appears only once it is whole."""
    source = fetch(spec.source, SOURCE_FILES)
    config = _read_config(spec, source)
    with tqdm(total=3, desc="First run: building the int8 trunk", unit="step") as progress:
        draft = folder.with_suffix(".partial")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        weight = weight_reader(source)
        words, positions = embedding_tables(weight, config)
        np.save(draft / "words.npy", words)
        np.save(draft / "positions.npy", positions)
        shutil.copyfile(source / "tokenizer.json", draft / "tokenizer.json")
        progress.update()
        tokenizer = Tokenizer.from_file(str(draft / "tokenizer.json"))
        samples = files(__package__).joinpath("calibration.txt").read_text("utf-8").splitlines()
        rows = [tokenizer.encode(sample).ids[: len(positions)] for sample in samples]
        embedded = [words[ids] + positions[: len(ids)] for ids in rows]
        peaks = _input_peaks(EncoderGraph(weight, config, spec.taps), embedded)
        progress.update()
        model = EncoderGraph(weight, config, spec.taps, peaks).model()
        (draft / "encoder.onnx").write_bytes(model.SerializeToString())
        built = BuiltTrunk(spec=spec, fingerprint=_fingerprint(spec, source))
        (draft / "trunk.json").write_text(built.model_dump_json())
        draft.rename(folder)
        progress.update()


def weight_reader(source: Path) -> Callable[[str], Floats]:
    tensors = safe_open(source / "model.safetensors", "np")
    stored = tensors.keys()
    prefix = next(name for name in stored if name.endswith(WORDS)).removesuffix(WORDS)
    # Early BERT checkpoints call a layer norm's weight and bias gamma and beta.
    names = {name.replace(".gamma", ".weight").replace(".beta", ".bias"): name for name in stored}
    return lambda name: np.asarray(tensors.get_tensor(names[prefix + name]), np.float32)


def embedding_tables(
    weight: Callable[[str], Floats], config: Mapping[str, Any]
) -> tuple[Floats, Floats]:
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    positions = weight("embeddings.position_embeddings.weight")[first_position:]
    segment = weight("embeddings.token_type_embeddings.weight")[0]
    return weight(WORDS).astype(np.float16), positions + segment


def _read_config(spec: TrunkSpec, source: Path) -> dict[str, Any]:
    if missing := [name for name in SOURCE_FILES if not (source / name).is_file()]:
        raise ModelError(
            f"{spec.source} has no {' or '.join(missing)}. Check the network and run again, "
            "or name a model that has these files."
        )
    config: dict[str, Any] = json.loads((source / "config.json").read_bytes())
    if config.get("model_type") not in ARCHITECTURES or config["num_hidden_layers"] < max(
        spec.taps
    ):
        raise ModelError(
            f"{spec.source} cannot be a trunk. Name a model of type {', '.join(ARCHITECTURES)} "
            f"with at least {max(spec.taps)} layers."
        )
    return config


def _input_peaks(graph: EncoderGraph, samples: Sequence[Floats]) -> dict[str, Floats]:
    session = open_session(graph.model().SerializeToString())
    names = [output.name for output in session.get_outputs()]
    runs = [session.run(None, {"embeddings": sample[None]}) for sample in samples]
    return {
        name: np.max([np.abs(run[index][0]).max(axis=0) for run in runs], axis=0)
        for index, name in enumerate(names)
    }


def _fingerprint(spec: TrunkSpec, source: Path) -> str:
    digest = hashlib.sha256(repr((spec.recipe, spec.taps)).encode())
    for name in ("tokenizer.json", "model.safetensors"):
        with (source / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
