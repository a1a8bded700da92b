"""Groups a stream into lists that are bounded in count and in size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batches(
    items: Iterable[Item], count: int, size: int = 1, measure: Callable[[Item], int] = lambda _: 0
) -> Iterator[list[Item]]:
    """A batch ends with the item that brings it to `count` items or to `size`."""
    batch: list[Item] = []
    filled = 0
    for item in items:
        batch.append(item)
        filled += measure(item)
        if len(batch) >= count or filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch
