"""Trained heads on disk: a folder each, with a manifest, fp16 weights and a weightless graph."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import numpy as np
import onnx
from pydantic import BaseModel
from safetensors.numpy import load_file

from triplemill.models import eager
from triplemill.models.arrays import Floats, Inputs, Network
from triplemill.models.head_sets import GRAPH, HEAD_FILES, MANIFEST, WEIGHTS
from triplemill.models.int8_maps import Int8Maps
from triplemill.models.relations.confidence import Calibration
from triplemill.models.runtime import open_session
from triplemill.models.trunk.spec import BuiltTrunk
from triplemill.schemas.errors import ModelError

FORMAT_VERSION = 1
Shape = TypeVar("Shape", bound=BaseModel)


class Manifest(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    trunk: BuiltTrunk
    labels: tuple[str, ...] = ()
    signatures: tuple[tuple[list[str], list[str]], ...] | None = None
    """For each label that a user gave, the types of its subjects and of its objects."""
    calibration: Calibration | None = None
    reads: dict[str, str] | None = None
    """The heads whose stored vectors it learned from, each with its digest."""


class Head:
    """A network served by ONNX Runtime, or by torch on another device."""

    def __init__(self, folder: Path, is_int8: bool = False) -> None:
        self.folder = folder
        try:
            self.manifest = read_manifest(folder, Manifest)
            weights = load_file(folder / WEIGHTS)
            in_torch = eager.open_network(weights) if eager.is_chosen() else None
            self._network = in_torch or _in_onnx_runtime(folder, weights, is_int8)
        except ModelError:
            raise
        except Exception as error:  # Four libraries, each with its own errors for a bad file.
            raise ModelError(
                f"Cannot load the head in {folder} ({error}). Point TRIPLEMILL_HEADS at a folder "
                "that `triplemill train` finished, or unset it."
            ) from error

    def __call__(self, inputs: Inputs) -> dict[str, Floats]:
        return self._network(inputs)

    @property
    def calibration(self) -> Calibration:
        if self.manifest.calibration is None:
            raise ModelError(
                f"The head in {self.folder} is not calibrated. "
                "Run the same `triplemill train` command again to finish it."
            )
        return self.manifest.calibration

    def weight(self, name: str) -> Floats:
        return load_file(self.folder / WEIGHTS)[name]

    def require_trunk(self, trunk: BuiltTrunk) -> None:
        needed = self.manifest.trunk
        if needed.fingerprint != trunk.fingerprint:
            raise ModelError(
                f"The head in {self.folder} needs trunk {needed.spec.source} ({needed.fingerprint})"
                f", not {trunk.spec.source} ({trunk.fingerprint}). Train all heads on one trunk."
            )

    def digest(self) -> bytes:
        return hashlib.sha256(
            b"".join((self.folder / name).read_bytes() for name in HEAD_FILES)
        ).digest()


def read_manifest(folder: Path, shape: type[Shape]) -> Shape:
    stored = json.loads((folder / MANIFEST).read_bytes())
    if stored["format_version"] > FORMAT_VERSION:
        raise ModelError(
            f"The head in {folder} has format {stored['format_version']} and this release reads "
            f"up to {FORMAT_VERSION}. Upgrade triplemill."
        )
    return shape.model_validate(stored)


def _in_onnx_runtime(folder: Path, weights: Mapping[str, Floats], is_int8: bool) -> Network:
    model = onnx.load_model_from_string((folder / GRAPH).read_bytes())
    for value in list(model.graph.input):
        if value.name in weights:
            weight = weights[value.name].astype(np.float32)
            model.graph.initializer.append(onnx.numpy_helper.from_array(weight, value.name))
            model.graph.input.remove(value)
    if is_int8:
        Int8Maps(weights).rewrite(model)
    session = open_session(model.SerializeToString())
    taken = [each.name for each in session.get_inputs()]
    given = [each.name for each in session.get_outputs()]
    return lambda inputs: dict(
        zip(given, session.run(None, {name: inputs[name] for name in taken}), strict=True)
    )
