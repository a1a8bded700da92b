"""Streams what a writer produces, through a temporary file.

The writer never waits for a slow client, since an export holds up the embedded store's writes.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import chain
from tempfile import TemporaryFile
from threading import BoundedSemaphore
from typing import IO

from triplemill.schemas.errors import BusyError
from triplemill.services.limits import EXPORTS_AT_ONCE

CHUNK_BYTES = 2**18
_slots = BoundedSemaphore(EXPORTS_AT_ONCE)
_writers = ThreadPoolExecutor(EXPORTS_AT_ONCE)


def spooled(write: Callable[[IO[bytes]], None]) -> Iterator[bytes]:
    """An error before the first chunk is raised here, while a status can still be sent."""
    chunks = _chunks(write)
    return chain([next(chunks, b"")], chunks)


def _chunks(write: Callable[[IO[bytes]], None]) -> Iterator[bytes]:
    if not _slots.acquire(blocking=False):
        raise BusyError(f"{EXPORTS_AT_ONCE} exports are running. Try again shortly.")
    # When the client leaves, closing the file ends the writer at its next write.
    with TemporaryFile() as spool:
        writing = _writers.submit(write, spool)
        writing.add_done_callback(lambda _: _slots.release())
        offset = 0
        while True:
            if finished := writing.done():
                writing.result()
                spool.flush()
            if chunk := os.pread(spool.fileno(), CHUNK_BYTES, offset):
                offset += len(chunk)
                yield chunk
            elif finished:
                return
            else:
                wait([writing], timeout=0.05)
