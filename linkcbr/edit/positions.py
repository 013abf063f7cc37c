"""The source files of one site's pages, and places in them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr.config import Settings
from linkcbr.model import Page, Position, Proposal, Quote
from linkcbr.parallel import in_processes
from linkcbr.site import Site

if TYPE_CHECKING:
    from linkcbr.edit.sources import SourceMap

WORTH_FORKING_CHARACTERS = 2_000_000


class Positions:
    """`read_from` gives the file that a page was read from, which is its source unless the settings name others."""

    def __init__(self, site: Site, settings: Settings, read_from: Callable[[str], Path | None]) -> None:
        self.site, self._settings, self._read_from = site, settings, read_from

    def source_of(self, page: Page) -> Path | None:
        return self._source_map.source_of(page) if self._source_map else self._read_from(page.name)

    def of_phrases(self, proposals: list[Proposal]) -> list[Proposal]:
        """The same proposals, each with its `source` if it has one."""
        by_page = defaultdict(list)
        for proposal in proposals:
            if proposal.quote:
                by_page[proposal.page].append((proposal.id, proposal.quote))

        def locate(name: str) -> dict[str, Position | None]:
            ids, quotes = zip(*by_page[name], strict=True)
            return dict(zip(ids, self.of_quotes(self.site.pages[name], quotes), strict=True))

        is_large = sum(len(self.site.pages[name].text) for name in by_page) > WORTH_FORKING_CHARACTERS
        found = in_processes(locate, list(by_page)) if is_large and not self._source_map else map(locate, by_page)
        places = {key: place for of_page in found for key, place in of_page.items()}
        return [replace(proposal, source=places.get(proposal.id)) for proposal in proposals]

    def of_quotes(self, page: Page, quotes: Sequence[Quote]) -> Sequence[Position | None]:
        from linkcbr.edit.locate import locate_quotes

        path = self.source_of(page)
        return locate_quotes(path, quotes, self._settings.content) if path else [None] * len(quotes)

    def of_hrefs(self, page: Page, hrefs: Sequence[str]) -> Sequence[Position | None]:
        from linkcbr.edit.locate import locate_hrefs

        path = self.source_of(page)
        return locate_hrefs(path, hrefs) if path else [None] * len(hrefs)

    @cached_property
    def _source_map(self) -> "SourceMap | None":
        if self._settings.source is None:
            return None
        from linkcbr.edit.sources import SourceMap

        return SourceMap(Path(self._settings.source).absolute(), self.site)
