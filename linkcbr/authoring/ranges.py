"""Places in a file as an editor counts them: by line from 0, and within a line in the units of an encoding."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from linkcbr.edits import Extent, TextEdit, in_order

_UNIT_BYTES = {"utf-8": 1, "utf-16": 2, "utf-32": 4}


class Point(NamedTuple):
    line: int
    character: int


class Range(NamedTuple):
    start: Point
    end: Point

    def touches(self, other: "Range") -> bool:
        return self.start <= other.end and other.start <= self.end


class Edit(NamedTuple):
    range: Range
    text: str


class Spot(NamedTuple):
    path: str
    range: Range


Edits = dict[str, list[Edit]]  # by the path of their file

TOP = Range(Point(0, 0), Point(0, 0))


class Lines:
    """Converts offsets in `text`, whose lines end in a line feed, to points in the editor's copy of it and back.

    That copy ends its lines in `line_end`, and has `lead` before the first, which is a byte order mark or nothing.
    """

    def __init__(self, text: str, encoding: str, line_end: str = "\n", lead: str = "") -> None:
        self._text, self._line_end, self._lead = lead + text, line_end, len(lead)
        self._unit = _UNIT_BYTES[encoding]
        self._codec = encoding if self._unit == 1 else f"{encoding}-le"

    def offset(self, point: Point) -> int:
        """A point past the end of its line, or of the text, means that end."""
        if point.line >= len(self._starts) - 1:
            return len(self._text) - self._lead
        start, end = self._starts[point.line], self._starts[point.line + 1] - 1
        before = self._text[start:end].encode(self._codec, "replace")[: point.character * self._unit]
        return max(start + len(before.decode(self._codec, "ignore")) - self._lead, 0)

    def point(self, offset: int) -> Point:
        line = bisect_right(self._starts, offset + self._lead) - 1
        before = self._text[self._starts[line] : offset + self._lead]
        return Point(line, len(before.encode(self._codec, "replace")) // self._unit)

    def range(self, extent: Extent) -> Range:
        return Range(self.point(extent.start), self.point(extent.end))

    def edits(self, edits: Iterable[TextEdit]) -> list[Edit]:
        return [
            Edit(self.range(Extent(start, end)), text.replace("\n", self._line_end))
            for start, end, text in in_order(edits)
        ]

    @cached_property
    def _starts(self) -> list[int]:
        """With one more, as if the last line had ended."""
        return [0, *(found.end() for found in re.finditer("\n", self._text)), len(self._text) + 1]
