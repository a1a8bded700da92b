"""Trained heads on disk: a folder each, with a manifest, fp16 weights and a weightless graph."""

import hashlib
import json
from pathlib import Path
from typing import TypeVar

import numpy as np
import onnx
from pydantic import BaseModel
from safetensors.numpy import load_file

from triplemill.models.arrays import Floats, Inputs
from triplemill.models.head_sets import GRAPH, HEAD_FILES, MANIFEST, WEIGHTS
from triplemill.models.relations.confidence import Calibration
from triplemill.models.runtime import Session, open_session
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
    """A network served by ONNX Runtime."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.manifest = read_manifest(folder, Manifest)
            self._session = _open(folder)
        except ModelError:
            raise
        except Exception as error:  # Four libraries, each with its own errors for a bad file.
            raise ModelError(
                f"Cannot load the head in {folder} ({error}). Point TRIPLEMILL_HEADS at a folder "
                "that `triplemill train` finished, or unset it."
            ) from error
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [each.name for each in self._session.get_outputs()]

    def __call__(self, inputs: Inputs) -> dict[str, Floats]:
        values = self._session.run(None, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, values, strict=True))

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


def _open(folder: Path) -> Session:
    model = onnx.load_model_from_string((folder / GRAPH).read_bytes())
    weights = load_file(folder / WEIGHTS)
    for value in list(model.graph.input):
        if value.name in weights:
            weight = weights[value.name].astype(np.float32)
            model.graph.initializer.append(onnx.numpy_helper.from_array(weight, value.name))
            model.graph.input.remove(value)
    return open_session(model.SerializeToString())
