"""What was learnt from one state of a site, kept in the cache for the next command."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from linkcbr.store.cache import Cache, digest
from linkcbr.store.snapshot import pack, unpack

Value = TypeVar("Value")


class Learnt:
    """`key` says what is learnt from."""

    def __init__(self, cache: Cache, key: str) -> None:
        self._cache, self._key = cache, key

    def get(self, name: str, kind: type[Value], learn: Callable[[], Value], given: Sequence[object] = ()) -> Value:
        """From the cache, or else learnt now and saved. `given` are large parts of it that the caller always has."""
        if self._cache.folder is None:
            return learn()
        file = f"learnt-{digest(name)}"
        data = self._cache.load_bytes(file, self._key)
        if data and isinstance(saved := unpack(data, given), kind):
            return saved
        value = learn()
        with suppress(UnicodeEncodeError):  # a file's name need not be text
            self._cache.save_bytes(file, self._key, pack(value, given))
        return value


NOT_KEPT = Learnt(Cache(None), "")
