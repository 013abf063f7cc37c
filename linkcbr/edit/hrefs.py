"""Spelling a link's address the way that a file, or else its site, already does."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from linkcbr import urls
from linkcbr.edit.file import EditError, is_markdown
from linkcbr.model import Page, Proposal
from linkcbr.read.markdown.project import configuration_for
from linkcbr.read.markdown.translations import Translations
from linkcbr.site import Reach, Site, is_markdown_name


class Start(Enum):
    RELATIVE = "guide/"
    DOTTED = "./guide/"
    ROOTED = "/docs/guide/"
    FULL = "https://example.org/docs/guide/"


class Ending(Enum):
    SOURCE = "guide/index.md"
    FILE = "guide/index.html"
    FOLDER = "guide/"
    BARE = "guide"


class Spelling(NamedTuple):
    start: Start
    ending: Ending


class Speller:
    def __init__(self, site: Site, source_of: Callable[[Page], Path | None]) -> None:
        self._site, self._source_of = site, source_of

    def votes(self, page: Page, written: Collection[str]) -> Counter[Spelling]:
        """How many of the page's links each spelling explains. `written` are the hrefs in its source."""
        paths = {urls.unescape(href.partition("#")[0]) for href in written}
        found = {self._site.resolve_directly(page, link.href) for link in page.links}
        targets = {place.target for place in found if place.reach is Reach.PAGE and place.target != page.name}
        spelt = (self._spellings(page, self._site.pages[target]) for target in targets)
        return Counter(spelling for hrefs in spelt for spelling, href in hrefs.items() if href in paths)

    def href(self, proposal: Proposal, votes: list[Counter[Spelling]], escape: Callable[[str], str]) -> str:
        """The first of `votes` that tells two spellings apart decides between them."""
        fragment = "#" + escape(proposal.fragment) if proposal.fragment else ""
        if urls.is_url(proposal.target):
            return proposal.target if "#" in proposal.target else proposal.target + fragment
        if proposal.target not in self._site.pages:
            raise EditError(f"{proposal.target} is no longer a page of this site; run `suggest` again.")
        page, target = self._site.pages[proposal.page], self._site.pages[proposal.target]
        hrefs = self._spellings(page, target)
        for spelling in sorted(hrefs, key=lambda spelling: [-counted[spelling] for counted in votes]):
            origin = self._site.base_url if spelling.start is Start.FULL else ""
            href = origin + escape(hrefs[spelling].removeprefix(urls.unescape(origin)))
            is_for_generator = spelling.ending is Ending.SOURCE and spelling.start in (Start.RELATIVE, Start.DOTTED)
            if is_for_generator or self._site.resolve_directly(page, href).target == target.name:
                return href + fragment
        raise EditError(f"no address leads from this page to {target.name}; check --base-url.")

    def _spellings(self, page: Page, target: Page) -> dict[Spelling, str]:
        """Not escaped, and in the order of choice for a site with no links to go by."""
        address = urls.composed(target.address)
        folder = re.sub(r"(?<![^/])index\.html?$", "", address)
        paths = {Ending.FILE: address, Ending.FOLDER: folder, Ending.BARE: folder.rstrip("/").removesuffix(".html")}
        if is_markdown_name(target.name):
            paths[Ending.SOURCE] = urls.composed(target.name)
        base = urls.unescape(self._site.base_url)
        here = urls.composed(page.address)
        hrefs: dict[Spelling, str] = {}
        for ending, path in paths.items():
            if ending is not Ending.SOURCE:
                hrefs |= _relative(ending, path, here)
            hrefs[Spelling(Start.ROOTED, ending)] = "/" + base.split("/", 3)[3] + path
            if not base.startswith(urls.UNKNOWN_ORIGIN) and ending is not Ending.SOURCE:
                hrefs[Spelling(Start.FULL, ending)] = base + path
        own = self._source_of(page)
        if own is None or not is_markdown(own):
            return hrefs
        by_source, configuration = {}, configuration_for(own)
        if (other := self._source_of(target)) and is_markdown(other):
            root = configuration.docs if configuration else own.parent
            names = (urls.composed(Path(os.path.relpath(path, root)).as_posix()) for path in (other, own))
            if configuration:
                names = (Translations(configuration.plugins.get("i18n", {})).name_in_links(name) for name in names)
            by_source = _relative(Ending.SOURCE, *names)
        if configuration or is_markdown_name(page.name):
            return by_source | hrefs
        # Other generators leave `.md` as it is, and may show a page's text at more than one address.
        rooted = Spelling(Start.ROOTED, Ending.FOLDER)
        return {rooted: hrefs[rooted]} | hrefs | by_source


def _relative(ending: Ending, path: str, neighbour: str) -> dict[Spelling, str]:
    folders, parts = posixpath.dirname(neighbour).split("/") if "/" in neighbour else [], path.split("/")
    while folders and len(parts) > 1 and folders[0] == parts[0]:
        folders, parts = folders[1:], parts[1:]
    relative = "../" * len(folders) + "/".join(parts)
    dotted = relative if relative.startswith("../") else "./" + relative
    is_plain = relative and ":" not in relative.partition("/")[0]
    return {Spelling(Start.RELATIVE, ending): relative if is_plain else dotted, Spelling(Start.DOTTED, ending): dotted}
