"""The line and column of a phrase or a link. Where there is any doubt, there is no position."""

import re
from collections.abc import Sequence
from pathlib import Path

from linkcbr.edit.file import SourceFile, is_markdown
from linkcbr.edit.html_source import HtmlSource, written_hrefs
from linkcbr.model import Position, Quote
from linkcbr.read.markdown.project import configuration_for, dialect_of
from linkcbr.urls import unescape


def locate_quotes(path: Path, quotes: Sequence[Quote], selector: str | None = None) -> list[Position | None]:
    """Where each phrase starts. `selector` is the one that the page's content was read with."""
    try:
        file = SourceFile(path)
    except OSError:
        return [None] * len(quotes)
    if is_markdown(path):
        from linkcbr.edit.markdown_source import MarkdownSource

        find = MarkdownSource(file.text, dialect_of(path)).find
    else:
        find = HtmlSource(file.text, selector).find
    return [file.position(found.start) if (found := find(quote)) else None for quote in quotes]


def locate_hrefs(path: Path, hrefs: Sequence[str]) -> list[Position | None]:
    """Where each href is first written: for a reference link its definition, for the navigation the configuration."""
    try:
        file = SourceFile(path)
        if is_markdown(path):
            return _locate_in_markdown(file, hrefs)
    except OSError:
        return [None] * len(hrefs)
    offsets = dict(reversed(list(written_hrefs(file.text))))
    return [file.position(offsets[href]) if href in offsets else None for href in hrefs]


def _locate_in_markdown(file: SourceFile, hrefs: Sequence[str]) -> list[Position | None]:
    from linkcbr.read.markdown.masking import mask
    from linkcbr.read.markdown.snippets import snippet_path

    dialect = dialect_of(file.path)
    masked = mask(file.text, dialect)
    found = {href: file.position(masked.hrefs[href]) for href in hrefs if href in masked.hrefs}
    for name in dict.fromkeys(masked.included if len(found) < len(hrefs) else ()):
        if path := snippet_path(name, dialect):
            snippet = SourceFile(path)
            offsets = mask(snippet.text, dialect).hrefs
            found = {href: snippet.position(offsets[href]) for href in hrefs if href in offsets} | found
    if len(found) < len(hrefs) and (configuration := configuration_for(file.path)):
        settings = SourceFile(configuration.path)
        for href in hrefs:
            entry = unescape(href).lstrip("./")
            pattern = rf"^[^#\n]*?(?<![\w/.-])({re.escape(entry)})"
            if entry in configuration.nav and (written := re.search(pattern, settings.text, re.MULTILINE)):
                found.setdefault(href, settings.position(written.start(1)))
    return [found.get(href) for href in hrefs]
