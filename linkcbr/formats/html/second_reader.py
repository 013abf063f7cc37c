"""A second check of an edit to HTML, by a parser that builds a browser's tree.

lxml reads the pages and so chose the place. Where it is wrong, as about a table inside a link, its own check agrees.
"""

import warnings
from functools import lru_cache

from bs4 import BeautifulSoup, UnusualUsageWarning

from linkcbr.errors import EditError
from linkcbr.formats.html.elements import TAKES_NO_LINK
from linkcbr.formats.html.verify import NEW, letters


def check_as_a_browser(before: str, after: str, phrase: str) -> None:
    """As `check_new_link`."""
    tree = _parse(after)
    links = tree.find_all("a", attrs={NEW: True})
    if len(links) != 1 or letters(links[0].get_text()) != letters(phrase):
        raise EditError("in a browser, a link there would not hold just the phrase; add this link by hand.")
    if within := next((above.name for above in links[0].parents if above.name in TAKES_NO_LINK), None):
        raise EditError(f"in a browser the phrase stands in <{within}>, where no link belongs; link it by hand.")
    links[0].unwrap()
    if tree.decode() != _serialised(before):
        raise EditError("in a browser, a link there would change the page in other ways; add this link by hand.")


@lru_cache(maxsize=1)  # a page often gets several links
def _serialised(html: str) -> str:
    return _parse(html).decode()


def _parse(html: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):  # XHTML, or text that is like a URL
        return BeautifulSoup(html, "html5lib")
