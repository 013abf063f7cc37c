"""Arrays that are quick to compute again, and too large to keep for every batch of a large site."""

import threading
import weakref
from collections import deque
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar

from linkcbr.arrays import Array

MAX_BYTES = 50_000_000  # of them all; a site of a thousand long pages computes nothing twice


def derived(function: Callable[[Any], Array]) -> cached_property[Array]:
    """A cached property that is forgotten again once enough later ones have been computed."""
    return _Derived(function)


class _Derived(cached_property[Array]):
    _kept: ClassVar[deque[tuple[weakref.ref[Any], str, int]]] = deque()  # the holder, the name and the size
    _bytes = 0
    _lock = threading.Lock()

    def __get__(self, holder: Any, owner: type | None = None) -> Any:
        if holder is None:
            return self
        array = vars(holder)[self.func.__name__] = self.func(holder)
        with _Derived._lock:
            _Derived._kept.append((weakref.ref(holder), self.func.__name__, size := max(array.nbytes, 1000)))
            _Derived._bytes += size
            while _Derived._bytes > MAX_BYTES:
                reference, name, size = _Derived._kept.popleft()
                _Derived._bytes -= size
                if (oldest := reference()) is not None:
                    vars(oldest).pop(name, None)
        return array
