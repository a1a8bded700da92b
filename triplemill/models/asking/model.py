"""Runs a T5 model on one question at a time."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from safetensors import safe_open
from tokenizers import Tokenizer
from tqdm import tqdm

from triplemill.models.arrays import Floats, Inputs
from triplemill.models.asking.network import T5Graph
from triplemill.models.hub import fetch
from triplemill.models.runtime import open_session
from triplemill.models.trunk.build import SOURCE_FILES
from triplemill.schemas.errors import ModelError

RECIPE = 1
HALVES = ("encoder", "decoder")
POSITIONS = "{}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"


class T5:
    """Safe to share between threads."""

    def __init__(self, source: str, cache: Path) -> None:
        origin = str(Path(source).resolve()) if Path(source).is_dir() else source
        digest = hashlib.sha256(f"{RECIPE} {origin}".encode()).hexdigest()[:12]
        folder = cache / "t5" / f"{Path(origin).name}-{digest}"
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not folder.exists():
                    _build(source, folder)
        try:
            self._config = json.loads((folder / "config.json").read_bytes())
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._words = np.load(folder / "words.npy", mmap_mode="r")
            self._positions = np.load(folder / "positions.npy")
            self._encoder, self._decoder = (open_session(folder / f"{x}.onnx") for x in HALVES)
        except Exception as error:  # Four libraries, each with its own errors for a bad file.
            raise ModelError(
                f"The cached {source} is damaged ({error}). Delete {folder} and run again."
            ) from error
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # "</s>" in a document is text.
        self.end: int = self._config["eos_token_id"]

    def spell(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def encode(self, prompt: str) -> Inputs:
        names = [output.name for output in self._encoder.get_outputs()]
        inputs = self._inputs([*self.spell(prompt), self.end], causal=False)
        return dict(zip(names, self._encoder.run(None, inputs), strict=True))

    def next_tokens(self, memory: Inputs, written: Sequence[int]) -> Floats:
        """Log probabilities: a row before each written token, and one after the last."""
        inputs = self._inputs([self._config["decoder_start_token_id"], *written], causal=True)
        rows: Floats = self._decoder.run(None, {**inputs, **memory})[0][0]
        return rows

    def _inputs(self, ids: list[int], causal: bool) -> Inputs:
        ahead = np.arange(len(ids)) - np.arange(len(ids))[:, None]
        table = self._positions[int(causal)]
        count = len(table) if causal else len(table) // 2
        exact, farthest = count // 2, self._config.get("relative_attention_max_distance", 128)
        distance = np.abs(ahead)
        beyond = np.log(np.maximum(distance, exact) / exact) / np.log(farthest / exact)
        coarse = np.minimum(exact + (beyond * (count - exact)).astype(int), count - 1)
        buckets = np.where(distance < exact, distance, coarse)
        bias = table[buckets if causal else buckets + count * (ahead > 0)].transpose(2, 0, 1)
        if causal:
            bias = np.where(ahead > 0, np.float32(-1e9), bias)
        return {"embeddings": self._words[ids][None], "bias": np.ascontiguousarray(bias[None])}


def _build(source: str, folder: Path) -> None:
    files = fetch(source, ["config.json"])
    config = _read_config(source, files)
    files = fetch(source, SOURCE_FILES)
    if missing := [name for name in SOURCE_FILES if not (files / name).is_file()]:
        raise ModelError(f"{source} has no {' or '.join(missing)}. Name a model that has.")
    tensors = safe_open(files / "model.safetensors", "np")

    def weight(name: str) -> Floats:
        return np.asarray(tensors.get_tensor(name), np.float32)

    draft = Path(f"{folder}.partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    for half in tqdm(HALVES, f"First run: building {source} in int8", unit="step"):
        model = getattr(T5Graph(weight, config), half)()
        (draft / f"{half}.onnx").write_bytes(model.SerializeToString())
    np.save(draft / "words.npy", weight("shared.weight"))
    np.save(draft / "positions.npy", [weight(POSITIONS.format(half)) for half in HALVES])
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(files / name, draft / name)
    draft.rename(folder)


def _read_config(source: str, files: Path) -> dict[str, Any]:
    path = files / "config.json"
    config: dict[str, Any] = json.loads(path.read_bytes()) if path.is_file() else {}
    if config.get("model_type") != "t5" or config.get("feed_forward_proj") != "gated-gelu":
        raise ModelError(
            f"{source} cannot be asked about new relations. Name a Flan-T5 model, such as "
            "google/flan-t5-base."
        )
    return config
