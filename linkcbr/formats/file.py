"""A source file as text, with the way back to its bytes."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from w3lib.encoding import to_unicode

from linkcbr.edits import TextEdit, edited
from linkcbr.errors import EditError
from linkcbr.formats.base import Format, Source
from linkcbr.formats.decoding import with_line_feeds
from linkcbr.model import Position
from linkcbr.sources import shown_path
from linkcbr.store.lines import LINE_END


class SourceFile:
    """In `text` there is no byte order mark, and every line ends in a line feed."""

    def __init__(self, path: Path, data: bytes, format: Format) -> None:
        self.path, self.data, self.format = path, data, format
        self._encoding = format.encoding(data)
        self._written = to_unicode(data, self._encoding)
        self.text = with_line_feeds(self._written.removeprefix("\ufeff"))
        self._last = 0, 1, 0

    @cached_property
    def source(self) -> Source:
        return self.format.open(self.text, self.path)

    def position(self, offset: int) -> Position:
        # Counted from the last place asked for, since a page may have thousands.
        text, (last, line, line_start) = self.text, self._last
        line += text.count("\n", last, offset) - text.count("\n", offset, last)
        if line != self._last[1]:
            line_start = text.rfind("\n", 0, offset) + 1
        self._last = offset, line, line_start
        return Position(self._shown, line, offset - line_start + 1)

    def with_edits(self, edits: Iterable[TextEdit]) -> bytes:
        """The file's own bytes, but for those that `edits` change."""
        line_end = (LINE_END.search(self._written) or "\n")[0]
        moved = [
            TextEdit(self._as_saved(start), self._as_saved(end), text.replace("\n", line_end))
            for start, end, text in edits
        ]
        try:
            exact = self.data.decode(self._encoding, "surrogateescape")
            is_exact = exact.encode(self._encoding, "surrogateescape") == self.data
            data = edited(exact, moved).encode(self._encoding, "surrogateescape")
            if is_exact and to_unicode(data, self._encoding) == edited(self._written, moved):
                return data
        except (UnicodeError, LookupError):
            pass
        raise EditError(f"the file's encoding ({self._encoding}) would not survive the edit; save it as UTF-8.")

    def _as_saved(self, offset: int) -> int:
        """The same place in the text with its own line ends and its byte order mark."""
        at = self.position(offset)
        return self._line_starts[at.line - 1] + at.column - 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [int(self._written.startswith("\ufeff")), *(end.end() for end in LINE_END.finditer(self._written))]

    @cached_property
    def _shown(self) -> str:
        return shown_path(self.path)
