"""Obsidian's vaults, and Quartz, which publishes one."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import hrefs, urls
from linkcbr.generators.base import Pages, menu_entries
from linkcbr.generators.data import glob_matcher
from linkcbr.generators.links import BY_FILE, Ending, Spelling, Start, not_checked
from linkcbr.generators.macros import Wrapper
from linkcbr.generators.repository import Repository, RepositoryLinks
from linkcbr.model import Page
from linkcbr.names import folder_of
from linkcbr.site import Destination, Reach, Site

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

_WIKILINKS = tuple(
    Spelling(start, Ending.STEM, Wrapper(hrefs.tagged(hrefs.WIKI, ""))) for start in (Start.LAST, Start.TOP)
)


class _Links(RepositoryLinks):
    generator: "Obsidian"

    def __init__(self, site: Site, generator: "Obsidian") -> None:
        super().__init__(site, generator)
        self.safe = generator.spellings

    def resolve(self, page: Page, href: str) -> Destination:
        """A Markdown link finds its note and its heading as a wikilink does."""
        form, target = hrefs.split_tag(href)
        if not form and urls.has_host(target):
            return self.site.by_address(page, target)
        found = self._wikilinks.resolve(page, target if form else urls.unescape(target))
        return found if found.reach is not Reach.MISSING else self.generator.elsewhere(self.site, page, target) or found

    def fragment(self, target: Page, name: str, spelling: Spelling) -> str | None:
        return self._wikilinks.heading(target, name)


class Obsidian(Repository):
    name = "Obsidian"
    mdx = None
    links = _Links
    spellings: tuple[Spelling, ...] = _WIKILINKS

    def configure(self) -> None:
        if self.read_table(self.folder / ".obsidian" / "app.json").get("useMarkdownLinks") is True:
            self.spellings = BY_FILE

    def skips(self, folder: str) -> bool:
        return False

    def address_of(self, name: str) -> str:
        """As Obsidian Publish serves it."""
        return name.rpartition(".")[0].replace(" ", "+")

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        """A note goes by its file's name. Its aliases are labels, which no link can name."""
        address = (source.front.text("permalink") or self.address_of(source.name)).lstrip("/")
        title = source.front.text("title") or source.name.rpartition("/")[2].rpartition(".")[0]
        return source.read(address, title, outline)

    def complete(self, pages: Pages) -> Pages:
        return pages

    def menu(self, pages: Pages) -> list[str]:
        """The tree of folders."""
        return menu_entries(pages)

    def elsewhere(self, site: Site, page: Page, target: str) -> Destination | None:
        """Where a link leads that names no note."""
        found = site.by_address(page, target)
        return found if found.reach is Reach.PAGE and target.startswith("/") else None


class Quartz(Obsidian):
    name = "Quartz"
    finds_by_ending = False

    def configure(self) -> None:
        self.root, self.usual_output = self.folder / "content", self.folder / "public"
        self._path = self.configuration_in(self.folder)
        self._text = self.read_text(self._path) if self._path else ""
        if not re.search(r"""markdownLinkResolution:\s*["']?shortest""", self._text):
            is_relative = re.search(r"""markdownLinkResolution:\s*["']?relative""", self._text)
            self.spellings = (_WIKILINKS[0]._replace(start=Start.DOTTED if is_relative else Start.TOP),)

    def is_built(self, name: str) -> bool:
        return not self._is_ignored(name)

    def builds(self, page: Page) -> bool:
        return page.meta.state != "draft"

    def address_of(self, name: str) -> str:
        path = re.sub(r"(?<![^/])_?index$", "", name.rpartition(".")[0])
        return re.sub("[?#]", "", re.sub(r"\s", "-", path).replace("&", "-and-").replace("%", "-percent"))

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        page, others = super().read_markdown(source, outline), source.front.texts("aliases", "alias")
        aliases = (self.address_of(f"{other.strip('/')}.md") + ".html" for other in others)
        return replace(page, address=self.address_of(page.name), aliases=tuple(aliases))

    def generated(self, pages: Pages) -> Iterable[str]:
        """Each folder gets a listing."""
        return {"index.xml", "sitemap.xml", *(folder_of(page.address) + "index.html" for page in pages.values())}

    def elsewhere(self, site: Site, page: Page, target: str) -> Destination | None:
        found = site.by_address(page, "/" + self.address_of(target.partition("#")[0].lstrip("./") + ".md"))
        if found.reach is not Reach.MISSING:
            return found
        return not_checked(target) if target.lstrip("./").startswith(("tags", "static/")) else None

    @cached_property
    def _is_ignored(self) -> Callable[[str], bool]:
        listed = re.search(r"ignorePatterns:\s*(\[[^\]]*\]|(?:\s*- .*)+)", self._text)
        globs = re.findall(r"""["']([^"']+)["']|- ([^"'\s].*)""", listed[1]) if listed else []
        return glob_matcher(["".join(glob) for glob in globs], "ignorePatterns", self._path)
