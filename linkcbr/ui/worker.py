"""A child process that answers requests, so that learning never holds up the process that asked.

A thread would not do: it shares the interpreter's lock, cannot be stopped, and leaves numpy in the host's process.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, TypeVar

import msgspec

from linkcbr.errors import LinkcbrError
from linkcbr.ui.process import own_process_group, tune_process

Answer = TypeVar("Answer")

_LENGTH_BYTES = 8


class WorkerError(LinkcbrError):
    """The child failed for a reason other than bad input."""


class _Reply(msgspec.Struct):
    answer: msgspec.Raw = msgspec.Raw(b"\xc0")  # nil
    problem: str | None = None
    is_bad_input: bool = False


class Worker:
    """Runs `module`, which calls `serve`. Requests are answered in the order in which they were made."""

    def __init__(self, module: str, *arguments: str) -> None:
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            **own_process_group(),  # Ctrl-C is the parent's to handle
        )
        self._line = ThreadPoolExecutor(1)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: object, kind: type[Answer]) -> "Future[Answer]":
        """The result raises `LinkcbrError` if the child could not answer."""
        return self._line.submit(self._exchange, request, kind)

    def close(self, when_done: bool = False) -> None:
        """Stop it without waiting: at once, or once it has answered what it was asked."""
        if when_done:
            self._line.submit(self._process.terminate)
        else:
            self._process.terminate()
        self._line.submit(self._process.communicate)
        self._line.shutdown(wait=False)

    def _exchange(self, request: object, kind: type[Answer]) -> Answer:
        assert self._process.stdin and self._process.stdout
        try:
            with suppress(OSError):  # reading tells of it
                _write(self._process.stdin, request)
        except UnicodeEncodeError:
            raise LinkcbrError("the name of a file or folder is not valid UTF-8; rename it.") from None
        if (data := _read(self._process.stdout)) is None:
            raise WorkerError(f"linkcbr's own process ended early, with status {self._process.wait()}.")
        reply = msgspec.msgpack.decode(data, type=_Reply)
        if reply.problem is not None:
            raise (LinkcbrError if reply.is_bad_input else WorkerError)(reply.problem)
        return msgspec.msgpack.decode(reply.answer, type=kind)


def serve(answer: Callable[[Any], object], kind: Any) -> None:
    """The child's part: answer requests of the type `kind` until the parent stops it or goes away."""
    tune_process()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # unwinding ends its own children and removes drafts
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    while (data := _read(sys.stdin.buffer)) is not None:
        try:
            reply = _Reply(msgspec.Raw(msgspec.msgpack.encode(answer(msgspec.msgpack.decode(data, type=kind)))))
        except (LinkcbrError, OSError) as error:
            reply = _Reply(problem=str(error).encode(errors="replace").decode(), is_bad_input=True)
        except Exception as error:
            reply = _Reply(problem=f"linkcbr has a fault; please report it: {error!r}.")
        _write(replies, reply)


def _write(pipe: IO[bytes], value: object) -> None:
    data = msgspec.msgpack.encode(value)
    pipe.write(len(data).to_bytes(_LENGTH_BYTES) + data)
    pipe.flush()


def _read(pipe: IO[bytes]) -> bytes | None:
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    data = pipe.read(length)
    return data if length and len(data) == length else None
