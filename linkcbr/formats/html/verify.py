"""The check of every edit: the same document, with one more link in a place where a link may stand."""

import re

from lxml import etree

from linkcbr.errors import EditError
from linkcbr.formats.html.elements import TAKES_NO_LINK
from linkcbr.formats.visible import squeezed

CROSSES_MARKUP = "the phrase crosses the edge of other markup; add this link by hand."
NEW = "data-new-link"  # the attribute that marks the link under test


def check_new_link(before: str, after: str, phrase: str) -> None:
    """`after` must be the document `before` but for the marked link, which holds `phrase` where a link may stand."""
    old, new = _parse(before), _parse(after)
    links = new.xpath(f"//a[@{NEW}]")
    if len(links) != 1 or letters("".join(links[0].itertext())) != letters(phrase):
        raise EditError("a link there would not hold just the phrase; add this link by hand.")
    if within := next((above.tag for above in links[0].iterancestors() if above.tag in TAKES_NO_LINK), None):
        raise EditError(f"the phrase stands in <{within}>, where no link belongs; choose other words by hand.")
    if links[0].find(".//a") is not None:
        raise EditError("the phrase holds a link already; choose other words by hand.")
    links[0].tag = NEW
    etree.strip_tags(new, NEW)
    if _serialised(new) != _serialised(old):
        raise EditError("a link there would change the page in other ways; add this link by hand.")


def marked_new(html: str, at: int) -> str:
    """`html` with the `<a` at this offset marked for `check_new_link`."""
    return f"{html[: at + 2]} {NEW}{html[at + 2 :]}"


def letters(text: str) -> str:
    """A built page may have other quotes and dashes than its source."""
    return re.sub(r"[\W_]+", "", text) or squeezed(text)


def _parse(html: str) -> etree._Element:
    root = etree.fromstring(html.encode(errors="replace") or b"<p>", etree.HTMLParser(encoding="utf-8", huge_tree=True))
    return etree.Element("html") if root is None else root


def _serialised(root: etree._Element) -> list[bytes]:
    return [etree.tostring(top, method="html") for top in (root, *root.itersiblings())]
