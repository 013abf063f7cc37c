"""Recognising the page that a decision names: under another reading of the site, or after it was renamed."""

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from linkcbr import urls
from linkcbr.errors import LinkcbrError
from linkcbr.model import Kind, Page
from linkcbr.names import bare_path
from linkcbr.site import Reach, Site
from linkcbr.store.cache import digest
from linkcbr.store.decisions import Fingerprint
from linkcbr.store.reviewers import without_addresses
from linkcbr.text.languages import fold

OPENING_LETTERS = 120

_NOT_LETTERS = re.compile(r"[\W_]+")


def heading_of(page: Page) -> str:
    """A first heading, unlike a title, is the same in Markdown and in HTML, and lacks the site's name."""
    title = fold(page.title)
    for block in page.blocks[:12]:
        if block.kind is Kind.HEADING and (words := page.words(block)):
            return words if block.level == 1 or not title or fold(words) in title else page.title
    return page.title


class PageFinder:
    """Finds pages in one state of a site."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def fingerprint(self, name: str) -> Fingerprint | None:
        """What to store with a page's name. An outside link has none."""
        page = self._site.pages.get(name)
        if page is None:
            return None
        heading, opening = _heading_digest(page), _opening_digest(page)
        return Fingerprint(
            without_addresses(page.address),
            heading if self._by_heading.get(heading) else "",
            opening if self._by_opening.get(opening) else "",
        )

    def find(self, name: str, fingerprint: Fingerprint | None) -> str | None:
        """Today's name of the page that was stored as `name`; None if it is gone. A URL is its own name."""
        if urls.is_url(name):
            return name
        known = name if name in self._site.pages else self._by_path.get(bare_path(name))
        if known is None and fingerprint is not None:
            known = self._by_path.get(bare_path(fingerprint.address))
        if known is not None and (fingerprint is None or not self._is_namesake(known, fingerprint)):
            return self._onward(known)
        if fingerprint is None:
            return None
        return self._by_opening.get(fingerprint.opening) or self._by_heading.get(fingerprint.heading) or known

    def named(self, written: str) -> str:
        """The target that a user means by a page's name, address, URL or file, or by an outside URL."""
        name = written.strip().replace("\\", "/")
        if name in self._site.pages:
            return self._onward(name)
        found = self._site.resolve(Page("", ""), name)
        if found.target and (found.reach is Reach.PAGE or (found.reach is Reach.OUTSIDE and urls.is_url(name))):
            return found.target
        if page := name and self.find(name.removeprefix("./").lstrip("/"), None):
            return page
        # A file's path from the working folder ends in the page's name.
        if Path(name).is_file() and (ends := [page for page in self._site.pages if name.endswith("/" + page)]):
            return max(ends, key=len)
        from difflib import get_close_matches

        near = get_close_matches(name, self._site.pages, n=1, cutoff=0)
        raise LinkcbrError(f"this site has no page `{written}`" + (f"; did you mean `{near[0]}`?" if near else "."))

    def _is_namesake(self, name: str, fingerprint: Fingerprint) -> bool:
        """Whether the page has neither the heading nor the opening that it had, so that only its name is the same."""
        page = self._site.pages.get(name)
        if page is None or self._site.is_redirect(name) or not (fingerprint.heading or fingerprint.opening):
            return False
        has_heading = fingerprint.heading and fingerprint.heading == _heading_digest(page)
        return not (has_heading or (fingerprint.opening and fingerprint.opening == _opening_digest(page)))

    def _onward(self, name: str) -> str:
        if not self._site.is_redirect(name):
            return name
        found = self._site.resolve(Page("", ""), urls.escape(name))
        return found.target if found.reach is Reach.PAGE else name

    @cached_property
    def _by_path(self) -> dict[str, str]:
        paths = {old: old for old in self._site.redirects}
        paths |= {page.address: page.name for page in self._site.pages.values()}
        paths |= {name: name for name in self._site.pages}
        return {bare_path(without_addresses(path)): name for path, name in paths.items()}

    @cached_property
    def _by_heading(self) -> dict[str, str | None]:
        return self._by_digest(_heading_digest)

    @cached_property
    def _by_opening(self) -> dict[str, str | None]:
        return self._by_digest(_opening_digest)

    def _by_digest(self, digest_of: Callable[[Page], str]) -> dict[str, str | None]:
        """A digest that two pages share leads to neither."""
        names: dict[str, str | None] = {}
        for page in self._site.pages.values():
            if (value := digest_of(page)) and not self._site.is_redirect(page.name):
                names[value] = None if value in names else page.name
        return names


def _heading_digest(page: Page) -> str:
    return _digest(heading_of(page))


def _opening_digest(page: Page) -> str:
    block = next((block for block in page.blocks if block.kind is Kind.PROSE), None)
    return _digest(page.text[block.start : min(block.end, block.start + 3 * OPENING_LETTERS)]) if block else ""


def _digest(text: str) -> str:
    letters = _NOT_LETTERS.sub("", fold(text))[:OPENING_LETTERS]
    return digest(letters)[:8] if letters else ""
