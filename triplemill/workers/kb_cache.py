"""This machine's index of the graph's KB, built when it is first needed."""

import shutil
from collections.abc import Iterable
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from triplemill.graph import kb
from triplemill.graph.opening import open_store
from triplemill.graph.store import Store
from triplemill.schemas.kb import KbEntry
from triplemill.schemas.settings import Settings, cache_name
from triplemill.workers.pipeline import linking_heads

if TYPE_CHECKING:
    from triplemill.workers.linking import OpenKb

CURRENT = "current"


class KbCache:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.folder = settings.data / "kb"
        if settings.neo4j_uri:
            self.folder = settings.cache / "kb" / cache_name(settings.neo4j_uri)

    def current(self, store: Store) -> "OpenKb | None":
        summary = kb.current_kb(store)
        version = summary.version if summary else ""
        if summary:
            self.build(version, kb.read_entries(store, summary))
        if version != self._noted_version():
            self._note(version)
        return self._open(version) if summary else None

    def current_without_store(self) -> "OpenKb | None":
        """An embedded store may be in another process's hands, so it is opened only if need be."""
        if not self._settings.neo4j_uri:
            if not (version := self._noted_version()):
                return None
            if self._index_folder(version).exists():
                return self._open(version)
        with closing(open_store(self._settings)) as store:
            return self.current(store)

    def build(self, version: str, entries: Iterable[KbEntry]) -> None:
        if not (folder := self._index_folder(version)).exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / "building.lock"):
                if not folder.exists():
                    heads = linking_heads(self._settings)
                    heads.linker.build_index(heads.load_trunk(), entries, folder)

    def _note(self, version: str) -> None:
        """And deletes the index of the KB before, and what interrupted loads left."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / "building.lock"):
            (self.folder / f"{CURRENT}.partial").write_text(version)
            (self.folder / f"{CURRENT}.partial").replace(self.folder / CURRENT)
            for folder in self.folder.glob("index-*"):
                if not version or folder != self._index_folder(version):
                    shutil.rmtree(folder, ignore_errors=True)

    def _noted_version(self) -> str:
        return (self.folder / CURRENT).read_text() if (self.folder / CURRENT).exists() else ""

    def _index_folder(self, version: str) -> Path:
        return self.folder / f"index-{version}-{linking_heads(self._settings).linker.name}"

    def _open(self, version: str) -> "OpenKb":
        return _open_index(version, self._index_folder(version).resolve())


@lru_cache(maxsize=1)
def _open_index(version: str, folder: Path) -> "OpenKb":
    from triplemill.models.linking.index import KbIndex
    from triplemill.workers.linking import OpenKb

    return OpenKb(version, KbIndex(folder))
