"""Where a file that the journal names is now: the site may have moved, and the file may have been renamed."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from linkcbr.edit.old_records import recovered_edits
from linkcbr.edit.positions import Positions
from linkcbr.edit.reversal import Reversal
from linkcbr.formats.file import SourceFile
from linkcbr.sources import MAX_PAGE_BYTES, walk
from linkcbr.store.cache import digest
from linkcbr.store.journal import WrittenFile

LEAST_LIKENESS = 0.5  # of a file under another name


class Current(NamedTuple):
    """A written file as it is now."""

    path: Path
    data: bytes
    reversal: Reversal | None  # None if it is just as it was written

    def holds(self, key: str) -> bool:
        return self.reversal is None or key in self.reversal.found


class WrittenFiles:
    """Of the site in the folder `site`. `positions` reads the site, so only a changed file calls for it."""

    def __init__(self, site: Path, positions: Callable[[], Positions]) -> None:
        self._site, self._positions = site, positions

    def expected_path(self, written: WrittenFile, old_site: str) -> Path:
        """Where the file would be if it had not been renamed. `old_site` is the site's folder at the time."""
        path = Path(written.path)
        if not old_site or Path(old_site) == self._site or (path.exists() and not path.is_relative_to(old_site)):
            return path
        return Path(os.path.normpath(self._site / os.path.relpath(path, old_site)))

    def find(self, written: WrittenFile, old_site: str) -> Current | None:
        """None if it is gone, or as it was before. Raises `OSError` if the file cannot be read."""
        path, own = self.expected_path(written, old_site), None
        with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
            own = self._opened(path, path.read_bytes(), written)
        if own and (own.data == written.data or own.reversal is None or own.reversal.found):
            return None if own.data == written.data else own
        # The file under the old name still counts, for a definition that was left behind.
        return self._renamed(written, own) or own

    def reversal(self, path: Path, data: bytes, written: WrittenFile) -> Reversal:
        """For the file at `path`, which now holds `data`."""
        form = self._positions().format_of(path)
        before, file = SourceFile(path, written.data, form), SourceFile(path, data, form)
        return Reversal(before.text, written.edits or recovered_edits(written, before, file.text), file)

    def _opened(self, path: Path, data: bytes, written: WrittenFile) -> Current:
        is_known = digest(data) == written.written or data == written.data
        return Current(path, data, None if is_known else self.reversal(path, data, written))

    def _renamed(self, written: WrittenFile, namesake: Current | None) -> Current | None:
        """The file that is most like the old one and has a link of it. One that is older than the write is not it."""
        before = _shingles(written.data)
        best, least = None, max(LEAST_LIKENESS, _likeness(before, namesake.data) if namesake else 0)
        for path, data in self._changed_since(written):
            if digest(data) == written.written and (namesake is None or least < 1):
                return Current(path, data, None)
            if data != written.data and (likeness := _likeness(before, data)) > least:
                current = self._opened(path, data, written)
                if current.reversal and current.reversal.found:
                    best, least = current, likeness
        return best

    def _changed_since(self, written: WrittenFile) -> Iterator[tuple[Path, bytes]]:
        kind = type(self._positions().format_of(Path(written.path)))
        for path, modified in self._source_files:
            if modified >= written.modified and isinstance(self._positions().format_of(path), kind):
                with suppress(OSError):
                    yield path, path.read_bytes()

    @cached_property
    def _source_files(self) -> list[tuple[Path, int]]:
        generator, found = self._positions().generator, []
        for folder in (generator.root, *generator.mounts.values()):
            for name, entry in walk(folder, []):
                with suppress(OSError):
                    if generator.format_of(name) and not entry.is_symlink() and entry.stat().st_size <= MAX_PAGE_BYTES:
                        found.append((folder.resolve() / name, entry.stat().st_mtime_ns))
        return found


def _shingles(data: bytes) -> set[tuple[bytes, bytes]]:
    """Each pair of neighbouring words."""
    words = re.findall(rb"[\w\x80-\xff]+", data)
    return set(pairwise(words))


def _likeness(shingles: set[tuple[bytes, bytes]], data: bytes) -> float:
    """The share of `shingles` that `data` has. What the author has added does not count against it."""
    return len(shingles & _shingles(data)) / max(len(shingles), 1)
