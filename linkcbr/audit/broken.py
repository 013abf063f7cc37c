"""Broken links and orphans."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, filterfalse

from msgspec import Struct
from msgspec.structs import replace

from linkcbr import urls
from linkcbr.edit.positions import Occurrence, Positions
from linkcbr.hrefs import EMPTY, PAGE, as_written, split_tag
from linkcbr.model import Page, Position
from linkcbr.names import is_page_name
from linkcbr.parallel import can_fork, in_processes
from linkcbr.site import Destination, Reach, Site, is_error_page

# So many links of one kind, to so many places, do not fail on a living site unless linkcbr has misread it.
FLOOD_LINKS, FLOOD_TARGETS = 100, 30
NO_FRAGMENT, EMPTY_LINK = "no such fragment", "empty link"
WORTH_FORKING_PAGES = 200  # with broken links, each of which is parsed again to find their places

_DOWNLOAD = re.compile(r"\.[a-zA-Z]\w{1,3}$")

Locate = Callable[[Page, Sequence[str]], Sequence[Sequence[Occurrence]]]
Faults = dict[str, str]  # why each broken href of a page is broken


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
    unchecked: list[str] = []  # what a crawl could not load, or the hrefs that only a build could follow
    partial: str | None = None  # why a crawl stopped early; an orphan may then be none
    unlinked: list[str] = []  # no text links to them, but a menu that linkcbr cannot read may

    def about(self, page: str | None, part: str) -> "Check":
        """Only the findings on one page, or else on those whose names start with `part`."""

        def is_meant(name: str) -> bool:
            return name == page if page else name.startswith(part)

        return replace(
            self,
            pages=[each for each in self.pages if each.page.startswith(part)],
            broken=[link for link in self.broken if is_meant(link.page)],
            orphans=list(filter(is_meant, self.orphans)),
            unlinked=list(filter(is_meant, self.unlinked)),
        )


class LinkChecker:
    """Follows the links of pages, and notes on the way which pages they reach and what cannot be checked."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._ids = cache(lambda name: frozenset(map(urls.composed, site.pages[name].ids)))
        self._outside: set[str] = set()  # full URLs, which lead there from every page
        self.linked: set[str] = set()
        self.unchecked: set[str] = set()

    def faults(self, page: Page) -> Faults:
        """Why each broken href of the page is broken."""
        site, faults = self._site, {}
        for href in filterfalse(self._outside.__contains__, page.hrefs):
            found = site.resolve(page, href)
            if href == EMPTY:
                faults[href] = EMPTY_LINK
            elif found.reach is Reach.PAGE:
                if found.target != page.name or split_tag(href)[0] == PAGE:
                    self.linked.add(found.target)
                if found.fragment and not _has_fragment(site.pages[found.target], self._ids(found.target), found, href):
                    faults[href] = NO_FRAGMENT
            elif found.reach is Reach.MISSING:
                faults[href] = found.why or ("redirects to a missing page" if found.via else _no_such(found.target))
            elif found.reach is Reach.UNCHECKED:
                self.unchecked.add(found.target)
            elif found.reach is Reach.OUTSIDE and urls.is_url(href):
                self._outside.add(href)
        for href in page.images if site.has_all_files else ():
            if site.resolve_image(page, href).reach is Reach.MISSING:
                faults[href] = "no such image"
        return {href: why for href, why in faults.items() if not site.ignores(href)}


def check(site: Site, positions: Positions) -> Check:
    checker, locate = LinkChecker(site), positions.occurrences
    faults = {name: checker.faults(page) for name, page in site.pages.items()}
    if site.resolver is not None:
        _report_floods_once(site, faults, positions.generator.advice("check"))
    faulty = [site.pages[name] for name, own in faults.items() if own]
    for_each = in_processes if len(faulty) > WORTH_FORKING_PAGES and can_fork() else map
    broken = [link for own in for_each(lambda page: located(page, faults[page.name], locate), faulty) for link in own]
    unlinked = [name for name, page in site.pages.items() if name not in checker.linked and needs_links(site, page)]
    orphans, unlinked = (unlinked, []) if site.is_menu_known else ([], unlinked)
    listed = [Listed(page.name, page.title) for page in site.pages.values()]
    return Check(listed, broken, orphans, sorted(filter(None, checker.unchecked)), site.partial, unlinked)


def located(page: Page, faults: Faults, locate: Locate) -> list[Broken]:
    """The page's `faults` as an author is shown them: once for each place where the href is written."""
    written = locate(page, list(faults)) if faults else []
    places = ([each.position for each in found] for found in written)
    return [
        Broken(page.name, as_written(href), why, place)
        for (href, why), own in zip(faults.items(), places, strict=True)
        for place in own or (None,)
    ]


def misread(site: Site) -> Callable[[str, str], bool]:
    """A test of an href and its fault: whether so many like it fail that linkcbr has probably misread the site."""
    checker = LinkChecker(site)
    kinds = _floods(site, {name: checker.faults(page) for name, page in site.pages.items()}) if site.resolver else {}
    return lambda href, why: _kind_of(href, why == NO_FRAGMENT) in kinds


def _report_floods_once(site: Site, faults: dict[str, Faults], advice: str) -> None:
    """Where most links of one kind fail, keep only the first of them, with the likely cause."""
    for (first_page, first), *others in _floods(site, faults).values():
        for name, href in others:
            del faults[name][href]
        faults[first_page][first] += (
            f", and the same for {len(others):,} more links of its kind, so linkcbr has probably misread how "
            f"this site is built; {advice}, or set `generator` or `ignore-links`"
        )


def _floods(site: Site, faults: dict[str, Faults]) -> dict[str, list[tuple[str, str]]]:
    """For each kind of which most links fail, the page and the href of those that do."""
    failing = defaultdict(list)
    for name, own in faults.items():
        for href, why in own.items():
            failing[_kind_of(href, why == NO_FRAGMENT)].append((name, href))

    written = cache(lambda: Counter(href for page in site.pages.values() for href in (*page.hrefs, *page.images)))

    def is_flood(kind: str, links: list[tuple[str, str]]) -> bool:
        if len(links) < FLOOD_LINKS or len({_place(site, name, href, kind) for name, href in links}) < FLOOD_TARGETS:
            return False
        counts = (count for href, count in written().items() if _kind_of(href, kind == "#") == kind)
        return all(total < 2 * len(links) for total in accumulate(counts))  # which stops once enough others are seen

    return {kind: links for kind, links in failing.items() if is_flood(kind, links)}


def _place(site: Site, name: str, href: str, kind: str) -> str:
    """What counts as one cause. A page that moved is one, however many of its sections are linked to."""
    return href if kind == "#" else site.resolve(site.pages[name], href).target


def _kind_of(href: str, by_fragment: bool) -> str:
    """What links have in common that a generator follows in one way."""
    form, target = split_tag(href)
    if urls.has_host(target) or form == PAGE or href == EMPTY:
        return "other"
    if by_fragment:
        return "#" if "#" in target else ""
    path = target.partition("#")[0]
    return f"{form} {path[:1] if path[:1] in '/{@' else '.'} {_no_such(path)} {is_page_name(path)}"


def _no_such(path: str) -> str:
    is_download = _DOWNLOAD.search(path) and not is_page_name(path)
    return "no such file" if is_download else "no such page"


def needs_links(site: Site, page: Page) -> bool:
    """Whether readers should be able to reach the page by a link."""
    return not (page is site.home or is_error_page(page) or site.is_redirect(page.name) or page.meta.state == "draft")


def _has_fragment(page: Page, ids: frozenset[str], found: Destination, href: str) -> bool:
    """As in the HTML standard: by id as written or decoded, or the top. Text directives and routes need no id."""
    name = found.fragment.partition(":~:")[0]
    if name in ids or page.has_unseen_ids or name.lower() in ("", "top") or name.startswith(("/", "!")):
        return True
    return href.partition("#")[2] in ids
