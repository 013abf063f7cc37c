"""How a site's authors write their links, so that a new one looks like theirs."""

from collections import Counter
from functools import cache, cached_property
from typing import NamedTuple

from linkcbr import urls
from linkcbr.edit.positions import Positions
from linkcbr.errors import EditError, PageError
from linkcbr.formats.file import SourceFile
from linkcbr.generators.spelling import Speller, Votes
from linkcbr.model import Page
from linkcbr.names import folder_of
from linkcbr.site import Reach, Site

SAMPLED_PAGES = 40  # for the habits of a site
SAMPLED_NEIGHBOURS = 10  # for those of a part of it
MIN_NEIGHBOURS = 3
RARE_SHARE = 0.1  # of the votes for the site's usual spelling


class _Habits(NamedTuple):
    spellings: Votes  # one page, one vote
    uses_references: bool


class LinkStyle:
    """A new link follows the other links of its file, or else those of the pages around it, or else the site's."""

    def __init__(self, site: Site, positions: Positions) -> None:
        self._site, self._positions = site, positions
        self._speller = Speller(site, positions.generator, positions.source_name)
        self._last: tuple[SourceFile, Votes] | None = None
        self._habits: dict[str, _Habits] = {}  # by folder
        self._linking_in = cache(lambda folder: [page for page in self._linking if page.name.startswith(folder)])

    def href(self, page: Page, file: SourceFile, target: str, fragment: str | None, form: str | None = None) -> str:
        """The href for a link in `file`, the source of `page`, to a page's name or an outside URL.

        `form` is as in `Speller.href`. Raises `EditError` if none is known to work.
        """
        if urls.is_url(target):
            return f"{target}#{file.format.escape(fragment)}" if fragment and "#" not in target else target
        if target not in self._site.pages:
            raise EditError(f"{target} is no longer a page of this site; run `suggest` again.")
        if self._last is None or self._last[0] is not file:
            self._last = file, self._without_strays(self._speller.votes(page, file.source.hrefs))
        votes = [self._last[1], self._habits_around(page).spellings, self._habits_in("").spellings]
        return self._speller.href(page, self._site.pages[target], fragment, votes, file.format.escape, form)

    def uses_references(self, file: SourceFile) -> bool:
        own = file.source.uses_references
        return self._habits_in("").uses_references if own is None else own

    def _without_strays(self, own: Votes) -> Votes:
        """A single link in a spelling that the site hardly uses is no habit of the file."""
        usual = self._habits_in("").spellings
        least = RARE_SHARE * max(usual.values(), default=0)
        return Counter({spelling: count for spelling, count in own.items() if count > 1 or usual[spelling] >= least})

    def _habits_around(self, page: Page) -> _Habits:
        """A generated reference, or a blog, often links in another way than the rest of its site."""
        folder = folder_of(page.name)
        while folder and len(self._linking_in(folder)) < MIN_NEIGHBOURS:
            folder = folder_of(folder[:-1])
        return self._habits_in(folder)

    def _habits_in(self, folder: str) -> _Habits:
        if folder not in self._habits:
            pages = self._linking_in(folder)
            self._habits[folder] = self._habits_of(
                pages[:: len(pages) // (SAMPLED_NEIGHBOURS if folder else SAMPLED_PAGES) + 1]
            )
        return self._habits[folder]

    def _habits_of(self, pages: list[Page]) -> _Habits:
        votes: Votes = Counter()
        by_reference: Counter[bool | None] = Counter()
        for page in pages:
            try:
                source = self._positions.open(page).source
            except (EditError, PageError):
                continue
            own = self._speller.votes(page, source.hrefs)
            votes.update(spelling for spelling in own if own[spelling] == max(own.values()))
            by_reference[source.uses_references] += 1
        return _Habits(votes, by_reference[True] > by_reference[False])

    @cached_property
    def _linking(self) -> list[Page]:
        """The pages that link inside the site. On a blog most do not."""

        def links_inside(page: Page) -> bool:
            found = (self._site.resolve_directly(page, link.href) for link in page.links)
            return any(each.reach is Reach.PAGE and each.target != page.name for each in found)

        return list(filter(links_inside, self._site.pages.values()))
