"""Empty links: words that their author wants linked, without saying where to."""

from collections.abc import Sequence

from lxml import etree

from linkcbr.formats.html.content import Content
from linkcbr.hrefs import EMPTY
from linkcbr.model import Block, Kind, Link

MAX_CHARACTERS = 300  # an `<a>` with more was most likely never closed

_BARE = EMPTY + "bare"
_WITHOUT_ATTRIBUTES = etree.XPath(f"/descendant::a[not(@*)][string-length() <= {MAX_CHARACTERS}]")


def mark_bare_links(root: etree._Element) -> bool:
    """Have each `<a>` without attributes read as a link for now. Returns whether there is one."""
    bare: list[etree._Element] = _WITHOUT_ATTRIBUTES(root)
    for element in bare:
        element.set("href", _BARE)
    return bool(bare)


def with_empty_links(content: Content) -> Content:
    """Without the bare and empty ones that do not count."""
    links = []
    for link in content.links:
        if link.href not in (EMPTY, _BARE):
            links.append(link)
        elif counts(link, content.blocks, is_bare=link.href == _BARE):
            links.append(Link(EMPTY, link.start, link.end, link.block))
    return content._replace(links=tuple(links))


def counts(link: Link, blocks: Sequence[Block], is_bare: bool) -> bool:
    """An empty link needs words. A bare `<a>` must also stand in prose, as elsewhere it is a menu's current entry."""
    if link.block < 0:
        return False
    return not is_bare or (blocks[link.block].kind is Kind.PROSE and link.end - link.start <= MAX_CHARACTERS)
