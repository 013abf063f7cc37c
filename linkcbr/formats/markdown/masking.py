"""Turning a generator's Markdown into CommonMark, with the way back to the source.

Reading, locating and checking an edit all start here, so that they see the same page.
"""

import re
from collections.abc import Callable
from html import unescape
from pathlib import Path

from linkcbr.edits import Extent
from linkcbr.errors import PageError
from linkcbr.formats.base import WrittenLink
from linkcbr.formats.html.elements import switch_in
from linkcbr.formats.markdown.dialect import Dialect
from linkcbr.formats.markdown.front_matter import body_start
from linkcbr.formats.markdown.masked import GAP, LABEL, Masked
from linkcbr.sources import MAX_PAGE_BYTES

MAX_INCLUDES = 200  # in one page, nested ones too

_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w+;")
_REST_OF_LINK_TEXT = re.compile(r"[^\[\]\n]*+\]")
_REST_OF_LINE = re.compile(r"[^\S\n]*+(?:\n|\Z)")


def mask(text: str, dialect: Dialect, path: Path, notes_places: bool = True) -> Masked:
    """`path` is the file that holds `text`, from which its includes are looked for.

    Without `notes_places` there is no way back to the source, which reading a page does not need.
    """
    masked = Masked()
    masker = Masker(text, dialect, masked, path, (), body_start(text, dialect), notes_places)
    masked.text = "\n\n".join([masker.run(), *map(masker.include, dialect.appended)])
    return masked


class Masker:
    """Copies a text from left to right, and lets the dialect's rules replace what they match."""

    def __init__(
        self, text: str, dialect: Dialect, masked: Masked, path: Path, within: tuple[str, ...], start: int = 0,
        notes_places: bool = False,
    ) -> None:  # fmt: skip
        self.text, self.dialect, self.masked, self.path = text, dialect, masked, path
        self.within = within  # the includes that lead to this text
        self.notes_places = notes_places
        self.closed_until = 0  # no link may stand before this offset
        self._parts: list[str] = []
        self._done, self._length = start, 0  # how much is read, and written

    def run(self) -> str:
        self.run_to(len(self.text))
        self.put(len(self.text), len(self.text), "")
        return "".join(self._parts)

    def run_to(self, end: int) -> int:
        """Apply the rules to what starts before `end`. Returns `end`, or how far a construct reached beyond it."""
        text, at, handlers = self.text, self._done, self.dialect.handlers
        match_line, search = self.dialect.line_constructs.match, self.dialect.constructs.search
        while found := ((not at or text[at - 1] == "\n") and match_line(text, at, end)) or search(text, at, end):
            at = handlers[found.lastgroup](self, found) or found.end()
        return max(at, end)

    def put(self, start: int, end: int, replacement: str) -> int:
        """Copy the source up to `start`, and write `replacement` for what stands from there to `end`."""
        if self.notes_places:
            if (first := max(self._done, self.closed_until)) < start:
                self.masked.kept.append((self._length + first - self._done, first, start - first))
            self._length += start - self._done + len(replacement)
        self._parts += self.text[self._done : start], replacement
        self._done = end
        return end

    def swap(self, found: re.Match[str], replacement: str) -> int:
        """Write `replacement` for the construct."""
        start = found.end("indent")
        return self.put(found.start() if start < 0 else start, found.end(), replacement)

    def close(self, start: int, end: int) -> None:
        """Let no link stand in this range."""
        self.put(start, start, "")
        self.closed_until = max(self.closed_until, end)

    def link(self, href: str, start: int, end: int) -> str:
        """Note that the source gives `href` in this range, and return it."""
        self.masked.hrefs.add(href)
        if self.notes_places:
            self.masked.links.append(WrittenLink(href, Extent(start, end)))
        return href

    def markdown_link(self, found: re.Match[str], group: str) -> str:
        """`link` for a group that is a destination in Markdown's own syntax."""
        if (written := found[group]).startswith("<"):
            written = written[1:-1]
        if "\\" in written or ";" in written:
            written = _ESCAPE.sub(lambda sign: sign[1] or unescape(sign[0]), written)
        return self.link(written, *found.span(group))

    def comment(self, found: re.Match[str], text: str) -> int:
        """Leave out a comment that holds `text`, unless that turns proposals off or on."""
        return self.swap(found, GAP + switch_in(text) + "\n" * self.stands_alone(found))

    def include(self, name: str, part: Callable[[str], str] = str) -> str:
        """The masked text of another file, or of a `part` of it. A gap if it cannot be had."""
        masked, text = self.masked, None
        if name not in self.within and len(masked.includes) < MAX_INCLUDES:
            paths, text = self.dialect.read_include(name, self.path)
            masked.inputs += paths
        if text is None:
            masked.has_unseen_ids = True
            return GAP
        masked.includes.append(paths[-1])
        masked.included_characters += len(text)
        if masked.included_characters > MAX_PAGE_BYTES:
            raise PageError(f"the files that it includes are larger than {MAX_PAGE_BYTES // 1_000_000} MB")
        return Masker(part(text), self.dialect, masked, paths[-1], (*self.within, name)).run()

    def label(self, title: str) -> str:
        """A line that reads as the title of a box or a tab."""
        return Masker(f"###### {LABEL}{title}", self.dialect, self.masked, self.path, (*self.within, "")).run()

    def indent_before(self, offset: int) -> str | None:
        """The white space that the line has before `offset`; None if it has more."""
        line = self.text[max(0, offset - 80) : offset].rpartition("\n")[2]
        return None if line.strip() else line

    def is_in_heading(self, found: re.Match[str]) -> bool:
        line = self.text[max(0, found.start() - 300) : found.start()].rpartition("\n")[2]
        return line.lstrip(" >").startswith("#")

    def is_link_text(self, found: re.Match[str]) -> bool:
        return _REST_OF_LINK_TEXT.match(self.text, found.end(), found.end() + 200) is not None

    def stands_alone(self, found: re.Match[str]) -> bool:
        """Whether the match has its line to itself."""
        is_last = _REST_OF_LINE.match(self.text, found.end(), found.end() + 80) is not None
        return is_last and self.indent_before(found.start()) is not None
