"""How a site's authors write their links, so that a new one looks like theirs."""

from collections import Counter
from functools import cached_property

from linkcbr import urls
from linkcbr.edit.positions import Positions
from linkcbr.errors import EditError, PageError
from linkcbr.formats.file import SourceFile
from linkcbr.generators.spelling import Speller, Votes
from linkcbr.model import Page
from linkcbr.site import Reach, Site

SAMPLED_PAGES = 40  # for the habits of a site


class LinkStyle:
    """A new link follows the other links of its file, or those of the site where they do not tell."""

    def __init__(self, site: Site, positions: Positions) -> None:
        self._site, self._positions = site, positions
        self._speller = Speller(site, positions.generator, positions.source_name)
        self._last: tuple[SourceFile, Votes] | None = None

    def href(self, page: Page, file: SourceFile, target: str, fragment: str | None, form: str | None = None) -> str:
        """The href for a link in `file`, the source of `page`, to a page's name or an outside URL.

        `form` is as in `Speller.href`. Raises `EditError` if none is known to work.
        """
        if urls.is_url(target):
            return f"{target}#{file.format.escape(fragment)}" if fragment and "#" not in target else target
        if target not in self._site.pages:
            raise EditError(f"{target} is no longer a page of this site; run `suggest` again.")
        if self._last is None or self._last[0] is not file:
            self._last = file, self._speller.votes(page, file.source.hrefs)
        votes = [self._last[1], self._habits[0]]
        return self._speller.href(page, self._site.pages[target], fragment, votes, file.format.escape, form)

    def uses_references(self, file: SourceFile) -> bool:
        own = file.source.uses_references
        return self._habits[1] if own is None else own

    def _links_inside(self, page: Page) -> bool:
        """On a blog most pages link only to other sites, and show nothing of how its own pages are named."""
        found = (self._site.resolve_directly(page, link.href) for link in page.links)
        return any(each.reach is Reach.PAGE and each.target != page.name for each in found)

    @cached_property
    def _habits(self) -> tuple[Votes, bool]:
        """How the site spells its links, and whether most pages link by reference."""
        linking = [page for page in self._site.pages.values() if self._links_inside(page)]
        votes: Votes = Counter()
        by_reference: Counter[bool | None] = Counter()
        for page in linking[:: len(linking) // SAMPLED_PAGES + 1]:
            try:
                source = self._positions.open(page).source
            except (EditError, PageError):
                continue
            own = self._speller.votes(page, source.hrefs)
            votes.update(spelling for spelling in own if own[spelling] == max(own.values()))  # one page, one vote
            by_reference[source.uses_references] += 1
        return votes, by_reference[True] > by_reference[False]
