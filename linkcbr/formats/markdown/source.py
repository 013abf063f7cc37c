"""Finding phrases in the source of a Markdown page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import unescape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote as percent_encoded

from linkcbr.edits import Extent, TextEdit
from linkcbr.formats.base import Source, WrittenLink
from linkcbr.formats.html.elements import TAKES_NO_LINK
from linkcbr.formats.html.source import MARKUP
from linkcbr.formats.markdown.dialect import Dialect
from linkcbr.formats.markdown.masked import label_key
from linkcbr.formats.markdown.masking import mask
from linkcbr.formats.markdown.render import events
from linkcbr.formats.markdown.rules.patterns import MACRO
from linkcbr.formats.visible import EDGE, GAP, ShownText, skip_visible, squeezed
from linkcbr.hrefs import as_written, split_tag
from linkcbr.model import Quote

_WITHIN_BLOCK = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_TAKES_NO_LINK = {"Heading", "Link", "Image", "CodeBlock", "TableHead", "DefinitionListTitle"}
_REFERENCE = re.compile(r"\[([^\[\]]++)\](?:\[([^\[\]]*+)\])?+(?!\()")
_TAG = re.compile(rf"<(/?)({'|'.join(sorted(TAKES_NO_LINK))})[\s>]", re.IGNORECASE)


class _Piece(NamedTuple):
    text: str
    start: int = 0  # in the UTF-8 of the masked text
    end: int = 0
    is_open: bool = False  # a link may stand here
    is_code: bool = False


_NOTE_EDGE = _Piece(EDGE)


def still_open(unclosed: Counter[str], html: str) -> Counter[str]:
    """The elements that take no link and are still open after `html`."""
    for closes, name in _TAG.findall(html):
        unclosed = unclosed - Counter([name.lower()]) if closes else unclosed + Counter([name.lower()])
    return unclosed


class MarkdownSource(Source):
    def __init__(self, text: str, dialect: Dialect, path: Path) -> None:
        self.text, self.dialect, self.path = text, dialect, path
        self.masked = mask(text, dialect, path)

    def with_text(self, text: str) -> "MarkdownSource":
        return MarkdownSource(text, self.dialect, self.path)

    @property
    def links(self) -> list[WrittenLink]:
        return self.masked.links

    @property
    def hrefs(self) -> set[str]:
        of_other_forms = (href for href in self.masked.hrefs if split_tag(href)[0] in self.dialect.link_forms)
        return {link["dest_url"] for link in self._shown_links}.union(of_other_forms)

    def href_at(self, offset: int) -> str | None:
        for found in _REFERENCE.finditer(self.text):
            defined = self.masked.definitions.get(label_key(found[2] or found[1]))
            if defined and found.start() <= offset < found.end():
                return defined.href
        return super().href_at(offset)

    @cached_property
    def link_types(self) -> list[str]:
        """Of each link with words of its own, as pyromark names them."""
        return [link["link_type"] for link in self._shown_links if link["link_type"] not in ("Autolink", "Email")]

    @property
    def uses_references(self) -> bool | None:
        return 2 * self.link_types.count("Inline") < len(self.link_types) if self.link_types else None

    def add_link(
        self, quote: Quote, href: str, earlier: Sequence[TextEdit] = (), by_reference: bool = False
    ) -> list[TextEdit]:
        from linkcbr.formats.markdown.editor import MarkdownEditor

        return MarkdownEditor(self, earlier).link(
            quote, href if split_tag(href)[0] in self.dialect.link_forms else self.address_text(href), by_reference
        )

    def address_text(self, href: str) -> str:
        """Outside its macros, it holds nothing that would end a destination or a table's cell."""
        if split_tag(href)[0] in self.dialect.link_forms:
            return as_written(href)
        return re.sub(
            rf"""({MACRO})|[\s<>()"'`\\|{{}}*]""", lambda sign: sign[1] or percent_encoded(sign[0]), as_written(href)
        )

    def find(self, quote: Quote) -> Extent | None:
        if (found := self._shown.find(quote)) is None:
            return None
        (first, head), (last, tail) = found
        pieces = self._pieces[first : last + 1]
        if not all(piece.is_open for piece in pieces):
            return None
        if (pieces[0].is_code and head) or (pieces[-1].is_code and tail + 1 < len(squeezed(pieces[-1].text))):
            return None
        start, end = self._character(pieces[0], head).start, self._character(pieces[-1], tail).end - 1
        source_start, source_end = self.masked.source_offset(start), self.masked.source_offset(end)
        if source_start is None or source_end is None or GAP in self.masked.text[start:end]:
            return None
        return Extent(source_start, source_end + 1)

    def _character(self, piece: _Piece, before: int) -> Extent:
        """Its place in the masked text. A code span or an entity counts as one character."""
        start = len(self._encoded[: piece.start].decode())
        written = self._encoded[piece.start : piece.end].decode()
        if written != piece.text:
            return Extent(start, start + len(written))
        at = start + skip_visible(written.replace(GAP, " "), before)
        return Extent(at - (at == start and self.masked.text[at - 1 : at] == "\\"), at + 1)

    @cached_property
    def _events(self) -> list[tuple[Any, Any]]:
        return list(events(self.masked, self.dialect))

    @cached_property
    def _shown_links(self) -> list[dict[str, str]]:
        starts = (_named(value) for kind, value in (_named(event) for event, _ in self._events) if kind == "Start")
        return [details for name, details in starts if name == "Link"]

    @cached_property
    def _encoded(self) -> bytes:
        return self.masked.text.encode()

    @cached_property
    def _pieces(self) -> list[_Piece]:
        return _with_notes_last(self._read())

    @cached_property
    def _shown(self) -> ShownText:
        return ShownText(piece.text for piece in self._pieces)

    def _read(self) -> Iterator[_Piece]:
        closed = brackets = in_image = 0
        tags: Counter[str] = Counter()
        html = ""
        for event, place in self._events:
            kind, value = _named(event)
            if kind in ("Text", "Code"):
                # Brackets that are no link may be one to the generator, or become one.
                brackets += kind == "Text" and value == "["
                is_open = not (closed or brackets or tags)
                yield _Piece(GAP if in_image else value, place["start"], place["end"], is_open, kind == "Code")
                brackets -= bool(brackets) and kind == "Text" and value == "]"
            elif kind in ("Start", "End"):
                name = _named(value)[0]
                closed += (name in _TAKES_NO_LINK) * (1 if kind == "Start" else -1)
                if html:
                    yield _Piece(unescape(MARKUP.sub("", html)))
                if name == "Image":
                    in_image += 1 if kind == "Start" else -1
                elif name not in _WITHIN_BLOCK:
                    yield _NOTE_EDGE if name == "FootnoteDefinition" else _Piece(EDGE)
                    brackets, html, tags = 0, "", Counter()
            elif kind == "Html":
                html += value
            elif kind == "InlineHtml" and _TAG.match(value):
                tags = still_open(tags, value)
            elif kind == "FootnoteReference":
                yield _Piece(GAP)


def _with_notes_last(pieces: Iterator[_Piece]) -> list[_Piece]:
    """In the order of the page, by which a quote counts its repeats."""
    current: list[_Piece] = []
    other: list[_Piece] = []
    for piece in pieces:
        current.append(piece)
        if piece is _NOTE_EDGE:
            current, other = other, current
    return current + other


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
