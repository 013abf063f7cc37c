"""The line and column of a phrase or a link. Where there is any doubt, there is no position."""

from collections.abc import Sequence
from pathlib import Path

from linkcbr.edit.file import SourceFile, is_markdown, shown_path
from linkcbr.edit.html_source import HtmlSource, written_hrefs
from linkcbr.model import Position, Quote

__all__ = ["locate_hrefs", "locate_quotes", "shown_path"]


def locate_quotes(path: Path, quotes: Sequence[Quote], selector: str | None = None) -> list[Position | None]:
    """Where each phrase starts. `selector` is the one that the page's content was read with."""
    try:
        file = SourceFile(path)
    except OSError:
        return [None] * len(quotes)
    if is_markdown(path):
        return [None] * len(quotes)
    source = HtmlSource(file.text, selector)
    return [file.position(found.start) if (found := source.find(quote)) else None for quote in quotes]


def locate_hrefs(path: Path, hrefs: Sequence[str]) -> list[Position | None]:
    """Where each href is first written."""
    try:
        file = SourceFile(path)
    except OSError:
        return [None] * len(hrefs)
    offsets = dict(reversed(list(written_hrefs(file.text))))
    return [file.position(offsets[href]) if href in offsets else None for href in hrefs]
