"""The base of the four generators."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from linkcbr import hrefs, urls
from linkcbr.config import Settings
from linkcbr.errors import LinkcbrError
from linkcbr.formats.markdown.dialect import Included
from linkcbr.formats.markdown.front_matter import FrontMatter, body_start, read_front_matter
from linkcbr.formats.values import parse_language
from linkcbr.generators.base import Generator, Pages, menu_entries
from linkcbr.generators.data import text_of
from linkcbr.generators.hosting import as_glob, host_redirects
from linkcbr.generators.javascript.literals import Script
from linkcbr.model import Page
from linkcbr.names import bare_path
from linkcbr.site import Site
from linkcbr.sources import Sources, beside

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage


class NodeGenerator(Generator):
    makes_pages = False  # a plugin may add folders of pages
    locales: tuple[str, ...] = ()  # the first parts of addresses below which the site stands in another language

    def __init__(self, folder: Path, sources: Sources) -> None:
        self.static: list[Path] = []  # the folders whose files are published as they are
        self.computed_routes: list[str] = []  # globs of the addresses that only a build could list
        self.moved: dict[str, str] = {}  # the redirects, from paths that may have placeholders
        super().__init__(folder, sources)
        self.moved |= host_redirects(self, self.static)

    def read_script(self, path: Path | None = None) -> Script:
        """By default the configuration."""
        path = path or self.configuration_in(self.folder) or self.folder / self.configurations[0]
        return Script(path, self.read_text)

    def path_to(self, value: Any, default: str) -> Path:
        """A path that the configuration gives from the project's folder."""
        return beside(self.folder / "_", text_of(value, default))

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        page = source.read(self.address_in(source.name, source.front), source.front.text("title"), outline)
        is_draft = source.front.values.get("draft") is True
        meta = replace(page.meta, language=parse_language(self.language_of(page.name)) or page.meta.language)
        if meta.state == "draft" and not is_draft:  # by some other key, so it is built
            meta = replace(meta, state=None, is_target=False, is_unlisted=True)
        return replace(page, meta=meta)

    def address_in(self, name: str, front: FrontMatter) -> str:
        """The address of a page with this front matter."""
        raise NotImplementedError

    def address_of(self, name: str) -> str:
        return self.address_in(name, FrontMatter({}))

    def names_at(self, path: str) -> Iterable[str]:
        """The names that a page would most likely have, to be published at this path."""
        return (path + ending for ending in (".md", ".mdx", "/index.md", "/index.mdx") if path)

    def language_of(self, name: str) -> str | None:
        return None

    def builds(self, page: Page) -> bool:
        return page.meta.state != "draft"

    def generated(self, pages: Pages) -> Iterable[str]:
        yield "404.html"
        yield from (route for route in self.computed_routes if "*" not in route)
        for folder in self.static:
            yield from self.files_in(folder)

    def redirects(self, pages: Pages) -> dict[str, str]:
        """Those that lead straight to a page. A link to any other is not checked."""
        names = {bare_path(page.address): name for name, page in pages.items()} if self.moved else {}
        found = super().redirects(pages)
        for old, new in self.moved.items():
            path, sign, fragment = new.partition("#")
            if "*" not in as_glob(old) and (name := names.get(bare_path(urls.unescape(path).lstrip("/")))):
                found[urls.unescape(old).lstrip("/")] = urls.escape(name) + sign + fragment
        return {old: new for old, new in found.items() if old and old not in pages}

    def assemble(
        self, pages: Pages, files: Sequence[str], unbuilt: Sequence[str], settings: Settings, warnings: Sequence[str]
    ) -> Site:
        """Where the configuration names no host, the site's links to itself may."""
        if settings.base_url is None and self.base_url and self.base_url.startswith("/"):
            inferred = urls.infer_address(pages.values())
            if "/" + inferred.split("/", 3)[3] == self.base_url:
                settings = replace(settings, base_url=inferred)
        return super().assemble(pages, files, unbuilt, settings, warnings)

    def menu_of(self, pages: Pages, addresses: Iterable[str], is_whole: bool) -> list[str]:
        """The menu that links to these addresses, and unless `is_whole` to others that are not known."""
        paths = {bare_path(urls.unescape(re.split("[#?]", address)[0]).lstrip("/")) for address in addresses}
        listed = menu_entries(name for name, page in pages.items() if bare_path(page.address) in paths)
        return listed if is_whole else [*listed, hrefs.UNKNOWN]

    def read_partial(self, *paths: Path) -> Included:
        """As `read_included`, without the front matter."""
        paths, text = self.read_included(*paths)
        return Included(paths, text and text[body_start(text, self.dialect) :])

    def front_matter_of(self, path: Path) -> FrontMatter:
        """Of a template that makes a page which linkcbr does not read."""
        with suppress(LinkcbrError):
            return read_front_matter(self.read_text(path), self.dialect)
        return FrontMatter({})
