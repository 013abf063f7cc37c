"""Broken links and orphans."""

from collections.abc import Callable, Sequence
from functools import cache

from msgspec import Struct

from linkcbr import urls
from linkcbr.hrefs import as_written
from linkcbr.model import Page, Position
from linkcbr.site import Destination, Reach, Site, is_error_page

Locate = Callable[[Page, Sequence[str]], Sequence[Position | None]]


class Listed(Struct, frozen=True):
    page: str
    title: str


class Broken(Struct, frozen=True):
    page: str
    href: str
    why: str
    source: Position | None = None


class Check(Struct, frozen=True):
    pages: list[Listed]
    broken: list[Broken]
    orphans: list[str]
    unchecked: list[str] = []  # what a crawl was linked to and could not load
    partial: str | None = None  # why a crawl stopped early; an orphan may then be none


class LinkChecker:
    """Follows the links of pages, and notes on the way which pages they reach and what cannot be checked."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._ids = cache(lambda name: frozenset(map(urls.composed, site.pages[name].ids)))
        self.linked: set[str] = set()
        self.unchecked: set[str] = set()

    def faults(self, page: Page) -> dict[str, str]:
        """Why each broken href of the page is broken."""
        site, faults = self._site, {}
        for href in page.hrefs:
            found = site.resolve(page, href)
            if found.reach is Reach.PAGE:
                if found.target != page.name:
                    self.linked.add(found.target)
                if found.fragment and not _has_fragment(site.pages[found.target], self._ids(found.target), found, href):
                    faults[href] = "no such fragment"
            elif found.reach is Reach.MISSING:
                faults[href] = found.why or ("redirects to a missing page" if found.via else "no such page")
            elif found.reach is Reach.UNCHECKED:
                self.unchecked.add(found.target)
        return faults


def check(site: Site, locate: Locate) -> Check:
    checker = LinkChecker(site)
    broken = [link for page in site.pages.values() for link in located(page, checker.faults(page), locate)]
    orphans = [page.name for page in site.pages.values() if page.name not in checker.linked and needs_links(site, page)]
    listed = [Listed(page.name, page.title) for page in site.pages.values()]
    return Check(listed, broken, orphans, sorted(checker.unchecked), site.partial)


def located(page: Page, faults: dict[str, str], locate: Locate) -> list[Broken]:
    """The page's `faults` as an author is shown them."""
    places = locate(page, list(faults)) if faults else []
    return [
        Broken(page.name, as_written(href), why, place)
        for (href, why), place in zip(faults.items(), places, strict=True)
    ]


def needs_links(site: Site, page: Page) -> bool:
    """Whether readers should be able to reach the page by a link."""
    return not (page is site.home or is_error_page(page) or site.is_redirect(page.name) or page.meta.state == "draft")


def _has_fragment(page: Page, ids: frozenset[str], found: Destination, href: str) -> bool:
    """As in the HTML standard: by id as written or decoded, or the top. Text directives and routes need no id."""
    name = found.fragment.partition(":~:")[0]
    if name in ids or page.has_unseen_ids or name.lower() in ("", "top") or name.startswith(("/", "!")):
        return True
    return href.partition("#")[2] in ids
