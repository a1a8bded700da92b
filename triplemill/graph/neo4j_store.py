"""The Neo4j store. No other module imports the driver."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

import neo4j
from neo4j import exceptions
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point

from triplemill.graph.cypher import schema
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
from triplemill.schemas.errors import QueryError, StoreError, StoreUnavailableError

ADDRESS = re.compile(r"(?:bolt|neo4j)(?:\+s|\+ssc)?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?/?")
RETRY_SECONDS = 20
# A READ session still runs these, although they fetch URLs, read files or act on other sessions.
FORBIDDEN_OPERATORS = ("LoadCSV", "Show", "Terminate", "AdministrationCommand")
# Another transaction deleted a node between our finding it and our locking it.
RACED = "Neo.ClientError.Statement.EntityNotFound"


class Neo4jStore:
    def __init__(self, uri: str, user: str, password: str) -> None:
        if not ADDRESS.fullmatch(uri):  # Not echoed: it may hold a password.
            raise StoreError(
                "The Neo4j address is not valid. Write it as bolt://localhost:7687, "
                "and put the password in TRIPLEMILL_NEO4J_PASSWORD."
            )
        self._uri = uri
        with self._errors():
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(user, password),
                connection_timeout=5,
                connection_acquisition_timeout=15,
                max_transaction_retry_time=RETRY_SECONDS,
                initial_retry_delay=0.1,
                liveness_check_timeout=1,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        try:
            with self._errors():
                self._driver.verify_connectivity()
        except StoreError:
            self.close()
            raise

    def create_indexes(self) -> None:
        with self._errors():
            for statement in schema.NEO4J:
                self._driver.execute_query(statement)
            self._driver.execute_query("CALL db.awaitIndexes()")

    def read(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> Rows:
        with self._reading(None) as transaction:
            yield from _rows(transaction.run(cypher, dict(parameters or {})))

    def read_untrusted(
        self, cypher: str, parameters: Mapping[str, Any], seconds: float, element_ids: bool = False
    ) -> Rows:
        with self._reading(seconds) as transaction:
            _check_plan(transaction.run(f"EXPLAIN {cypher}", dict(parameters)).consume().plan or {})
            yield from _rows(transaction.run(cypher, dict(parameters)), element_ids)

    def write(self, work: Callable[[Run], Result]) -> Result:
        def attempt(transaction: neo4j.ManagedTransaction) -> Result:
            def run(cypher: str, /, **parameters: Any) -> list[Row]:
                return [dict(record) for record in transaction.run(cypher, parameters)]

            return work(run)

        with self._errors(), self._driver.session() as session:
            for _ in range(5):
                try:
                    return session.execute_write(attempt)
                except exceptions.ClientError as error:
                    if error.code != RACED:
                        raise
            return session.execute_write(attempt)

    def steady(self) -> AbstractContextManager[Any]:
        return nullcontext()

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _reading(self, seconds: float | None) -> Iterator[neo4j.Transaction]:
        with self._errors(), self._driver.session(default_access_mode=neo4j.READ_ACCESS) as session:
            transaction = session.begin_transaction(timeout=seconds)
            try:
                yield transaction
            except exceptions.Neo4jError as error:
                code = error.code or ""
                if "TransactionTimedOut" in code:
                    raise timed_out() from error
                if code.endswith("AccessMode"):
                    raise refused_write() from error
                if isinstance(error, exceptions.TransientError) and "Memory" not in code:
                    raise
                raise failed_query((error.message or code).splitlines()[0]) from error
            finally:
                # Discarding the rest of an abandoned result may itself run out of time.
                with suppress(exceptions.Neo4jError):
                    transaction.close()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError as error:
            raise StoreError(
                f"Neo4j at {self._uri} refused the login. "
                "Set TRIPLEMILL_NEO4J_USER and TRIPLEMILL_NEO4J_PASSWORD."
            ) from error
        except (exceptions.DriverError, exceptions.TransientError) as error:
            raise StoreUnavailableError(
                f"Neo4j at {self._uri} does not answer ({str(error).splitlines()[0][:200]}). "
                "Start it, or correct TRIPLEMILL_NEO4J_URI."
            ) from error
        except exceptions.Neo4jError as error:
            raise StoreError(
                f"Neo4j refused a statement ({error.message}). Check its log."
            ) from error


def _check_plan(plan: Mapping[str, Any]) -> None:
    if str(plan.get("operatorType")).startswith(FORBIDDEN_OPERATORS):
        raise QueryError("Queries cannot load files or administer the database. Use MATCH.")
    for child in plan.get("children", ()):
        _check_plan(child)


def _rows(result: neo4j.Result, element_ids: bool = False) -> Iterator[Row]:
    return (plain(dict(record), partial(_convert, element_ids)) for record in result)


def _convert(element_ids: bool, value: Any) -> Any:
    if isinstance(value, Node):
        own = {"element_id": value.element_id} if element_ids else {}
        return {"labels": sorted(value.labels), "properties": dict(value), **own}
    if isinstance(value, Relationship):
        nodes = zip(("start", "end"), value.nodes, strict=True)
        ends = {name: node.element_id for name, node in nodes if element_ids and node is not None}
        return {"type": value.type, "properties": dict(value), **ends}
    if isinstance(value, Path):
        return {"nodes": list(value.nodes), "relationships": list(value.relationships)}
    if isinstance(value, Point):
        return {"srid": value.srid, **dict(zip("xyz", value, strict=False))}
    return value.iso_format() if hasattr(value, "iso_format") else str(value)
