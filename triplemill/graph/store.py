"""What the graph code needs of a database."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Protocol, TypeAlias, TypeVar

Row: TypeAlias = dict[str, Any]
Result = TypeVar("Result")


class Run(Protocol):
    """Runs one statement inside a write transaction."""

    def __call__(self, cypher: str, /, **parameters: Any) -> list[Row]: ...


class Store(Protocol):
    def read(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> Iterator[Row]:
        """Streams rows of JSON values, and refuses to write."""

    def write(self, work: Callable[[Run], Result]) -> Result:
        """Does all of `work` or none of it."""

    def close(self) -> None: ...
