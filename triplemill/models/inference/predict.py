"""Classifies a bag of paths."""

from collections.abc import Sequence
from pathlib import Path as Folder

import numpy as np

from triplemill.models.heads import Head
from triplemill.models.inference.bridging import PathReader
from triplemill.models.inference.inputs import path_inputs
from triplemill.models.inference.paths import Path
from triplemill.schemas.errors import ModelError


class BagClassifier:
    def __init__(self, folder: Folder) -> None:
        self.head = Head(folder)
        self.name = f"cross-document/{self.head.digest().hex()[:8]}"
        if self.head.manifest.reads is None:
            raise ModelError(f"The head in {folder} is no inference head. Train it again.")
        self.reads = self.head.manifest.reads

    def classify(self, reader: PathReader, paths: Sequence[Path]) -> dict[str, float]:
        """Each property's probability."""
        inputs = {**path_inputs(reader, paths), "bags": np.ones((1, len(paths)), np.float32)}
        chances = 1 / (1 + np.exp(-self.head(inputs)["relations"][0].astype(float)))
        return dict(zip(self.head.manifest.labels, chances.tolist(), strict=True))
