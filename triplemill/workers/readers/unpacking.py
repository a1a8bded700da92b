"""A file's bytes, within the limits."""

import gzip
import io
from typing import IO, TYPE_CHECKING

from triplemill.schemas.errors import InputError
from triplemill.workers.readers import limits

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK_BYTES = 2**20


class Unpacked(io.RawIOBase):
    """A file's content. Closing it leaves the file open."""

    def __init__(self, file: IO[bytes], is_gzip: bool) -> None:
        self._packed = file
        self._content = gzip.GzipFile(fileobj=file, mode="rb") if is_gzip else file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        chunk = self._content.read(min(len(view), CHUNK_BYTES))
        view[: len(chunk)] = chunk
        if self._content.tell() > max(limits.FREE_BYTES, limits.EXPANSION * self._packed.tell()):
            raise InputError(
                f"It unpacks to over {limits.EXPANSION} times its size. Unpack it yourself."
            )
        return len(chunk)


def read_whole(file: IO[bytes], most: int) -> bytes:
    content = file.read(most + 1)
    if len(content) > most:
        raise InputError(f"The file holds over {most >> 20} MB. Divide it.")
    if not content or content.isspace():
        raise InputError("The file is empty. Add text or remove it.")
    return content
