"""Empty links: words that their author wants linked, without saying where to."""

from lxml import etree

from linkcbr.formats.html.content import Content
from linkcbr.hrefs import EMPTY
from linkcbr.model import Kind, Link

MAX_CHARACTERS = 200  # an `<a>` with more was most likely never closed

_BARE = EMPTY + "bare"
_WITHOUT_ATTRIBUTES = etree.XPath(f"/descendant::a[not(@*)][string-length(normalize-space()) <= {MAX_CHARACTERS}]")


def mark_bare_links(root: etree._Element) -> bool:
    """Have each `<a>` without attributes read as a link for now. Returns whether there is one."""
    bare: list[etree._Element] = _WITHOUT_ATTRIBUTES(root)
    for element in bare:
        element.set("href", _BARE)
    return bool(bare)


def with_empty_links(content: Content) -> Content:
    """An empty link needs words. An `<a>` must also stand in prose, as elsewhere it is a menu's current entry."""
    links = []
    for link in content.links:
        if link.href not in (EMPTY, _BARE):
            links.append(link)
        elif link.block >= 0 and (link.href == EMPTY or content.blocks[link.block].kind is Kind.PROSE):
            links.append(Link(EMPTY, link.start, link.end, link.block))
    return content._replace(links=tuple(links))
