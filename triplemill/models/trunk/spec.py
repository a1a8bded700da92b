"""What identifies a trunk."""

import hashlib
from pathlib import Path

from pydantic import BaseModel

# Raise it when a change to the graph or to tokenising moves the outputs that heads learned from.
RECIPE = 1


class TrunkSpec(BaseModel, frozen=True):
    source: str = "FacebookAI/xlm-roberta-base"
    taps: tuple[int, ...] = (4, 8)
    recipe: int = RECIPE

    @classmethod
    def of(cls, source: str) -> "TrunkSpec":
        """A folder is recorded whole, so that its heads load from any working directory."""
        return cls(source=str(Path(source).resolve()) if Path(source).is_dir() else source)

    def folder(self, cache: Path) -> Path:
        digest = hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:12]
        return cache / "trunks" / f"{Path(self.source).name}-{digest}"


class BuiltTrunk(BaseModel, frozen=True):
    spec: TrunkSpec
    fingerprint: str
    """A digest of the recipe, the taps, the tokenizer and the source's weights."""
