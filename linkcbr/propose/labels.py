"""What a page and its sections are called: by title, heading, defined term, id and file name."""

import re
from collections.abc import Iterator
from enum import IntEnum

from linkcbr.model import Kind, Page, Style

MAX_LABEL_CHARACTERS = 200
WHOLE_PAGE = -1

_NUMBERING = re.compile(r"^(?:[^\W\d]{4,12}\s)?(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*[.):]\s+|^\d+(?:\.\d+)+\s+(?=[A-Z])")
_SUBTITLE = re.compile(r":\s|\s[-–—|]\s|\s?[(（]|：")
_WORDY_ID = re.compile(r"[A-Za-z_][\w.:-]*[A-Za-z]\d{0,3}(?:_v\d)?")
_GENERATED_ID = re.compile(r"id[mp]?\d|_|fn|ftn|footnote|index-|s-|R-", re.ASCII)
_FILE_NAME = re.compile(r"([^/]*?)(?:/|/index\.\w+|\.\w+)?$")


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
    OWN_LINK = 8  # from the page to one of its own sections
    LINK = 9  # from here on, the text of another page's link
    LINK_PART = 10
    LISTED = 11


def labels(page: Page) -> Iterator[tuple[str, Origin, int]]:
    """Each name that `page` gives itself, with the block that it names."""
    top = title_block(page)
    titles = [page.title, page.words(page.blocks[top])] if top != WHOLE_PAGE else [page.title]
    for title in dict.fromkeys(titles):
        for variant in _variants(title):
            yield variant, Origin.TITLE, WHOLE_PAGE
    if file := _FILE_NAME.search(page.address):
        yield file[1].replace("-", " "), Origin.FILE, WHOLE_PAGE

    named = set()
    for index, block in enumerate(page.blocks):
        if block.kind is Kind.HEADING and index != top:
            named.add(index)
            for variant in _variants(page.words(block)):
                yield variant, Origin.HEADING, index
        elif block.kind is Kind.TERM:
            named.add(index)
            yield page.words(block).partition("(")[0], Origin.TERM, index
    for anchor in page.anchors:
        name = anchor.id
        is_slug = anchor.block in named and page.blocks[anchor.block].kind is Kind.HEADING and "." not in name
        if not is_slug and _WORDY_ID.fullmatch(name) and not _GENERATED_ID.match(name):
            parts = name.split(".") if "." in name else name.split("-")
            for ending in {name, parts[-1], " ".join(parts[-2:])}:
                yield ending, Origin.ID, anchor.block
    for span in page.spans:
        if span.style is Style.EMPHASIS and span.end - span.start < 50:
            yield page.text[span.start : span.end], Origin.EMPHASIS, WHOLE_PAGE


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
    bare = _NUMBERING.sub("", heading[:MAX_LABEL_CHARACTERS])
    parts = _SUBTITLE.split(bare)
    return [bare, *parts] if len(parts) > 1 else [bare]
