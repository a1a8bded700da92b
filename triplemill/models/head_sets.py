"""Which heads are in use. It loads none, so `status` can ask too."""

import hashlib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

from triplemill.schemas.errors import ModelError

MANIFEST, WEIGHTS, GRAPH = HEAD_FILES = ("head.json", "weights.safetensors", "graph.onnx")
SHIPPED = Path(str(files("triplemill") / "heads"))
INFORMED_RELATIONS = "informed-relations"
ENGLISH = ("mentions", "coreference", "relations", INFORMED_RELATIONS)
KOREAN_MENTIONS, KOREAN_RELATIONS = KOREAN = ("korean-mentions", "korean-relations")
TYPING, LINKING = LINKER = ("typing", "linking")
SPATIAL_ELEMENTS, SPATIAL_LINKS = SPATIAL = ("spatial-elements", "spatial-links")
PASSAGES, INFERENCE = CORPUS = ("passages", "inference")
LANGUAGES = {"en": "English", "ko": "Korean"}


def own_heads(language: str) -> tuple[str, str]:
    """Those trained on a user's labels."""
    return f"own-mentions-{language}", f"own-relations-{language}"


EXTRACTING = (ENGLISH, KOREAN, SPATIAL, CORPUS, *map(own_heads, LANGUAGES))


@dataclass(frozen=True)
class HeadSet:
    """A folder of heads. For a group of which it has none, the shipped ones stand in."""

    folder: Path = SHIPPED

    def holding(self, group: tuple[str, ...]) -> Path:
        return self.folder if any((self.folder / name).is_dir() for name in group) else SHIPPED

    def extracting_files(self) -> list[Path]:
        folders = (self.holding(group) / name for group in EXTRACTING for name in group)
        return [
            path for folder in folders for name in HEAD_FILES if (path := folder / name).exists()
        ]


def locate_heads(source: str | None) -> HeadSet:
    """`source` is a folder or a hub id. Without one, the heads in the package."""
    if not source:
        return HeadSet()
    folder = Path(source).resolve() if Path(source).is_dir() else _downloaded(source)
    if not any((folder / name).is_dir() for group in (*EXTRACTING, LINKER) for name in group):
        raise ModelError(
            f"{source} holds no head. Point TRIPLEMILL_HEADS at a folder that `triplemill train` "
            "finished, or unset it."
        )
    return HeadSet(folder)


@cache
def _downloaded(source: str) -> Path:
    from triplemill.models.hub import fetch  # Slow to import.

    return fetch(source, ["*/*.json", "*/*.safetensors", "*/*.onnx"])


def head_digest(folder: Path) -> str:
    return hashlib.sha256(
        "".join(file_digest(folder / name) for name in HEAD_FILES).encode()
    ).hexdigest()[:8]


def file_digest(path: Path) -> str:
    state = path.stat()
    return _file_digest(path, state.st_mtime_ns, state.st_size)


@lru_cache(maxsize=256)
def _file_digest(path: Path, *_: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
