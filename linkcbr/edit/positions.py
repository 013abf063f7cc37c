"""The source files of one site's pages, and places in them. Where there is any doubt, there is no position."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from linkcbr import hrefs, urls
from linkcbr.config import Settings
from linkcbr.edit.shown_links import empty_links
from linkcbr.edits import Extent
from linkcbr.errors import EditError, PageError
from linkcbr.formats.base import Format, WrittenLink
from linkcbr.formats.file import SourceFile
from linkcbr.formats.html import Html
from linkcbr.formats.markdown import Markdown
from linkcbr.generators.base import Generator
from linkcbr.model import Page, Position, Proposal, Quote
from linkcbr.names import HTML_SUFFIXES
from linkcbr.parallel import in_processes
from linkcbr.read.location import generator_of
from linkcbr.read.reader import Reader
from linkcbr.site import Site
from linkcbr.sources import Sources, beside, shown_path

if TYPE_CHECKING:
    from linkcbr.edit.source_map import SourceMap

WORTH_FORKING_CHARACTERS = 2_000_000


class Occurrence(NamedTuple):
    """One place where a page's link is written: in its own file, in one that it includes, or in a menu."""

    file: SourceFile
    link: WrittenLink

    @property
    def position(self) -> Position:
        return self.file.position(self.link.address.start)


class Positions:
    """A page's source is the file that it was read from, unless the settings name the sources of a built site."""

    def __init__(
        self, site: Site, settings: Settings, reader: Reader, sources: Sources, earlier: "Positions | None" = None
    ) -> None:
        """What `earlier` found, in another state of the site, is kept for the files that have not changed."""
        self.site, self._settings, self._reader, self._sources = site, settings, reader, sources
        self._last: SourceFile | None = None  # an editor asks about one page several times over
        self._places: dict[str, tuple[object, dict[Quote, Position | None]]] = earlier._places if earlier else {}

    @cached_property
    def generator(self) -> Generator:
        """The one that the source files are written for."""
        settings = self._settings
        if settings.source is None and self._reader.generator is not None:
            return self._reader.generator
        folders = [path.absolute().parent for path in map(self._reader.source_of, self.site.pages) if path]
        folder = Path(settings.source or os.path.commonpath(folders or [Path.cwd()])).absolute()
        return generator_of(folder, self._sources, settings.generator)

    def source_of(self, page: Page) -> Path | None:
        return self._source_map.source_of(page) if self._source_map else self._reader.source_of(page.name)

    def source_name(self, page: Page) -> str | None:
        """The name that the generator has for the page's source."""
        if self.site.resolver is not None and self._settings.source is None:
            return page.name
        path = self.source_of(page)
        if path is None or isinstance(self.generator.format_of(path.name), Html | None):
            return None
        return self.generator.name_of(path) or Path(os.path.relpath(path, self.generator.root)).as_posix()

    def open(self, page: Page) -> SourceFile:
        """The page's source as it is now. Raises `EditError` if there is none."""
        if (path := self.source_of(page)) is None:
            raise EditError(f"{page.name} has no source file; name the site's Markdown with --source DIR.")
        file, last = self._open(path, like=path), self._last
        self._last = last if last and (last.path, last.data) == (path, file.data) else file
        return self._last

    def format_of(self, path: Path) -> Format:
        """Of any file that linkcbr may edit. One that is no page, such as a menu, is taken as plain text."""
        is_html = path.name.lower().endswith(HTML_SUFFIXES)
        own = self.generator.format_of(path.name)
        return own or (Html(self._settings.content) if is_html else Markdown(self.generator.dialect))

    def of_phrases(self, proposals: list[Proposal]) -> list[Proposal]:
        """The same proposals, each with its `source` if it has one."""
        known = self._known_on(proposals)
        by_page = defaultdict(list)
        for proposal in proposals:
            if proposal.quote and proposal.quote not in known[proposal.page]:
                by_page[proposal.page].append(proposal.quote)

        def locate(name: str) -> Sequence[Position | None]:
            return self.of_quotes(self.site.pages[name], by_page[name])

        size = sum(len(self.site.pages[name].text) for name in by_page)
        is_large = size * (self._reader.generator or Generator).slowness > WORTH_FORKING_CHARACTERS
        found = in_processes(locate, list(by_page)) if is_large and not self._source_map else map(locate, by_page)
        for (name, quotes), of_page in zip(by_page.items(), found, strict=True):
            known[name].update(zip(quotes, of_page, strict=True))
        return [replace(p, source=known[p.page][p.quote] if p.quote else None) for p in proposals]

    def trust(self, located: list[Proposal]) -> None:
        """Take the places of these proposals, which were found in this very state of the site, as known."""
        known = self._known_on(located)
        for proposal in located:
            if proposal.quote:
                known[proposal.page][proposal.quote] = proposal.source

    def _known_on(self, proposals: list[Proposal]) -> dict[str, dict[Quote, Position | None]]:
        """For each of their pages, the places that were found since its source last changed."""
        known, folder = {}, Path.cwd()
        for name in {proposal.page for proposal in proposals if proposal.quote}:
            path = self.source_of(self.site.pages[name])
            state = path and (path, self._sources.stamp(path), self.generator.version, folder)
            if name not in self._places or self._places[name][0] != state:
                self._places[name] = state, {}
            known[name] = self._places[name][1]
        return known

    def of_quotes(self, page: Page, quotes: Sequence[Quote]) -> Sequence[Position | None]:
        """Where each phrase starts."""
        try:
            file = self.open(page)
            return [file.position(found.start) if (found := file.source.find(quote)) else None for quote in quotes]
        except (EditError, PageError):
            return [None] * len(quotes)

    def of_hrefs(self, page: Page, wanted: Sequence[str]) -> Sequence[Position | None]:
        """Where each href is first written."""
        return [found[0].position if found else None for found in self.occurrences(page, wanted)]

    def occurrences(self, page: Page, wanted: Sequence[str]) -> list[list[Occurrence]]:
        """For each of the page's hrefs, every place where it is written."""
        found: dict[str, list[Occurrence]] = {href: [] for href in wanted}
        with suppress(EditError, PageError):
            for file in self._files_shown_on(page):
                links = [link for link in file.source.links if link.href in found]
                empty = [link for link in links if link.href == hrefs.EMPTY]
                real = set(empty and empty_links(file, empty, page))
                for link in links:
                    if link.href != hrefs.EMPTY or link in real:
                        found[link.href].append(Occurrence(file, link))
        return [found[href] or list(self._in_menu(page, href)) for href in wanted]

    def _files_shown_on(self, page: Page) -> Iterator[SourceFile]:
        yield (own := self.open(page))
        for name in page.includes:
            yield self._open(beside(own.path, name), like=own.path)

    def _in_menu(self, page: Page, href: str) -> Iterator[Occurrence]:
        """A menu's entries count as links of the home page, and stand in the configuration."""
        entry = urls.unescape(hrefs.as_written(href))
        if not entry or self.site.resolver is None:
            return
        pattern = re.compile(rf"^[^#\n]*?(?<![\w/.-])(?:\./)?({re.escape(entry)})(?![\w/-])", re.MULTILINE)
        for path in filter(Path.is_file, list(self.generator.inputs)):
            with suppress(OSError, PageError):
                file = SourceFile(path, self._sources.read(path), Markdown(self.generator.dialect))
                if written := pattern.search(file.text):
                    yield Occurrence(file, WrittenLink(href, Extent(*written.span(1))))
                    return

    def _open(self, path: Path, like: Path) -> SourceFile:
        """In the format of the file `like`."""
        try:
            data = self._sources.read(path)
        except OSError as error:
            raise EditError(f"{shown_path(path)} cannot be read ({error.strerror}); run `suggest` again.") from None
        except PageError as error:
            raise EditError(f"{shown_path(path)} cannot be read, as {error.message}.") from None
        return SourceFile(path, data, self.generator.format_of(like.name) or Html(self._settings.content))

    @cached_property
    def _source_map(self) -> "SourceMap | None":
        if self._settings.source is None:
            return None
        from linkcbr.edit.source_map import SourceMap

        return SourceMap(Path(self._settings.source).absolute(), self.site, self.generator)
