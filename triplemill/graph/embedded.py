"""The embedded store. No other module imports ArcadeDB."""

import re
import shutil
import signal
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from importlib.resources import files
from pathlib import Path
from threading import RLock, current_thread, main_thread
from typing import Any

import arcadedb_embedded as arcadedb
import jpype
from filelock import FileLock, Timeout

from triplemill.graph.cypher import schema
from triplemill.graph.opening import LOCK_FILE
from triplemill.graph.store import (
    Result,
    Row,
    Rows,
    Run,
    failed_query,
    plain,
    refused_write,
    timed_out,
)
from triplemill.schemas.errors import StoreError

LOCK_WAIT_SECONDS = 5
JVM_OPTIONS = [
    "-Xmx1g",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",  # The optimising compiler would take a core from the models.
    "--enable-native-access=ALL-UNNAMED",
    "--add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED",
    "--add-opens=java.base/java.nio.channels.spi=ALL-UNNAMED",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    f"-Djava.util.logging.config.file={files(__package__) / 'arcadedb-log.properties'}",
    "-Darcadedb.installCustomFormatter=false",
    "-Darcadedb.txWalFlush=1",  # Without it a commit is not synced to disk.
    "-Darcadedb.polyglotEngineEnabled=false",
    "-Darcadedb.opencypher.loadCsv.allowFileUrls=false",
    "-Darcadedb.opencypher.loadCsv.allowRemoteUrls=false",
]


class EmbeddedStore:
    """One process holds it at a time."""

    def __init__(self, folder: Path) -> None:
        self._writing = RLock()
        self._held = FileLock(folder / LOCK_FILE, thread_local=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._held.acquire(timeout=LOCK_WAIT_SECONDS)
            _start_jvm()
            if not (folder / "graph").exists():
                _create(folder / "graph")
            self._database = arcadedb.open_database(str((folder / "graph").resolve()))
        except Timeout as error:
            raise StoreError(
                f"The graph in {folder} is in use by another triplemill. Wait for that to finish."
            ) from error
        except (OSError, arcadedb.ArcadeDBError) as error:
            self._held.release()
            raise StoreError(
                f"Cannot open the graph in {folder} ({_cause(error)}). "
                "Set TRIPLEMILL_DATA to a folder that you can write to."
            ) from error

    def create_indexes(self) -> None:
        for statement in schema.ARCADEDB:
            self._database.command("opencypher", statement)

    def read(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> Rows:
        return self._rows(cypher, parameters, False)

    def _rows(self, cypher: str, parameters: Mapping[str, Any] | None, element_ids: bool) -> Rows:
        try:
            with self._database.query("opencypher", cypher, dict(parameters or {})) as results:
                for result in results:
                    yield plain(result.to_dict(), partial(_convert, element_ids))
        except arcadedb.ArcadeDBError as error:
            if "QueryNotIdempotentException" in str(error):
                raise refused_write() from error
            if "TimeoutException" in str(error):
                raise timed_out() from error
            raise failed_query(_cause(error)) from error

    def read_untrusted(
        self, cypher: str, parameters: Mapping[str, Any], seconds: float, element_ids: bool = False
    ) -> Rows:
        # Per thread. The documented setting would also cut off exports and writes.
        limit = jpype.JClass("com.arcadedb.query.sql.executor.CommandTimeoutOverride")
        limit.set(round(1000 * seconds))
        try:
            yield from self._rows(cypher, parameters, element_ids)
        finally:
            limit.clear()

    def steady(self) -> AbstractContextManager[Any]:
        return self._writing

    def write(self, work: Callable[[Run], Result]) -> Result:
        def run(cypher: str, /, **parameters: Any) -> list[Row]:
            results = self._database.command("opencypher", cypher, parameters)
            return [] if results is None else list(results.to_list())

        try:
            with self._writing, self._database.transaction():
                return work(run)
        except arcadedb.ArcadeDBError as error:
            raise StoreError(
                f"Cannot write to the graph ({_cause(error)}). Check the disk and run again."
            ) from error

    def close(self) -> None:
        try:
            with self._writing:
                self._database.close()
        finally:
            self._held.release()


def _start_jvm() -> None:
    # Not the package's own starter: it loads an incubator module, which warns on every run.
    if not jpype.isJVMStarted():
        jars = [str(jar) for jar in Path(arcadedb.jvm.get_jar_path()).glob("*.jar")]
        library = arcadedb.jvm.get_bundled_jre_lib_path()
        jpype.startJVM(library, *JVM_OPTIONS, classpath=jars, interrupt=False)
        # JPype takes SIGTERM over, and crashes on it unless Python has a handler for it.
        if current_thread() is main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _create(path: Path) -> None:
    """The database appears only once it is whole."""
    draft = path.with_suffix(".partial").resolve()
    shutil.rmtree(draft, ignore_errors=True)
    arcadedb.create_database(str(draft)).close()
    draft.rename(path)


def _cause(error: Exception) -> str:
    """The engine's message without the Java class names around it."""
    message = re.sub(r"^.*?(?:Exception|Error): | \(caused by [\w.]+\)", "", str(error))
    return message[:400].rstrip(". ")


def _convert(element_ids: bool, value: Any) -> Any:
    if isinstance(value, jpype.JClass("com.arcadedb.query.opencypher.traversal.TraversalPath")):
        return {"nodes": list(value.getVertices()), "relationships": list(value.getEdges())}
    if isinstance(value, jpype.JClass("com.arcadedb.database.Document")):
        properties = arcadedb.convert_java_to_python(value.toMap(False))
        if isinstance(value, jpype.JClass("com.arcadedb.graph.Edge")):
            ends = {"start": str(value.getOut()), "end": str(value.getIn())} if element_ids else {}
            return {"type": str(value.getTypeName()), "properties": properties, **ends}
        own = {"element_id": str(value.getIdentity())} if element_ids else {}
        return {"labels": str(value.getTypeName()).split("~"), "properties": properties, **own}
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
