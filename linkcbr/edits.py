"""Changes to a text. Adding a link, mending one and undoing either are all lists of these."""

from collections.abc import Iterable
from typing import NamedTuple


class Extent(NamedTuple):
    """A range of a text, in characters."""

    start: int
    end: int


class TextEdit(NamedTuple):
    """`text` takes the place of a range. The edits of one list all count from the same, unedited text."""

    start: int
    end: int
    text: str


def insertion(offset: int, text: str) -> TextEdit:
    return TextEdit(offset, offset, text)


def in_order(edits: Iterable[TextEdit]) -> list[TextEdit]:
    """From left to right. Insertions at one offset keep their order."""
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


def edited(text: str, edits: Iterable[TextEdit]) -> str:
    """`text` after `edits`, which must not overlap."""
    parts: list[str] = []
    done = 0
    for edit in in_order(edits):
        parts += text[done : edit.start], edit.text
        done = edit.end
    return "".join(parts) + text[done:]
