"""Progress and failures on stderr."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from triplemill.schemas.reports import Failure
from triplemill.schemas.settings import Settings
from triplemill.services.output import printable
from triplemill.workers.local import Observer
from triplemill.workers.readers.folders import count_documents
from triplemill.workers.sources import Source


def show_failure(failure: Failure) -> None:
    tqdm.write(printable(f"error: {failure}"), file=sys.stderr)


@contextmanager
def observer(sources: Sequence[Source], settings: Settings, shown: bool) -> Iterator[Observer]:
    """The bar appears on a terminal only. Failures are always printed when `shown`."""
    with tqdm(desc="Documents", unit="doc", disable=None if shown else True) as bar:
        # Only paths are sure to bear being read twice.
        paths = [Path(source) for source in sources if isinstance(source, str | os.PathLike)]
        if not bar.disable and len(paths) == len(sources):
            bar.reset(total=sum(count_documents(path, settings.data) for path in paths))

        def observe(failure: Failure | None) -> None:
            if failure and shown:
                show_failure(failure)
            bar.update()

        yield observe
