"""The disposable cache: a few files for each site, in the user's cache folder."""

import hashlib
import os
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from linkcbr.store.eviction import evict

Value = TypeVar("Value")
Bytes = bytes | bytearray | memoryview

MAX_UNUSED_DAYS = 30
MAX_BYTES = 1_000_000_000  # of all sites together

_CHECKSUM_BYTES = 4


def digest(*parts: bytes | str) -> str:
    """32 hexadecimal digits. Stored data holds these, so the method must not change."""
    hasher = hashlib.sha256()
    for part in parts:
        hasher.update(part if isinstance(part, bytes) else part.encode(errors="surrogatepass"))
        hasher.update(b"\0")
    return hasher.hexdigest()[:32]


class Cache:
    """Values stored by name, each under a key that says what it was computed from.

    Whatever is damaged, outdated or unwritable is a miss. Without a `site`, everything is.
    """

    def __init__(self, site: str | None) -> None:
        self.folder = None if site is None else _cache_home() / digest(site)
        self._has_evicted = False

    def load(self, name: str, key: str, kind: type[Value]) -> Value | None:
        body = self.load_bytes(name, key)
        try:
            return None if body is None else msgspec.msgpack.decode(body, type=kind)
        except msgspec.DecodeError:
            return None

    def save(self, name: str, key: str, value: Any) -> None:
        if self.folder is not None:
            with suppress(UnicodeEncodeError):
                self.save_bytes(name, key, [msgspec.msgpack.encode(value)])

    def load_bytes(self, name: str, key: str) -> memoryview | None:
        if self.folder is None:
            return None
        header = digest(_program_version(), key).encode()
        try:
            with (self.folder / name).open("rb") as file:
                if file.read(len(header)) != header:
                    return None
                checksum = file.read(_CHECKSUM_BYTES)
                file.readinto(body := bytearray(os.fstat(file.fileno()).st_size - file.tell()))
        except OSError:
            return None
        with suppress(OSError):  # a read-only cache still serves
            os.utime(self.folder)  # it is in use
        return memoryview(body) if checksum == _checksum([body]) else None

    def save_bytes(self, name: str, key: str, parts: Sequence[Bytes]) -> None:
        """They are loaded as one."""
        if self.folder is None:
            return
        import tempfile

        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                draft = Path(scratch, name)
                with draft.open("wb") as file:
                    file.writelines([digest(_program_version(), key).encode(), _checksum(parts), *parts])
                draft.replace(self.folder / name)
        if not self._has_evicted:
            self._has_evicted = True
            evict(self.folder.parent, MAX_UNUSED_DAYS, MAX_BYTES, lambda old: old != self.folder and _is_cache(old))


def _is_cache(folder: Path) -> bool:
    """LINKCBR_CACHE_DIR may name a folder that other programs use as well."""
    for path in filter(Path.is_file, folder.iterdir()):
        with path.open("rb") as file:
            header, checksum = file.read(32), file.read(_CHECKSUM_BYTES)
            if re.fullmatch(b"[0-9a-f]{32}", header) and checksum == _checksum([file.read()]):
                return True
    return False


def _checksum(parts: Sequence[Bytes]) -> bytes:
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return checksum.to_bytes(_CHECKSUM_BYTES)


def _cache_home() -> Path:
    if chosen := os.environ.get("LINKCBR_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("linkcbr")


@cache
def _program_version() -> str:
    """Changes with any of linkcbr's own files, so that an install from git never meets an older commit's cache."""
    package = Path(__file__).parents[1]
    files = [*package.glob("**/*.py"), *package.glob("data/*")]
    return digest(*sorted(f"{path.name} {path.stat().st_mtime_ns}" for path in files))
