"""A source file as text, with the way back to its bytes."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_encoding, to_unicode

from linkcbr.errors import LinkcbrError
from linkcbr.model import Position
from linkcbr.read.markdown.decoding import encoding_of, with_line_feeds
from linkcbr.site import is_markdown_name
from linkcbr.store.lines import LINE_END


class EditError(LinkcbrError):
    """One link cannot be written. The others go on without it."""


class Extent(NamedTuple):
    """A range of `SourceFile.text`."""

    start: int
    end: int


class Insertion(NamedTuple):
    offset: int  # into `SourceFile.text`
    text: str


def shown_path(path: Path) -> str:
    """`path` from the working folder if it lies below that, and otherwise in full."""
    here, full = Path.cwd(), path.absolute()
    if ".." in full.parts:
        full = full.parent.resolve() / full.name
    return (full.relative_to(here) if full.is_relative_to(here) else full).as_posix()


def is_markdown(path: Path) -> bool:
    return is_markdown_name(path.name)


def inserted(text: str, insertions: Iterable[Insertion]) -> str:
    parts: list[str] = []
    done = 0
    for offset, added in sorted(insertions, key=lambda insertion: insertion.offset):
        parts += text[done:offset], added
        done = offset
    return "".join(parts) + text[done:]


class SourceFile:
    """In `text` there is no byte order mark, and every line ends in a line feed."""

    def __init__(self, path: Path) -> None:
        self.path, self.data = path, path.read_bytes()
        self._encoding = encoding_of(self.data) if is_markdown(path) else html_encoding(None, self.data)
        self._written = to_unicode(self.data, self._encoding)
        self.text = with_line_feeds(self._written.removeprefix("\ufeff"))
        self._last = 0, 1, 0

    def position(self, offset: int) -> Position:
        # Counted from the last place asked for, since a page may have thousands.
        text, (last, line, line_start) = self.text, self._last
        line += text.count("\n", last, offset) - text.count("\n", offset, last)
        if line != self._last[1]:
            line_start = text.rfind("\n", 0, offset) + 1
        self._last = offset, line, line_start
        return Position(self._shown, line, offset - line_start + 1)

    def with_insertions(self, insertions: list[Insertion]) -> bytes:
        """The file's own bytes, with those of `insertions` between them."""
        starts = [int(self._written.startswith("\ufeff")), *(end.end() for end in LINE_END.finditer(self._written))]
        first_end = LINE_END.search(self._written)
        moved = []
        for offset, text in insertions:
            at = self.position(offset)
            moved.append(Insertion(starts[at.line - 1] + at.column - 1, text.replace("\n", (first_end or "\n")[0])))
        try:
            exact = self.data.decode(self._encoding, "surrogateescape")
            is_exact = exact.encode(self._encoding, "surrogateescape") == self.data
            data = inserted(exact, moved).encode(self._encoding, "surrogateescape")
            if is_exact and to_unicode(data, self._encoding) == inserted(self._written, moved):
                return data
        except (UnicodeError, LookupError):
            pass
        raise EditError(f"the file's encoding ({self._encoding}) would not survive the edit; save it as UTF-8.")

    @cached_property
    def _shown(self) -> str:
        return shown_path(self.path)
