"""How a site's pages link to one another: backlinks, click depth and PageRank."""

from collections import deque
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from linkcbr.model import Kind, Link, Page
from linkcbr.site import Destination, Reach, Site, is_error_page

if TYPE_CHECKING:
    from linkcbr.propose.index.editions import Editions

DAMPING = 0.85
RANK_ROUNDS = 60  # the error shrinks by DAMPING each round


class ContentLink(Struct, frozen=True, gc=False):
    """A link that is the page's own, rather than its template's."""

    link: Link
    leads_to: Destination
    is_prose: bool  # in a sentence, rather than a list or a table of contents


class LinkMap:
    """Each part is worked out when it is first asked for. `destinations` and `depths` need only outlines."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.pages = {
            name: page for name, page in site.pages.items() if not site.is_redirect(name) and not is_error_page(page)
        }

    @cached_property
    def destinations(self) -> dict[str, dict[str, Destination]]:
        """Where each href of each page leads, navigation included."""
        resolve = self.site.resolve
        return {name: {href: resolve(page, href) for href in page.hrefs} for name, page in self.pages.items()}

    @cached_property
    def editions(self) -> "Editions":
        from linkcbr.propose.index.editions import Editions

        return Editions(self.site, None)

    @cached_property
    def without_template(self) -> dict[str, Page]:
        from linkcbr.read.template import Template

        templates = {edition: Template(pages) for edition, pages in self.editions.pages.items()}
        return {
            name: templates[self.editions.of(page)].strip(page) if page.text else page
            for name, page in self.pages.items()
        }

    @cached_property
    def content(self) -> dict[str, list[ContentLink]]:
        return {name: self._content_links(page) for name, page in self.without_template.items()}

    @cached_property
    def targets(self) -> dict[str, list[str]]:
        """The other pages that each page's content links to."""
        return {name: self._pages_among(name, links) for name, links in self.content.items()}

    @cached_property
    def backlinks(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {name: [] for name in self.pages}
        for name, targets in self.targets.items():
            for target in targets:
                found[target].append(name)
        return found

    @cached_property
    def linked_from_prose(self) -> set[str]:
        return {
            target
            for name, links in self.content.items()
            for target in self._pages_among(name, [link for link in links if link.is_prose])
        }

    @cached_property
    def depths(self) -> dict[str, int]:
        """The fewest clicks from the home page, by any link. A page that cannot be reached has no entry."""
        if (home := self.site.home) is None:
            return {}
        start = self.site.resolve(home, home.meta.redirect).target if home.meta.redirect else home.name
        depths = {start: 0} if start in self.pages else {}
        pending = deque(depths)
        while pending:
            name = pending.popleft()
            for found in self.destinations[name].values():
                if found.target not in depths and found.reach is Reach.PAGE and found.target in self.pages:
                    depths[found.target] = depths[name] + 1
                    pending.append(found.target)
        return depths

    @cached_property
    def ranks(self) -> dict[str, float]:
        """PageRank over content links, scaled so that the average page has 1."""
        import numpy as np

        numbers = {name: number for number, name in enumerate(self.pages)}
        edges = [(numbers[name], numbers[target]) for name, targets in self.targets.items() for target in targets]
        sources, targets = np.array(edges, int).reshape(-1, 2).T
        shares = DAMPING / np.bincount(sources, minlength=len(numbers))[sources]
        ranks = np.ones(len(numbers))
        for _ in range(RANK_ROUNDS if edges else 0):
            passed = np.bincount(targets, ranks[sources] * shares, len(numbers))
            ranks = passed + 1 - passed.mean()  # what no link passes on is shared by all pages
        return dict(zip(numbers, ranks.round(3).tolist(), strict=True))

    def _content_links(self, page: Page) -> list[ContentLink]:
        known, links = self.destinations[page.name], []
        for link in page.links:
            kind = page.blocks[link.block].kind if link.block >= 0 else Kind.ITEM
            if kind is not Kind.TEMPLATE:
                found = known.get(link.href) or self.site.resolve(page, link.href)
                links.append(ContentLink(link, found, kind is Kind.PROSE))
        return links

    def _pages_among(self, name: str, links: list[ContentLink]) -> list[str]:
        targets = dict.fromkeys(link.leads_to.target for link in links if link.leads_to.reach is Reach.PAGE)
        return [target for target in targets if target != name and target in self.pages]
