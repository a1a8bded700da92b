"""Opens the store that the settings name, and checks its format."""

from pathlib import Path

from triplemill.graph import cypher
from triplemill.graph.store import Store
from triplemill.schemas.errors import StoreError

FORMAT_VERSION = 1


def graph_exists(folder: Path) -> bool:
    return (folder / "graph").exists()


def open_store(folder: Path) -> Store:
    from triplemill.graph.embedded import EmbeddedStore  # `extract` has no use for a JVM.

    store = EmbeddedStore(folder)
    versions = [row["version"] for row in store.read(cypher.FORMAT_VERSION)]
    if not versions:
        store.write(lambda run: run(cypher.STAMP_FORMAT, version=FORMAT_VERSION))
    elif max(versions) > FORMAT_VERSION:
        store.close()
        raise StoreError(
            f"The graph in {folder} has format {max(versions)} and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade triplemill."
        )
    return store
