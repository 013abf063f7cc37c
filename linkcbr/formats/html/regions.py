"""Telling a page's own content from the navigation around it, by its markup alone.

What markup does not give away is found later, by comparing pages: see `template.py`.
"""

import re
from functools import lru_cache

from lxml import etree

from linkcbr.errors import LinkcbrError

Element = etree._Element

CHROME_ROLES = {"navigation", "banner", "contentinfo", "search", "complementary", "menu", "menubar", "dialog"}
_CHROME_WORDS = (
    r"(?:top|main|sub|site|side|global|page|local|sphinx)?"
    r"(?:nav|navbar|navigation|navheader|navfooter|menu|menubar|sidebar|toc|toctree|breadcrumbs?|footer|pagination|"
    r"pager|masthead|related|comments|skip|nosearch|noindex|excerpt)"
)
_CHROME_CLASS = re.compile(rf"(?:^|[\s_-]){_CHROME_WORDS}(?:$|[\s_-])", re.IGNORECASE)
_CHROME_ID = re.compile(rf"(?:(?:top|main|site|side|global|page|left|right)[_-])?{_CHROME_WORDS}", re.IGNORECASE)

_MAIN_BY_ROLE = etree.XPath("/descendant::*/@role[. = 'main']/..")
_LENGTH = etree.XPath("string-length(normalize-space())")
_HOLDS_TITLE = etree.XPath("boolean(descendant::h1[not(descendant::a[not(starts-with(@href, '#'))])])")


class Regions:
    """The `roots` of one page's content, and a test for the navigation within them."""

    def __init__(self, document: Element, selector: str | None) -> None:
        chosen = _outermost(compile_selector(selector)(document)) if selector else []
        self.roots = chosen or _semantic_roots(document)
        self._is_marked = bool(self.roots)
        self.roots = self.roots or [document]
        self._length: float | None = None

    def is_chrome(self, element: Element, tag: str) -> bool:
        """Whether a block element is navigation or the like, rather than a wrapper that is named after some."""
        if tag == "nav":
            return True
        classes = element.get("class")
        if tag == "footer" or (tag in ("aside", "header") and not self._is_marked):
            return not self._holds_content(element)
        suspect = (classes is not None and _is_chrome_class(classes)) or element.get("role") in CHROME_ROLES
        if not suspect and not self._is_marked and tag != "section" and classes != "section":
            name = element.get("id")
            suspect = name is not None and _CHROME_ID.fullmatch(name) is not None
        return suspect and not self._holds_content(element)

    def _holds_content(self, element: Element) -> bool:
        if element in self.roots or (element.tag != "header" and self._is_marked and _HOLDS_TITLE(element)):
            return True
        if next(element.iter("p", "br", "h1"), None) is None:
            return False
        if self._length is None:
            self._length = sum(_LENGTH(root) for root in self.roots)
        length = _LENGTH(element)
        if element.tag == "header" and _HOLDS_TITLE(element):
            return True
        return bool(2 * length > self._length and 2 * sum(_LENGTH(a) for a in element.iter("a")) < length)


@lru_cache(maxsize=8)
def compile_selector(selector: str) -> etree.XPath:
    from lxml.cssselect import CSSSelector, SelectorError

    try:
        return CSSSelector(selector, translator="html")
    except SelectorError as error:
        raise LinkcbrError(f"the setting `content` must be a CSS selector, such as `div.post` ({error}).") from None


@lru_cache(maxsize=4096)
def _is_chrome_class(classes: str) -> bool:
    return _CHROME_CLASS.search(classes) is not None and "admonition" not in classes


def _semantic_roots(document: Element) -> list[Element]:
    """The main element; or the one article in it, or on the page, that has the title and most of the text."""
    mains = _outermost(list(document.iter("main")) or _MAIN_BY_ROLE(document))
    scope = mains[0] if len(mains) == 1 else document
    titled = _outermost([article for article in scope.iter("article") if next(article.iter("h1"), None) is not None])
    if len(titled) == 1:
        paragraphs = sum(1 for _ in titled[0].iter("p"))
        if 2 * paragraphs > sum(1 for _ in scope.iter("p")):
            return titled
    return mains


def _outermost(elements: list[Element]) -> list[Element]:
    found = set(elements)
    return [element for element in elements if found.isdisjoint(element.iterancestors())]
