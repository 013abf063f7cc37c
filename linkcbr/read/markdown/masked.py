"""Markdown that was rewritten as CommonMark, and the bookkeeping that leads back to its source."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from linkcbr.read.markdown.dialect import Dialect

GAP = "\ufffc"  # stands for whatever only the generator can know
LABEL = "\ufff9"  # opens a heading that stands for the title of a box or tab


class Definition(NamedTuple):
    label: str
    href: str
    line: range | None  # None if it is included from another file


@dataclass
class Masked:
    text: str = ""
    definitions: dict[str, Definition] = field(default_factory=dict)  # by `label_key`
    hrefs: dict[str, int] = field(default_factory=dict)  # where the source first has each
    included: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)  # of code blocks
    tabs: int = 0
    has_unseen_ids: bool = False
    kept: list[tuple[int, int, int]] = field(default_factory=list)  # start here, start in the source, length

    def source_offset(self, offset: int) -> int | None:
        """None for a character that the source does not have, or has where no link may stand."""
        index = bisect_right(self.kept, offset, key=lambda part: part[0]) - 1
        if index < 0:
            return None
        start, source, length = self.kept[index]
        return source + offset - start if offset < start + length else None


def label_key(label: str) -> str:
    return " ".join(label.lower().split())


class Rewriter:
    """Copies a text from left to right, with replacements."""

    def __init__(self, text: str, dialect: Dialect, masked: Masked, start: int, within: tuple[str, ...]) -> None:
        self.text, self.dialect, self.masked = text, dialect, masked
        self.within = within  # the snippets that lead to this text
        self.parts: list[str] = []
        self.done, self.length = start, 0  # how much is read, and written
        self.closed_until = 0  # no link may stand before this offset

    def put(self, start: int, end: int, replacement: str) -> int:
        """Copy the source up to `start`, and write `replacement` for what stands from there to `end`."""
        first = max(self.done, self.closed_until)
        if first < start and not self.within:
            self.masked.kept.append((self.length + first - self.done, first, start - first))
        self.parts += self.text[self.done : start], replacement
        self.length += start - self.done + len(replacement)
        self.done = end
        return end

    def swap(self, found: re.Match[str], replacement: str) -> int:
        return self.put(*found.span(str(found.lastgroup)), replacement)

    def close(self, start: int, end: int) -> None:
        self.put(start, start, "")
        self.closed_until = max(self.closed_until, end)

    def indent_before(self, offset: int) -> str | None:
        """The white space that the line has before `offset`; None if it has more."""
        line = self.text[max(0, offset - 80) : offset].rpartition("\n")[2]
        return None if line.strip() else line

    def is_link_text(self, found: re.Match[str]) -> bool:
        return re.match(r"[^\[\]\n]*\]", self.text[found.end() : found.end() + 200]) is not None

    def stands_alone(self, found: re.Match[str]) -> bool:
        return self.indent_before(found.start()) is not None and self.ends_line(found.end())

    def ends_line(self, offset: int) -> bool:
        return not self.text[offset : offset + 80].partition("\n")[0].strip()
