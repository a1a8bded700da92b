"""Lets the CLI find the `triplemill serve` that holds an embedded store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from triplemill.graph.opening import LOCK_FILE

NOTICE = "service.json"


class Holder(BaseModel):
    url: str
    token: str
    """Good while this service runs. Whoever can read it can read the store itself."""


@contextmanager
def holding(folder: Path, holder: Holder) -> Iterator[None]:
    (folder / NOTICE).unlink(missing_ok=True)
    with os.fdopen(os.open(folder / NOTICE, os.O_WRONLY | os.O_CREAT, 0o600), "w") as notice:
        notice.write(holder.model_dump_json())
    try:
        yield
    finally:
        (folder / NOTICE).unlink(missing_ok=True)


def find_holder(folder: Path) -> Holder | None:
    try:
        holder = Holder.model_validate_json((folder / NOTICE).read_bytes())
        with FileLock(folder / LOCK_FILE, timeout=0):
            (folder / NOTICE).unlink()  # Left by a service that was killed.
    except Timeout:
        return holder
    except (OSError, ValidationError):
        pass
    return None
