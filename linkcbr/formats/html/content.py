"""One walk over a page's content, which gives its text with the blocks, links and ids in it."""

import re
import sys
import threading
from typing import NamedTuple

from lxml import etree

from linkcbr.formats.html.elements import CODE, HEADINGS, LABELS, RAW, SWITCH, UNREAD
from linkcbr.formats.html.regions import Regions
from linkcbr.model import BLOCK_END, Anchor, Block, Kind, Link, Span, Style
from linkcbr.text.scripts import count_words

MIN_PROSE_WORDS = 5
MAX_BLOCK_CHARACTERS = 20_000  # a longer one is cut between two elements, as adding to it takes ever longer
SENTENCE_ENDS = ".!?。！？"
PERMALINK_SIGNS = {"¶", "#", "§", "🔗", "⚓", "⚓︎", "\uf0c1", "\u200b", ""}

_LABEL_CLASS = re.compile(r"(?:^|[\s-])(?:title|rubric|caption)(?:$|\s)")

_INLINE, _LINK, _STYLED, _SKIPPED, _BREAK, _PRE, _SWITCH, _PARAGRAPH, _CONTAINER, _SPECIAL = range(10)
_STYLES = {
    **dict.fromkeys(CODE, Style.CODE),
    **dict.fromkeys(["em", "i", "strong", "b", "dfn", "var", "cite"], Style.EMPHASIS),
    "kbd": Style.KEY,
}
_KINDS = {
    **dict.fromkeys(HEADINGS, Kind.HEADING),
    **dict.fromkeys(LABELS, Kind.LABEL),
    "dt": Kind.TERM,
}
_ROLES = {
    **dict.fromkeys(_STYLES, _STYLED),
    **dict.fromkeys(_KINDS, _SPECIAL),
    **dict.fromkeys(RAW + UNREAD, _SKIPPED),
    **dict.fromkeys(["pre", "xmp", "listing"], _PRE),
    **dict.fromkeys(["br", "hr"], _BREAK),
    **dict.fromkeys(["li", "dd", "tr", "tbody", "thead", "figcaption", "address", "body", "center"], _PARAGRAPH),
    **dict.fromkeys(["p", "div", "section", "article", "main", "aside", "header", "footer", "nav"], _CONTAINER),
    **dict.fromkeys(["ul", "ol", "dl", "table", "td", "blockquote", "figure", "details", "form"], _CONTAINER),
    "a": _LINK,
    SWITCH: _SWITCH,
}

_PROSE, _ITEM, _HEADING, _TERM = Kind.PROSE, Kind.ITEM, Kind.HEADING, Kind.TERM  # an enum's members are slow to look up

_RECURSION_LIMIT = 6000  # the walk recurses up to twice for each level of nesting, of which libxml2 allows 2048
_deep_walk = threading.Lock()


class Content(NamedTuple):
    text: str
    blocks: tuple[Block, ...]
    spans: tuple[Span, ...]
    links: tuple[Link, ...]
    anchors: tuple[Anchor, ...]


def read_content(document: etree._Element, selector: str | None) -> Content:
    try:
        return _read(document, selector)
    except RecursionError:
        with _deep_walk:  # the limit is the host program's, so it is raised for this one page only
            usual = sys.getrecursionlimit()
            sys.setrecursionlimit(usual + _RECURSION_LIMIT)
            try:
                return _read(document, selector)
            finally:
                sys.setrecursionlimit(usual)


def _read(document: etree._Element, selector: str | None) -> Content:
    walk = _Walk(Regions(document, selector))
    for root in walk.regions.roots:
        walk.children(root)
        walk.end_block()
    count = len(walk.blocks)
    anchors = tuple([anchor for anchor in walk.anchors if anchor.block < count])
    spans = tuple([span for span in walk.spans if span.block < count])
    return Content(BLOCK_END.join([*walk.done, ""]), tuple(walk.blocks), spans, tuple(walk.links), anchors)


class _Walk:
    """This runs for every element of a site, so the common cases come first and make few calls."""

    def __init__(self, regions: Regions) -> None:
        self.regions = regions
        self.done: list[str] = []  # the text of the finished blocks
        self.start = 0  # its length, with an end for each
        self.text = ""  # of the open block
        self.linked = 0  # how many of the open block's words are link text
        self.blocks: list[Block] = []
        self.spans: list[Span] = []
        self.links: list[Link] = []
        self.anchors: list[Anchor] = []
        self.kind: Kind | None = None
        self.level = self.open_links = 0
        self.in_table = self.quoted = self.is_off = self.skips_block = False

    def children(self, parent: etree._Element) -> None:
        if text := parent.text:
            self.text += text
        if not len(parent):
            return
        for element in parent[:]:  # lxml makes a list sooner than an iterator
            tag: str = element.tag  # type: ignore[assignment]  # the parser leaves no comments
            role = _ROLES.get(tag, _INLINE)
            if role >= _PARAGRAPH:
                self.block(element, tag, role)
            elif role == _STYLED:
                before = self.text
                start, block = self.start + len(before), len(self.blocks)
                self.children(element)
                # Generators wrap link text in emphasis that its author never typed.
                if not self.open_links or tag == "code":
                    end, is_first = self.start + len(self.text), not before or before.isspace()
                    self.spans.append(Span(start, end, _STYLES[tag], block, is_first))
            elif role == _INLINE:
                if name := element.get("id"):
                    self.anchors.append(Anchor(name, len(self.blocks)))
                self.children(element)
            elif role == _LINK:
                self.link(element)
            elif role == _PRE:
                self.code(element)
            elif role == _BREAK:
                self.end_block()
            elif role == _SWITCH:
                self.switch(element.get("title"))
            if text := element.tail:
                self.text += text
                if len(self.text) > MAX_BLOCK_CHARACTERS:
                    self.end_block()

    def block(self, element: etree._Element, tag: str, role: int) -> None:
        if self.text:
            self.end_block()
        outside = self.kind, self.level, self.in_table, self.quoted
        if attributes := element.keys():
            if role == _CONTAINER and self.regions.is_chrome(element, tag):
                return
            if "hidden" in attributes and element.get("hidden") != "until-found":
                return
            if "id" in attributes:
                self.anchors.append(Anchor(element.get("id", ""), len(self.blocks)))
            if tag == "p" and "class" in attributes and _LABEL_CLASS.search(element.get("class", "")):
                self.kind = Kind.LABEL
        elif tag in ("nav", "aside", "header", "footer") and self.regions.is_chrome(element, tag):
            return
        if role == _SPECIAL:
            self.kind = _KINDS[tag]
            self.level = int(tag[1]) if self.kind is _HEADING else 0
        elif tag == "td":
            self.in_table = True
        elif tag == "blockquote":
            self.quoted = True
        self.children(element)
        if self.text:
            self.end_block()
        self.kind, self.level, self.in_table, self.quoted = outside

    def link(self, element: etree._Element) -> None:
        if name := element.get("id") or element.get("name"):
            self.anchors.append(Anchor(name, len(self.blocks)))
        href = element.get("href")
        if href is None:
            self.children(element)
            return
        before, start, block = len(self.text), self.start + len(self.text), len(self.blocks)
        self.open_links += 1
        self.children(element)
        self.open_links -= 1
        words = self.text[before if block == len(self.blocks) else 0 :].strip()
        if self.kind in (_HEADING, _TERM) and href.startswith("#") and block == len(self.blocks):
            # A link from a heading to itself is part of the heading, and names the id that the site prefers.
            self.anchors.append(Anchor(href[1:], block))
            if words in PERMALINK_SIGNS or not any(map(str.isalnum, words)):
                self.text = self.text[:before]
            return
        self.linked += count_words(words)
        has_text = bool(words) or block < len(self.blocks)
        self.links.append(Link(href, start, self.start + len(self.text), block if has_text else -1))

    def code(self, element: etree._Element) -> None:
        self.end_block()
        self.text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
        kind, self.kind = self.kind, Kind.CODE
        self.end_block()
        self.kind = kind

    def switch(self, state: str | None) -> None:
        """`skip` is for the block that it stands in, or else the next. A block that is partly off is all off."""
        self.skips_block = self.skips_block or state == "skip" or (self.is_off and bool(self.text.strip()))
        self.is_off = self.is_off if state == "skip" else state == "off"

    def marks_after_links(self, text: str) -> int:
        ends = (link.end - self.start for link in self.links[-MIN_PROSE_WORDS - 1 :] if link.end > self.start)
        return sum(text[end : end + 1] in (",", ")", "]", ";", ".") for end in ends) + ("(" in text)

    def end_block(self) -> None:
        text, self.text = self.text, ""
        if not text or text.isspace():
            return
        if BLOCK_END in text:
            text = text.replace(BLOCK_END, " ")
        kind = self.kind
        if kind is None:
            own = 0 if self.open_links else count_words(text, self.linked + MIN_PROSE_WORDS) - self.linked
            if 0 <= own < MIN_PROSE_WORDS and self.linked:  # the commas and brackets between links stand for words
                own += self.marks_after_links(text)
            is_sentence = own >= MIN_PROSE_WORDS or (own > 2 and text.rstrip()[-1] in SENTENCE_ENDS)
            kind = _PROSE if is_sentence else _ITEM
        end = self.start + len(text)
        is_off, self.skips_block = self.is_off or self.skips_block, False
        self.blocks.append(Block(self.start, end, kind, self.level, self.in_table, self.quoted, is_off))
        self.done.append(text)
        self.start, self.linked = end + 1, 0
