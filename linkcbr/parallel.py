"""Running one function over many inputs on all cores."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNKS_PER_CORE = 12
MAX_CHUNK = 50  # Ctrl-C waits for the chunks that have begun

_task: tuple[Callable[[Any], Any], Sequence[Any]]  # what a forked worker inherits


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def can_fork() -> bool:
    """Whether forking is safe here and now, and has more than one core to gain from."""
    return sys.platform == "linux" and threading.active_count() == 1 and cores() > 1


def can_fork_for_numpy() -> bool:
    """Unless numpy is held to one thread, each process would start one for every core."""
    return can_fork() and os.environ.get("OPENBLAS_NUM_THREADS") == "1"


def in_processes(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map(function, items)` in forked processes, or in threads where forking is not safe.

    Fresh interpreters would start too slowly, and would run an API user's script again.
    """
    if not can_fork():
        yield from in_threads(function, items)
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(cores(), multiprocessing.get_context("fork"), _start_worker, (function, items))
    chunk = min(len(items) // (cores() * CHUNKS_PER_CORE) + 1, MAX_CHUNK)
    try:
        yield from pool.map(_run, range(len(items)), chunksize=chunk)
    finally:
        pool.shutdown(cancel_futures=True)


def in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map(function, items)`, for work that frees the interpreter's lock, as lxml and numpy do."""
    if len(items) < 2:
        yield from map(function, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(cores())
    try:
        ahead: deque[Future[Result]] = deque()  # `pool.map` would pile up the results that are not yet asked for
        for item in items:
            ahead.append(pool.submit(function, item))
            if len(ahead) > 2 * cores():
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def both(first: Callable[[], Item], second: Callable[[], Result]) -> tuple[Item, Result]:
    """The results of two functions that run side by side."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(second)
        return first(), later.result()


def _start_worker(function: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _task
    _task = function, items
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers, which would wait for more work for ever."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(index: int) -> Any:
    function, items = _task
    return function(items[index])
