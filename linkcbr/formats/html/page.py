"""From the bytes of an HTML file to a `Page`."""

import re
import threading
from collections import Counter

from lxml import etree
from w3lib.encoding import html_to_unicode

from linkcbr.errors import PageError
from linkcbr.formats.html.content import read_content
from linkcbr.formats.html.elements import switch_in
from linkcbr.formats.html.empty_links import mark_bare_links, with_empty_links
from linkcbr.formats.html.metadata import read_meta, read_title
from linkcbr.hrefs import EMPTY
from linkcbr.model import Page

MAX_NESTING = 2048  # libxml2's own limit

# Separate queries: libxml2 takes quadratic time to merge a union.
_HREFS = etree.XPath("/descendant::a/@href", smart_strings=False)
_IDS = etree.XPath("/descendant::*/@id", smart_strings=False)
_NAMES = etree.XPath("/descendant::a/@name", smart_strings=False)
_IMAGES = etree.XPath("/descendant::img/@src", smart_strings=False)
_SERVER_CODE = re.compile(r"<[?%](?!xml)")
_COMMENT = re.compile(r"<!--([^<>]{1,80}?)-->")

_thread = threading.local()  # lxml parses in parallel only with one parser for each thread


def decode(data: bytes, content_type: str | None = None) -> str:
    """The text of a page, decoded as a browser would."""
    text = html_to_unicode(content_type, data)[1]
    if "\0" in text[:8192]:
        raise PageError("it holds binary data, not text")
    return text


def read_html(
    name: str, html: str, *, address: str | None = None, selector: str | None = None, outline: bool = False,
    bare_links: bool = True,
) -> Page:  # fmt: skip
    """`selector` names the content, which is otherwise found. An `outline` leaves the content out.

    With `bare_links`, an `<a>` in prose without any attribute is an empty link.
    """
    if not outline and "linkcbr" in html:
        html = _COMMENT.sub(lambda found: switch_in(found[1]) or found[0], html)
    if _SERVER_CODE.search(html):
        from linkcbr.formats.html.server_code import without_server_code

        html = without_server_code(html)
    root = _parse(html)
    address = name if address is None else address
    if root is None:
        return Page(name, address)
    embedded = (element.get("href") or element.get("src") for element in root.iter("area", "frame", "iframe"))
    hrefs = Counter([*_HREFS(root), *filter(None, embedded)])
    content = None
    if (bare_links and mark_bare_links(root)) | bool(hrefs.pop(EMPTY, 0)):  # only the content tells which count
        content = with_empty_links(read_content(root, selector))
        hrefs.update(link.href for link in content.links if link.href == EMPTY)
    head = (name, address, read_title(root), read_meta(root), tuple(hrefs), (*_IDS(root), *_NAMES(root)))
    images = tuple(dict.fromkeys(src for src in _IMAGES(root) if src and not src.startswith("data:")))
    if outline:
        return Page(*head, images=images)
    content = content or read_content(root, selector)
    hrefs.subtract(link.href for link in content.links)
    navigation = tuple(href for href, count in hrefs.items() if count > 0 and href[:1] != "#")
    return Page(*head, False, *content, navigation, images)


def _parse(html: str) -> etree._Element | None:
    if not hasattr(_thread, "parser"):
        _thread.parser = etree.HTMLParser(
            encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
        )
    try:
        root: etree._Element | None = etree.fromstring(html.encode(errors="replace"), _thread.parser)
    except etree.XMLSyntaxError:  # an empty file
        return None
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in _thread.parser.error_log):
        raise PageError(f"its tags nest more than {MAX_NESTING} deep")
    if root is not None:
        root.extend(list(root.itersiblings()))  # what follows </html> is shown too
        etree.strip_elements(root, "template", with_tail=False)
    return root
