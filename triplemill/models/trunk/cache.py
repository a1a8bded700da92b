"""A trunk that keeps its outputs on disk, for training and evaluation."""

import hashlib
import os
from pathlib import Path

import numpy as np

from triplemill.models.arrays import Floats, Ints
from triplemill.models.trunk.encoder import Trunk
from triplemill.models.trunk.spec import TrunkSpec


class CachingTrunk(Trunk):
    def __init__(self, spec: TrunkSpec, cache: Path) -> None:
        super().__init__(spec, cache)
        self._folder = cache / "features" / (self.built.fingerprint + "-fp32" * (not self.is_int8))
        self._folder.mkdir(parents=True, exist_ok=True)

    def features(self, ids: Ints) -> Floats:
        path = self._folder / f"{hashlib.sha256(ids.tobytes()).hexdigest()[:32]}.npy"
        if path.exists():
            stored: Floats = np.load(path)
            return stored
        features = super().features(ids)
        draft = path.with_suffix(f".{os.getpid()}-{id(features)}.npy")
        np.save(draft, features)
        draft.replace(path)
        return features
