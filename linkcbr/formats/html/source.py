"""Finding phrases and links in the source of an HTML page.

This runs for every page that has a proposal, so it splits the source with one regular expression
and parses only a page on which a quote stands twice.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from html import escape, unescape
from itertools import accumulate

from linkcbr.edits import Extent, TextEdit, edited, insertion
from linkcbr.formats.base import Source, WrittenLink
from linkcbr.formats.html.elements import RAW, UNREAD
from linkcbr.formats.visible import SEAM, VisibleText, skip_visible, squeezed
from linkcbr.hrefs import EMPTY
from linkcbr.model import BLOCK_END, Quote

MAX_REPEATS = 2000  # of one quote on a page

ATTRIBUTES = r"""[^>=]*+(?:=\s*+(?:"[^"]*+"|'[^']*+')?+[^>=]*+)*+"""


def _raw(names: Iterable[str]) -> str:
    """Elements that hold no markup. No groups, here or below, since `split` would return them."""
    return "|".join(rf"{name}(?=[\s>]){ATTRIBUTES}(?<!/)>.*?(?:</{name}\s*>|\Z)" for name in names)


def _closed(names: Iterable[str]) -> str:
    """Elements whose end tag comes before another of their start tags."""
    return "|".join(rf"{name}(?=[\s>])(?:[^<]++|<(?!/?{name}[\s>]))*+</{name}\s*>" for name in names)


_SKIPPED = f"{_raw(RAW)}|{_closed(UNREAD)}"
# `<?xml` opens no code, and `width=100%>` ends none. Each stops at the next opening sign, to take linear time.
_SERVER_CODE = r"\?(?!xml)(?:(?!<\?).)*?\?>|\?php(?:(?!<\?).)*+\Z|%(?:(?!<%).)*?(?<!\d)%>"
MARKUP = re.compile(
    rf"(<(?:/[^>]*+>?|(?=(?i:s[cvte]|t[ie]|if|ma|bu|no|ob|ca|da|vi|au|dia|r[tp]))(?i:{_SKIPPED})"
    rf"|[a-zA-Z]{ATTRIBUTES}>?|!--(?:-?>|.*?(?:--!?>|\Z))|{_SERVER_CODE}|[!?][^>]*+>?))",
    re.DOTALL,
)
_ENTITY = re.compile(r"(&#?\w+;?)")
_LINKS = re.compile(
    rf"<(?:!--.*?(?:-->|\Z)|{_raw(['script', 'style', 'textarea', 'template'])}"
    rf"|(a|area|i?frame|img)(?=[\s>])({ATTRIBUTES}))",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
_REFERENCE = re.compile(r"&#?\w+;|&(?:amp|lt|gt|quot)(?![=\w])")
_MARK = re.compile("\U000f0000(\\d+)\U000f0001")


class HtmlSource(Source):
    def __init__(self, text: str, selector: str | None = None) -> None:
        self.text, self._selector = text, selector
        self._found: dict[tuple[str, str, str], list[Extent]] = {}

    def with_text(self, text: str) -> "HtmlSource":
        return HtmlSource(text, self._selector)

    @cached_property
    def links(self) -> list[WrittenLink]:
        return list(_written_links(self.text))

    def add_link(
        self, quote: Quote, href: str, earlier: Sequence[TextEdit] = (), by_reference: bool = False
    ) -> list[TextEdit]:
        from linkcbr.formats.html.editor import HtmlEditor

        return HtmlEditor(self, earlier).link(quote, href)

    def address_edit(self, link: WrittenLink, href: str) -> TextEdit:
        if link.href == EMPTY:
            return TextEdit(*link.address, f' href="{self.address_text(href)}"')
        return super().address_edit(link, href)

    def address_text(self, href: str) -> str:
        return escape(href)

    def find(self, quote: Quote) -> Extent | None:
        words = quote.before, quote.phrase, quote.after
        if words not in self._found:  # or each repeat would parse the page again
            self._found[words] = self._find_all(quote)
        return self._found[words][quote.repeat] if quote.repeat < len(self._found[words]) else None

    def _find_all(self, quote: Quote) -> list[Extent]:
        matches = self._visible.find(quote)
        if len(matches) > MAX_REPEATS:
            return []
        found = [Extent(self._character(match[0]).start, self._character(match[-1]).end) for match in matches]
        return self._in_content(found, quote) if len(found) > 1 else found

    @cached_property
    def _parts(self) -> list[str]:
        """Text and markup in turn."""
        return MARKUP.split(self.text.replace(SEAM, "\ufffd"))

    @cached_property
    def _visible(self) -> VisibleText:
        return VisibleText(unescape(SEAM.join(self._parts[::2])))

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate(map(len, self._parts), initial=0))

    def _character(self, index: int) -> Extent:
        piece, before = self._visible.piece_at(index)
        offset = self._starts[2 * piece]
        for written in _ENTITY.split(self._parts[2 * piece]):
            shown = unescape(written)
            if before < (length := len(squeezed(shown))):
                if shown != written:
                    return Extent(offset, offset + len(written))
                offset += skip_visible(written, before)
                break
            before, offset = before - length, offset + len(written)
        return Extent(offset, offset + 1)

    def _in_content(self, found: list[Extent], quote: Quote) -> list[Extent]:
        """Those that the reader takes for content, within one block: it is shown a page with each one marked."""
        from linkcbr.formats.html.page import read_html

        marks = [insertion(extent.start, f"\U000f0000{number}\U000f0001") for number, extent in enumerate(found)]
        kept = []
        for block in read_html("", edited(self.text, marks), selector=self._selector).text.split(BLOCK_END):
            parts = _MARK.split(" ".join(block.split()))
            words, at = "".join(parts[::2]), 0
            for text, number in zip(parts[::2], parts[1::2], strict=False):
                at += len(text)
                if words.endswith(quote.before, 0, at) and words.startswith(quote.phrase + quote.after, at):
                    kept.append(found[int(number)])
        return kept


def _written_links(text: str) -> Iterator[WrittenLink]:
    for tag in _LINKS.finditer(text):
        if tag[1] in ("a", "A") and not tag[2].strip():
            yield WrittenLink(EMPTY, Extent(tag.end(1), tag.end(1)))
        elif tag[1]:
            wanted = "src" if tag[1].lower().endswith(("frame", "img")) else "href"
            for attribute in _ATTRIBUTE.finditer(text, *tag.span(2)):
                if attribute[1].lower() == wanted and (value := attribute.lastindex or 1) > 1:
                    # In an attribute, the `&copy` of `?a=1&copy=2` is no entity.
                    href = _REFERENCE.sub(lambda name: unescape(name[0]), attribute[value])
                    yield WrittenLink(href, Extent(*attribute.span(value)))
                    break
