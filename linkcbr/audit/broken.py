"""Broken links and orphans."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from msgspec import Struct

from linkcbr import urls
from linkcbr.model import Page, Position
from linkcbr.site import Destination, Reach, Site, is_error_page, is_markdown_name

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


def check(site: Site, locate: Locate, pages: Iterable[Page] | None = None) -> Check:
    """With `pages`, only their links are followed, so the orphans mean nothing."""
    ids = cache(lambda name: frozenset(map(urls.composed, site.pages[name].ids)))
    broken: list[Broken] = []
    linked, unchecked = set(), set()
    for page in site.pages.values() if pages is None else pages:
        faults = {}
        for href in page.hrefs:
            found = site.resolve(page, href)
            if found.reach is Reach.PAGE:
                if found.target != page.name:
                    linked.add(found.target)
                if found.fragment and not _has_fragment(site.pages[found.target], ids(found.target), found, href):
                    faults[href] = "no such fragment"
            elif found.reach is Reach.MISSING:
                faults[href] = _why_missing(site, found)
            elif found.reach is Reach.UNCHECKED:
                unchecked.add(found.target)
        places = locate(page, list(faults)) if faults else []
        broken += [Broken(page.name, *fault, place) for fault, place in zip(faults.items(), places, strict=True)]
    orphans = [page.name for page in site.pages.values() if page.name not in linked and needs_links(site, page)]
    return Check(
        [Listed(p.name, p.title) for p in site.pages.values()], broken, orphans, sorted(unchecked), site.partial
    )


def needs_links(site: Site, page: Page) -> bool:
    """Whether readers should be able to reach the page by a link."""
    return not (page is site.home or is_error_page(page) or site.is_redirect(page.name) or page.meta.state == "draft")


def _why_missing(site: Site, found: Destination) -> str:
    if not found.via:
        return "no such page"
    is_source = found.via in site.files and is_markdown_name(found.via)
    return "the build leaves this page out" if is_source else "redirects to a missing page"


def _has_fragment(page: Page, ids: frozenset[str], found: Destination, href: str) -> bool:
    """As in the HTML standard: by id as written or decoded, or the top. Text directives and routes need no id."""
    name = found.fragment.partition(":~:")[0]
    if name in ids or page.has_unseen_ids or name.lower() in ("", "top") or name.startswith(("/", "!")):
        return True
    return href.partition("#")[2] in ids
