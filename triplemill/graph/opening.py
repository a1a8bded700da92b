"""Opens the store that the settings name, and checks or upgrades its format."""

from pathlib import Path

from triplemill.graph.cypher import schema, standing
from triplemill.graph.rebuilding import begin_rebuild, finish_rebuild
from triplemill.graph.store import Run, Store
from triplemill.schemas.errors import StoreError
from triplemill.schemas.settings import Settings

FORMAT_VERSION = 3
LOCK_FILE = "graph.lock"


def graph_exists(folder: Path) -> bool:
    return (folder / "graph").exists()


def open_store(settings: Settings) -> Store:
    # Imported here, since each is slow to import and most commands need one at most.
    if settings.neo4j_uri:
        from triplemill.graph.neo4j_store import Neo4jStore

        password = settings.neo4j_password.get_secret_value()
        store: Store = Neo4jStore(settings.neo4j_uri, settings.neo4j_user, password)
    else:
        from triplemill.graph.embedded import EmbeddedStore

        store = EmbeddedStore(settings.data)
    try:
        _prepare(store, settings)
    except BaseException:
        store.close()
        raise
    return store


def _prepare(store: Store, settings: Settings) -> None:
    versions = [row["version"] for row in store.read(schema.FORMAT_VERSION)]
    if not versions:
        store.create_indexes()
        store.write(lambda run: run(schema.STAMP_FORMAT, version=FORMAT_VERSION))
    elif max(versions) > FORMAT_VERSION:
        raise StoreError(
            f"The graph in {settings.neo4j_uri or settings.data} has format {max(versions)} and "
            f"this release reads up to {FORMAT_VERSION}. Upgrade triplemill."
        )
    elif max(versions) < FORMAT_VERSION:
        store.create_indexes()
        store.write(_upgrade)
    finish_rebuild(store, progress=True)


def _upgrade(run: Run) -> None:
    """Earlier formats hold their evidence as this one does. The rest is derived again."""
    if run(standing.LOCK_GRAPH)[0]["format_version"] < FORMAT_VERSION:
        run(standing.UPDATE_META, change={"format_version": FORMAT_VERSION})
        begin_rebuild(run)
