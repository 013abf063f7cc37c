"""Own names: what a page and its sections are called: by title, heading, defined term, id and file name."""

import re
from collections.abc import Iterator
from enum import IntEnum

from linkcbr.model import Kind, Page, Style
from linkcbr.names import bare_path

MAX_NAME_CHARACTERS = 200
MAX_SPAN_CHARACTERS = 50
SYNOPSIS_CHARACTERS = 2000
WHOLE_PAGE = -1

_NUMBERING = re.compile(r"^(?:[^\W\d]{4,12}\s)?(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*[.):]\s+|^\d+(?:\.\d+)+\s+(?=[A-Z])")
_SUBTITLE = re.compile(r":\s|\s[-–—|]\s|\s?[(（]|：")
_WORDY_ID = re.compile(r"(?!id[mp-]?\d|fn|ftn|footnote|index-|s-|R-)[A-Za-z][\w.:-]*[A-Za-z]\d{0,3}")
_IDENTIFIER = re.compile(r"\b[A-Za-z][A-Za-z0-9]*_\w+|\b[A-Za-z][a-z0-9]+[A-Z]\w+")
_SPELT_OUT = re.compile(r"[^\W\d]{3,}(?:[ -][^\W\d]{2,}){1,5}")
_INITIAL = re.compile(r"\b(?!(?:of|the|and|for|to|in)\b)\w", re.IGNORECASE)
_FIRST_RELEASE = re.compile(r"(?<=\d)(\.\d+)\.0\b(?!\.\d)")  # authors call version 1.15.0 "1.15"
_VERSION = re.compile(r"(?<![\w.])v?(?=\d+\.\d)")  # where one begins: with or without "v", it is the same
_POST_DATE = re.compile(r"^\d{4}-\d\d-\d\d-")


class Origin(IntEnum):
    """Where a name comes from. A part is some words in a row out of a longer name."""

    TITLE = 0
    TITLE_PART = 1
    HEADING = 2
    HEADING_PART = 3
    TERM = 4
    ID = 5
    FILE = 6
    EMPHASIS = 7
    LEAD = 8  # code that opens a paragraph, item or cell, as in a table of functions
    SYNOPSIS = 9  # an identifier in the code that opens a section
    KEYWORD = 10
    INITIALS = 11  # of the title
    OWN_LINK = 12  # from the page to one of its own sections
    LINK = 13  # from here on, the text of another page's link
    LINK_PART = 14
    LISTED = 15


OwnName = tuple[str, Origin, int]
_HEADING, _EMPHASIS = Kind.HEADING, Style.EMPHASIS  # looking up a member of an enum is slow


def own_names(page: Page) -> Iterator[OwnName]:
    """Each name that `page` gives itself, with the block that it names."""
    top = title_block(page)
    titles = [page.title, page.words(page.blocks[top])] if top != WHOLE_PAGE else [page.title]
    for title in dict.fromkeys(titles):
        for variant in _variants(title):
            yield variant, Origin.TITLE, WHOLE_PAGE
            if _SPELT_OUT.fullmatch(variant):
                yield "".join(_INITIAL.findall(variant)).upper(), Origin.INITIALS, WHOLE_PAGE
    yield _POST_DATE.sub("", bare_path(page.address).rpartition("/")[2]).replace("-", " "), Origin.FILE, WHOLE_PAGE

    yield from _of_blocks(page, top)
    yield from _of_anchors(page)
    yield from _of_spans(page)


def _of_blocks(page: Page, top: int) -> Iterator[OwnName]:
    for index, block in enumerate(page.blocks):
        if block.kind < _HEADING:
            continue
        if block.kind is _HEADING and index != top:
            for variant in _variants(page.words(block)):
                yield variant, Origin.HEADING, index
        elif block.kind is Kind.TERM:
            yield page.text[block.start : block.end].partition("(")[0], Origin.TERM, index
        elif block.kind is Kind.CODE and (index == 0 or page.blocks[index - 1].kind is not Kind.PROSE):
            found = _IDENTIFIER.findall(page.text, block.start, min(block.end, block.start + SYNOPSIS_CHARACTERS))
            for name in dict.fromkeys(found):
                yield name, Origin.SYNOPSIS, index


def _of_anchors(page: Page) -> Iterator[OwnName]:
    """An id such as `django.db.Model.save` or `setting-DEBUG`, and its last parts. A heading's slug adds nothing."""
    for anchor in page.anchors:
        name = anchor.id
        if _WORDY_ID.fullmatch(name) and ("." in name or page.blocks[anchor.block].kind is not _HEADING):
            parts = name.split(".") if "." in name else name.split("-")
            for ending in dict.fromkeys([name, parts[-1], " ".join(parts[-2:])]):
                yield ending, Origin.ID, anchor.block


def _of_spans(page: Page) -> Iterator[OwnName]:
    for span in page.spans:
        is_emphasis = span.style is _EMPHASIS
        is_short = (is_emphasis or span.is_first) and span.end - span.start < MAX_SPAN_CHARACTERS
        if is_short and page.blocks[span.block].kind is not Kind.TEMPLATE:
            name = page.text[span.start : span.end]
            yield (
                (name, Origin.EMPHASIS, span.block)
                if is_emphasis
                else (name.partition("(")[0], Origin.LEAD, span.block)
            )


def title_block(page: Page) -> int:
    """The heading that stands before the page's first sentence and repeats its title, or else the first such."""
    headings = []
    for index, block in enumerate(page.blocks[:40]):
        if block.kind is Kind.PROSE:
            break
        if block.kind is Kind.HEADING and page.words(block) == page.title:
            return index
        if block.kind is Kind.HEADING and block.level == 1:
            headings.append(index)
    return headings[0] if headings else WHOLE_PAGE


def _variants(heading: str) -> list[str]:
    """Without its number, and also each side of a colon or dash by itself."""
    bare = _NUMBERING.sub("", heading[:MAX_NAME_CHARACTERS])
    parts = _SUBTITLE.split(bare)
    variants = [bare, *parts] if len(parts) > 1 else [bare]
    if _VERSION.search(bare):
        variants += [_FIRST_RELEASE.sub(r"\1", bare), _VERSION.sub(lambda found: "" if found[0] else "v", bare)]
    return list(dict.fromkeys(variants))
