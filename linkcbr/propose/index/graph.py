"""Which page links to which, with pages and outside URLs as numbers."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from linkcbr import urls
from linkcbr.arrays import Sparse, integers, owners
from linkcbr.model import Kind, Page
from linkcbr.propose.index.editions import original_of
from linkcbr.site import Reach, Site

NOWHERE = -1
RARE_NAVIGATION = 12  # on no more pages than this, a link in the navigation is a "next" or an "up", not a menu

# A generator fills in such text from the target, so it says nothing of the words that authors choose.
_NUMBERED = re.compile(r"[A-ZÀ-Þ][^\W\d]{3,}\s(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*(?:$|[.,:]\s)")
_LOCAL = re.compile(r"https?://(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])[:/]")  # an example in a tutorial
_PARTS_OF_BOOKS = ("Sec", "Cha", "Par", "App", "Tab", "Fig", "Ex", "Ab", "Kap", "Teil", "Anh", "Ann", "Cap", "Bei")


class Role(IntEnum):
    PROSE = 0  # made by an author, in a sentence
    LISTED = 1
    NAVIGATION = 2


class Edge(Struct, frozen=True, gc=False):
    """One of `Page.links`, resolved."""

    target: int
    fragment: str
    role: Role
    text: str


class Accepted(NamedTuple):
    """A proposal that a reviewer said yes to. It teaches like a link, written or not."""

    page: str
    target: str
    phrase: str | None


class LinkGraph:
    """Pages are numbered in their order, and outside URLs after them."""

    def __init__(self, site: Site, pages: Sequence[Page], accepted: Iterable[Accepted] = ()) -> None:
        self.page_count = len(pages)
        self.names = [page.name for page in pages]
        self.numbers = {name: number for number, name in enumerate(self.names)}
        for page in site.pages.values():  # a link to a copy is a link to its original
            if page.name not in self.numbers and (original := original_of(site, page)) and original in self.numbers:
                self.numbers[page.name] = self.numbers[original]
        self._is_closed = False
        self.edges = [self.edges_of(site, page) for page in pages]
        self._is_closed = True
        self.shape = (len(pages), len(self.names))
        self.accepted = [
            (self.numbers[page], Edge(self.number_of(target), "", Role.PROSE, phrase or ""))
            for page, target, phrase in accepted
            if page in self.numbers and self.number_of(target) != NOWHERE
        ]
        self.unwritten = {
            (number, edge.target)
            for number, edge in self.accepted
            if all(written.target != edge.target for written in self.edges[number])
        }
        taught = [list(edges) for edges in self.edges]
        for number, edge in self.accepted:
            taught[number].append(edge)
        own = np.arange(len(pages))
        self.prose = self.matrix(taught, own, Role.PROSE)
        self.listed = self.matrix(self.edges, own, Role.LISTED)
        navigation = self._navigation(site, pages)
        is_rare = navigation.column_counts[navigation.columns] <= min(RARE_NAVIGATION, len(pages) // 4)
        navigation = navigation.where(is_rare)
        self.adjacent = navigation.where(navigation.row_counts[navigation.rows] <= RARE_NAVIGATION)

    def number_of(self, target: str) -> int:
        """Of a page's name or an outside URL; `NOWHERE` if it is unknown."""
        return self.numbers.get(_outside_key(target) if urls.is_url(target) else target, NOWHERE)

    def edges_of(self, site: Site, page: Page) -> list[Edge]:
        """One for each of `page.links`, in their order."""
        edges = []
        for link in page.links:
            found, text = site.resolve(page, link.href), page.words(link)
            kind = page.blocks[link.block].kind if link.block >= 0 else Kind.ITEM
            role = Role.PROSE if kind is Kind.PROSE else Role.NAVIGATION if kind is Kind.TEMPLATE else Role.LISTED
            if text.startswith(_PARTS_OF_BOOKS) and _NUMBERED.match(text):
                role, text = max(role, Role.LISTED), ""
            if found.reach is Reach.PAGE:
                target = self.numbers.get(found.target, NOWHERE)
            elif found.reach is Reach.OUTSIDE and role is not Role.NAVIGATION and not _LOCAL.match(found.target):
                target = self._number_outside(found.target)
            else:
                target = NOWHERE
            edges.append(Edge(target, found.fragment, role, text))
        return edges

    def matrix(self, edges: Sequence[Sequence[Edge]], own: Iterable[int], *roles: Role) -> Sparse:
        """A row for each list of edges, marking their targets but for the page itself."""
        targets = [
            [edge.target for edge in found if edge.role in roles and edge.target not in (NOWHERE, page)]
            for page, found in zip(own, edges, strict=True)
        ]
        return self._marking(targets)

    def _navigation(self, site: Site, pages: Sequence[Page]) -> Sparse:
        """Long menus are skipped: resolving them is most of the work, and they say nothing of one page."""
        targets = []
        for number, page in enumerate(pages):
            hrefs = page.navigation if len(page.navigation) <= 4 * RARE_NAVIGATION else ()
            found = (self.numbers.get(site.resolve(page, href).target, NOWHERE) for href in hrefs)
            targets.append([target for target in found if target not in (NOWHERE, number)])
        return self._marking(targets)

    def _marking(self, targets: list[list[int]]) -> Sparse:
        rows = owners(targets)
        return Sparse.marking(rows, integers(t for found in targets for t in found), (len(targets), self.shape[1]))

    def _number_outside(self, url: str) -> int:
        key = _outside_key(url)
        if key not in self.numbers and not self._is_closed:
            self.numbers[key] = len(self.names)
            self.names.append(url)
        return self.numbers.get(key, NOWHERE)


def _outside_key(url: str) -> str:
    return "//" + urls.without_scheme(url).rstrip("/")
