"""What a layout must know of all its pages before it can read one."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from linkcbr.errors import PageError
from linkcbr.read.folder import MAX_PAGE_BYTES, walk
from linkcbr.read.markdown.decoding import decode_text
from linkcbr.site import is_markdown_name

Fact = TypeVar("Fact")


class Survey(Generic[Fact]):
    """The Markdown files below a folder, and one fact about each of those that hold one of the `signs`."""

    def __init__(self, signs: tuple[bytes, ...], fact: Callable[[str], Fact]) -> None:
        self._signs, self._fact = signs, fact
        self._seen: dict[str, tuple[tuple[int, int, int], Fact | None]] = {}

    def look(self, root: Path, needs_facts: bool = True) -> dict[str, Fact | None]:
        found: dict[str, Fact | None] = {}
        for name, entry in walk(root, []):
            if not is_markdown_name(name):
                continue
            found[name] = None
            with suppress(OSError, PageError):
                if needs_facts and (stat := entry.stat()).st_size <= MAX_PAGE_BYTES:
                    stamp = (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
                    if name not in self._seen or self._seen[name][0] != stamp:
                        data = Path(entry).read_bytes()
                        has_sign = any(sign in data for sign in self._signs) or b"\0" in data  # UTF-16 hides them
                        self._seen[name] = stamp, self._fact(decode_text(data)) if has_sign else None
                    found[name] = self._seen[name][1]
        return found
