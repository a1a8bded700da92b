"""Runs a parser in a child process, so that no file can crash, stall or fill its caller."""

import atexit
import os
import pickle
import resource
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import Any, TypeVar

from triplemill.schemas.errors import InputError
from triplemill.workers.readers import limits

Result = TypeVar("Result")
START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Child:
    """Started when it is first needed, and again after a file has ended it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = Lock()

    def run(self, parse: Callable[[bytes], Result], content: bytes) -> Result:
        with self._turn:
            try:
                outcome: Result | InputError = self._ask(
                    (parse, content, limits.SECONDS, limits.MEMORY_BYTES)
                )
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                raise _too_costly(self.stop() == -signal.SIGALRM) from error
            except BaseException:  # Its answer would be taken for the next file's.
                self.stop()
                raise
        if isinstance(outcome, InputError):
            raise outcome
        return outcome

    def stop(self) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        with suppress(OSError), process:
            process.kill()
        return process.wait()

    def _ask(self, request: object) -> Any:
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                [sys.executable, "-c", START, *sys.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        assert self._process.stdin and self._process.stdout
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)


_child = Child()
atexit.register(_child.stop)
contained = _child.run


def serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A library might print.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        parse, content, seconds, memory = pickle.load(sys.stdin.buffer)
        with suppress(ValueError, OSError):  # It is under a lower limit already.
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        signal.alarm(seconds)
        answer = _outcome(parse, content)
        signal.alarm(0)
        pickle.dump(answer, answers)
        answers.flush()


def _outcome(parse: Callable[[bytes], object], content: bytes) -> object:
    try:
        return parse(content)
    except InputError as error:
        return InputError(str(error))
    except MemoryError:
        return _too_costly(False)
    except Exception as error:  # Each library has its own errors for a bad file.
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        return InputError(f"It is damaged or too large ({reason}). Open it and save it again.")


def _too_costly(is_slow: bool) -> InputError:
    if is_slow:
        return InputError(f"Reading it takes over {limits.SECONDS} seconds. Divide it.")
    return InputError(
        f"Reading it takes over {limits.MEMORY_BYTES >> 20:,} MB of memory, or it is damaged. "
        "Divide it, or save it again."
    )
