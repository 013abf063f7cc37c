"""Which link on a page each address in its source belongs to. Footnotes and references put them in other orders."""

import re
from functools import lru_cache

from linkcbr.errors import EditError, PageError
from linkcbr.formats.base import WrittenLink
from linkcbr.formats.file import SourceFile
from linkcbr.formats.html import Html
from linkcbr.hrefs import EMPTY
from linkcbr.model import Page

_MARK = re.compile(r"linkcbrmark(\d+)x")


@lru_cache(maxsize=1)
def shown_links(file: SourceFile, written: tuple[WrittenLink, ...]) -> tuple[Page, dict[WrittenLink, int]]:
    """The file as it reads with a mark for each of these addresses, and the number of the first link with each."""
    try:
        edits = [file.source.address_edit(link, f"linkcbrmark{number}x") for number, link in enumerate(written)]
        page = file.format.read(file.path.name, file.with_edits(edits), file.path)
    except (EditError, PageError):
        return Page("", ""), {}
    marks = ((_MARK.search(link.href), at) for at, link in reversed(list(enumerate(page.links))))
    return page, {written[int(mark[1])]: at for mark, at in marks if mark and int(mark[1]) < len(written)}


def empty_links(file: SourceFile, written: list[WrittenLink], page: Page) -> list[WrittenLink]:
    """Those of the empty addresses in a file of `page` that are links, and no image, anchor or entry of a menu."""
    if not page.includes and len(written) <= max(1, sum(link.href == EMPTY for link in page.links)):
        return written
    from linkcbr.formats.html.empty_links import counts

    read, numbers = shown_links(file, tuple(written))
    is_bare = isinstance(file.format, Html)
    return [link for link in written if link in numbers and counts(read.links[numbers[link]], read.blocks, is_bare)]
