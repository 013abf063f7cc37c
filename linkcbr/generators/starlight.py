"""Starlight, the theme for documentation of Astro."""

import dataclasses
import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.formats.markdown import slugs
from linkcbr.formats.markdown.dialect import Dialect, Included
from linkcbr.formats.markdown.front_matter import FrontMatter
from linkcbr.formats.markdown.rules.commonmark import COMMONMARK
from linkcbr.formats.markdown.rules.extensions import attributes, bare_url, formula, inert
from linkcbr.formats.markdown.rules.mdx import MDX, container
from linkcbr.generators.base import Pages
from linkcbr.generators.data import table_of, text_of, texts_of
from linkcbr.generators.javascript.literals import Computed, is_literal, parts_of
from linkcbr.generators.links import Ending, Spelling, Start, not_checked
from linkcbr.generators.node import (
    MIN_EXAMPLES,
    NodeGenerator,
    NodeLinks,
    as_folder,
    list_of,
    manifest_in,
    packages_of,
    site_address,
    values_at,
)
from linkcbr.model import Page
from linkcbr.names import bare_path, is_markdown_or_mdx
from linkcbr.site import Destination, Reach
from linkcbr.sources import beside

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

PACKAGE = "@astrojs/starlight"

_ADDS_NO_PAGES = re.compile("validator|theme|zoom|docsearch|catppuccin|scroll|kbd|alerts|badges|mermaid")
_PARAMETER = re.compile(r"\[[^\[\]/]+\]")


class _Links(NodeLinks["Starlight"]):
    """Astro leaves links as they are written. Plugins that rewrite them show in the site's own links."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.safe = (Spelling(Start.ROOTED, Ending.FOLDER if self.generator.has_last_slash else Ending.BARE),)

    def resolve(self, page: Page, href: str) -> Destination:
        if _is_file_link(href) and self._rewrites_file_links:
            found = self.site.by_file(page, href)
            is_unsure = found.reach is Reach.MISSING and bare_path(found.target) in self._stems
            return not_checked(href) if is_unsure else found  # the plugin may only drop the suffix
        if not href.startswith("/") or href.startswith("//"):
            return self.by_route(page, href)
        if (href + "/").startswith(self._prefix) or href.startswith(self._prefix[:-1] + "#"):
            return self.by_route(page, self.generator.base + href[len(self._prefix) :])
        if self.served(page, self.generator.base + href[1:]).reach is Reach.PAGE:
            return Destination(Reach.MISSING, href, why=f"it lacks the site's base, {self._prefix}")
        return self.by_route(page, href)

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        found = super().paths(page, target, own, other)
        for ending in (Ending.FILE, Ending.FOLDER, Ending.BARE) if found else ():
            found[Spelling(Start.ROOTED, ending)] = self._prefix + found[Spelling(Start.SLASH, ending)][1:]
        is_prefix_known = self.generator.is_base_known or self._prefixes.total() >= MIN_EXAMPLES
        return {
            spelling: path
            for spelling, path in found.items()
            if spelling.ending is not Ending.STEM and (is_prefix_known or not path.startswith("/"))
        }

    @cached_property
    def _stems(self) -> set[str]:
        return set(map(bare_path, self.site.pages))

    @cached_property
    def _prefix(self) -> str:
        """What stands before an address in the site's rooted links."""
        project, counted = self.generator, self._prefixes
        usual = max(counted, key=lambda prefix: (counted[prefix], prefix == project.base), default=project.base)
        may_differ = not project.is_base_known or (project.has_plugins and usual == "/")
        return usual if may_differ and counted[usual] >= MIN_EXAMPLES else project.base

    @cached_property
    def _prefixes(self) -> Counter[str]:
        if self.generator.is_base_known and self.generator.base == "/":
            return Counter()
        addresses = {bare_path(page.address) for page in self.site.pages.values()} - {""}
        paths = (bare_path(re.split("[#?]", href)[0]) for _, href in self.written() if href.startswith("/"))
        return Counter(
            next(
                filter(
                    None, (path[: at + 1] for at in range(len(path)) if path[at] == "/" and path[at + 1 :] in addresses)
                ),
                "",
            )
            for path in paths
        ) - Counter({"": 10**9})

    @cached_property
    def _rewrites_file_links(self) -> bool:
        if not self.generator.has_plugins:
            return False
        found = (self.site.by_file(page, href) for page, href in self.written() if _is_file_link(href))
        others = sum(href[:1] in "/." and not _is_file_link(href) for _, href in self.written())
        return sum(each.reach is Reach.PAGE for each in found) >= max(MIN_EXAMPLES, others // 20)


class Starlight(NodeGenerator):
    name = "Starlight"
    configurations = tuple(f"astro.config.{kind}" for kind in ("mjs", "js", "ts", "mts", "cjs", "cts"))
    folders = ("src/content/docs", "dist")
    links = _Links

    @classmethod
    def configuration_in(cls, folder: Path) -> Path | None:
        """Any other Astro project decides its addresses in code."""
        if path := super().configuration_in(folder):
            with suppress(OSError):
                return (
                    path
                    if PACKAGE.encode() in path.read_bytes() or PACKAGE in packages_of(manifest_in(folder))
                    else None
                )
        return None

    def configure(self) -> None:
        values = self.read_script().exported()
        calls = (part for part in parts_of(values.get("integrations")) if isinstance(part, Computed))
        own = next((call.arguments for call in calls if call.name == PACKAGE), ())
        self._options = table_of(own[0]) if own and isinstance(own[0], dict) else {"...": Computed()}
        self._source = source = self.path_to(values.get("srcDir"), "src")
        self.root, self.output = source / "content/docs", self.path_to(values.get("outDir"), "dist")
        self.static = [self.path_to(values.get("publicDir"), "public")]
        self.base, self.is_base_known = site_address(None, values.get("base")), is_literal(values.get("base"))
        self.base_url = site_address(values.get("site"), self.base)
        self._as_files = table_of(values.get("build")).get("format") in ("file", "preserve")
        self.has_last_slash = values.get("trailingSlash") != "never" and not self._as_files
        self._locales = table_of(self._options.get("locales"))
        self.locales = tuple(key for key in self._locales if key != "root")
        self._default = text_of(self._options.get("defaultLocale"), "root")

        plugins = [getattr(plugin, "name", "") for plugin in list_of(self._options.get("plugins"))]
        self.makes_pages = "..." in self._options or not all(map(_ADDS_NO_PAGES.search, plugins))
        self.has_plugins = self.makes_pages or any(values_at(values, "remarkPlugins", "rehypePlugins", "processor"))
        self.has_plugins |= any(
            re.search("link|base", getattr(each, "name", "")) for each in list_of(values.get("integrations"))
        )
        for old, new in table_of(values.get("redirects")).items():
            self.moved[_PARAMETER.sub("*", old)] = text_of(new) or text_of(table_of(new).get("destination"))
        self.computed_routes += ["sitemap*.xml", "llms*.txt", *self._routes(source / "pages")]
        if "starlight-blog" in plugins:
            self.computed_routes += ["blog", "blog/tags/*", "blog/authors/*", "blog/rss.xml"]
        # Where plugins put their pages, and what the site's own check of links is told to pass over.
        named = [
            each for value in values_at(values, "route", "output", "prefix", "exclude") for each in texts_of(value)
        ]
        self.computed_routes += [path.strip("/") for path in named if path.strip("/*")]
        loaders = "".join(self.read_text(source / name) for name in ("content.config.ts", "content/config.ts"))
        self._are_addresses_known = "generateId" not in loaders

        has_own_ids = any(
            re.search("(?i)heading-?id|custom-?id|attr", name) for name in packages_of(manifest_in(self.folder))
        )
        rules = (container, *COMMONMARK, attributes if has_own_ids else inert(attributes), bare_url, formula)
        self.dialect = Dialect(rules, has_definition_lists=False, has_macros=False, has_typography=True)
        self.mdx = dataclasses.replace(MDX, has_typography=True, read_include=self._read_partial)

    def is_built(self, name: str) -> bool:
        return not (is_markdown_or_mdx(name) and posixpath.basename(name).startswith("_"))

    def address_in(self, name: str, front: FrontMatter) -> str:
        path = front.text("slug") or "/".join(map(slugs.github, posixpath.splitext(name)[0].split("/")))
        path = re.sub("(?:^|/)index$", "", path.strip("/"))
        return path + ".html" if self._as_files and path else as_folder(path)

    def language_of(self, name: str) -> str | None:
        key = name.partition("/")[0] if name.partition("/")[0] in self.locales else "root"
        return text_of(table_of(self._locales.get(key)).get("lang"), "" if key == "root" else key)

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        page, front = super().read_markdown(source, outline), source.front.values
        shown = texts_of(list(values_at([front.get(key) for key in ("hero", "prev", "next")], "link")))
        is_hidden = table_of(front.get("sidebar")).get("hidden") is True
        return replace(
            page,
            meta=replace(page.meta, is_unlisted=page.meta.is_unlisted or is_hidden),
            hrefs=(*page.hrefs, *shown),
            ids=(*page.ids, "_top"),
            is_address_known=self._are_addresses_known,
        )

    def pages_among(self, names: list[str]) -> list[str]:
        """Pages in Markdoc are not read, but links to them work."""
        markdoc = (
            self.address_in(name, self.front_matter_of(self.root / name)) for name in names if name.endswith(".mdoc")
        )
        self._unread = list(markdoc)
        return super().pages_among(names)

    def generated(self, pages: Pages) -> Iterable[str]:
        yield from super().generated(pages)
        yield from self._unread
        if self._default != "root":  # the folder of the default language stands in for what is not translated
            start = as_folder(self._default)
            own = [page.address.removeprefix(start) for page in pages.values() if page.address.startswith(start)]
            yield from (f"{locale}/{address}" for locale in self.locales for address in own)

    def menu(self, pages: Pages) -> list[str]:
        """Each language has the same sidebar. Without one in the configuration it lists every page."""
        sidebar = self._options.get("sidebar", [{"autogenerate": {"directory": ""}}])
        entries = (item for items in (sidebar, *values_at(sidebar, "items")) for item in list_of(items))
        paths = [re.sub("^index$", "", path) for path in texts_of([*entries, *values_at(sidebar, "slug", "link")])]
        directories = [
            as_folder(text_of(table_of(each).get("directory"))) for each in values_at(sidebar, "autogenerate")
        ]
        starts = ["", *map(as_folder, self.locales)]
        folders = tuple(start + directory for start in starts for directory in directories)
        addresses = [
            page.address for name, page in pages.items() if f"{posixpath.splitext(name)[0]}/".startswith(folders)
        ]
        addresses += (start + path.lstrip("/") for start in starts for path in ("", *paths))
        return self.menu_of(pages, addresses, is_literal(sidebar) and not self.makes_pages)

    def _routes(self, folder: Path) -> Iterable[str]:
        """Of Astro's own pages, such as `about.astro`, `feed.xml.ts` and `tags/[tag].astro`."""
        for name in self.files_in(folder):
            yield _PARAMETER.sub("*", re.sub(r"(?:(?:^|/)index)?\.\w+$", "", name))

    def _read_partial(self, name: str, origin: Path) -> Included:
        if name.startswith("."):
            return self.read_partial(beside(origin, name))
        plain = re.sub(r"^[~@]?/?(?:src/)?", "", name)  # the usual aliases of the sources' folder
        return self.read_partial(beside(self._source / "_", plain))


def _is_file_link(href: str) -> bool:
    return is_markdown_or_mdx(href.partition("#")[0]) and not urls.has_host(href)
