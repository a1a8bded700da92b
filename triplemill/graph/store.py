"""What the graph code needs of a database."""

import math
from collections.abc import Callable, Generator, Mapping
from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeAlias, TypeVar

from triplemill.schemas.errors import QueryError, QueryTimeoutError

Row: TypeAlias = dict[str, Any]
Rows: TypeAlias = Generator[Row, None, None]
Result = TypeVar("Result")


class Run(Protocol):
    """Runs one statement inside a write transaction."""

    def __call__(self, cypher: str, /, **parameters: Any) -> list[Row]: ...


class Store(Protocol):
    def create_indexes(self) -> None: ...

    def read(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> Rows:
        """Streams rows of JSON values, and refuses to write."""

    def read_untrusted(
        self, cypher: str, parameters: Mapping[str, Any], seconds: float, element_ids: bool = False
    ) -> Rows:
        """As `read`, with a time limit and whatever further checks the database allows.

        With `element_ids`, a node has `element_id` and a relationship `start` and `end`.
        """

    def write(self, work: Callable[[Run], Result]) -> Result:
        """Does all of `work` or none of it. It may be called again after a deadlock."""

    def steady(self) -> AbstractContextManager[Any]:
        """Inside it, reads never see half of a commit."""

    def close(self) -> None: ...


def steady_rows(store: Store, statement: str, /, **parameters: Any) -> list[Row]:
    """All of a statement's rows, read between commits."""
    with store.steady():
        return list(store.read(statement, parameters))


def plain(value: Any, convert: Callable[[Any], Any]) -> Any:
    """As a JSON value. `convert` turns a database's own types into containers or strings."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {str(key): plain(each, convert) for key, each in value.items()}
    if isinstance(value, list | set):
        return [plain(each, convert) for each in value]
    return plain(convert(value), convert)


def refused_write() -> QueryError:
    return QueryError(
        "Queries cannot write: the graph follows from its documents. "
        "Change the document and ingest it again."
    )


def failed_query(cause: str) -> QueryError:
    return QueryError(f"The query failed: {cause[:400].rstrip('. ')}. Correct the Cypher.")


def timed_out() -> QueryTimeoutError:
    return QueryTimeoutError("The query ran out of time. Narrow it, or add a LIMIT.")
