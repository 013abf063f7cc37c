"""The pages, languages and sidebar of a Starlight project."""

import dataclasses
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr.formats.markdown import slugs
from linkcbr.formats.markdown.dialect import Included
from linkcbr.formats.markdown.front_matter import FrontMatter
from linkcbr.formats.markdown.rules.commonmark import COMMONMARK
from linkcbr.formats.markdown.rules.extensions import attributes, bare_url, formula, inert
from linkcbr.formats.markdown.rules.mdx import MDX, container
from linkcbr.generators.base import Pages
from linkcbr.generators.data import Table, table_of, text_of, texts_of
from linkcbr.generators.javascript.computed import Computed, is_literal, parts_of
from linkcbr.generators.node.generator import NodeGenerator
from linkcbr.generators.node.values import as_folder, list_of, manifest_in, packages_of, site_address, values_at
from linkcbr.generators.starlight.links import StarlightLinks
from linkcbr.model import Page
from linkcbr.names import is_markdown_or_mdx
from linkcbr.sources import beside

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

PACKAGE = "@astrojs/starlight"

_ADDS_NO_PAGES = re.compile("validator|theme|zoom|docsearch|catppuccin|scroll|kbd|alerts|badges|mermaid")
_PARAMETER = re.compile(r"\[[^\[\]/]+\]")


class Starlight(NodeGenerator):
    name = "Starlight"
    links = StarlightLinks

    @classmethod
    def configuration_in(cls, folder: Path) -> Path | None:
        """Any other Astro project decides its addresses in code."""
        path = super().configuration_in(folder)
        with suppress(OSError):
            if path and (PACKAGE.encode() in path.read_bytes() or PACKAGE in packages_of(manifest_in(folder))):
                return path
        return None

    def configure(self) -> None:
        values = self.read_script().exported()
        calls = [part for part in parts_of(values.get("integrations")) if isinstance(part, Computed)]
        own = next((call.arguments for call in calls if call.name == PACKAGE), ())
        self._options = own[0] if own and isinstance(own[0], dict) else {"...": Computed()}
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
        loaders = "".join(self.read_text(source / name) for name in ("content.config.ts", "content/config.ts"))
        self._are_addresses_known = "generateId" not in loaders
        self._unread: list[str] = []
        self._configure_routes(values)
        self._configure_dialects()
        changes_markdown = any(values_at(values, "remarkPlugins", "rehypePlugins", "processor"))
        self.has_plugins = (
            self.makes_pages or changes_markdown or any(re.search("link|base", call.name) for call in calls)
        )

    def _configure_routes(self, values: Table) -> None:
        plugins = [
            plugin.name if isinstance(plugin, Computed) else "" for plugin in list_of(self._options.get("plugins"))
        ]
        self.makes_pages = "..." in self._options or not all(map(_ADDS_NO_PAGES.search, plugins))
        for old, new in table_of(values.get("redirects")).items():
            self.moved[_PARAMETER.sub("*", old)] = text_of(new) or text_of(table_of(new).get("destination"))
        self.computed_routes += ["sitemap*.xml", "llms*.txt"]
        for name in self.files_in(self._source / "pages"):  # such as about.astro, feed.xml.ts and tags/[tag].astro
            self.computed_routes.append(_PARAMETER.sub("*", re.sub(r"(?:(?:^|/)index)?\.\w+$", "", name)))
        if "starlight-blog" in plugins:
            self.computed_routes += ["blog", "blog/tags/*", "blog/authors/*", "blog/rss.xml"]
        # Where plugins put their pages, and what the site's own check of links is told to pass over.
        for paths in values_at(values.get("integrations"), "route", "output", "prefix", "exclude"):
            self.computed_routes += [path.strip("/") for path in texts_of(paths) if path.strip("/*")]

    def _configure_dialects(self) -> None:
        self.read_text(self.folder / "package.json")
        packages = packages_of(manifest_in(self.folder))
        has_own_ids = any(re.search("(?i)heading-?id|custom-?id|attr", name) for name in packages)
        rules = (container, *COMMONMARK, attributes if has_own_ids else inert(attributes), bare_url, formula)
        slug = partial(_slug, version=re.match(r"[\^~]?(\d{1,3})\.", packages.get("astro", "")))
        self.mdx = dataclasses.replace(MDX, slug=slug, has_typography=True, read_include=self._read_partial)
        self.dialect = dataclasses.replace(self.mdx, rules=rules, has_macros=False)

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
        markdoc = (name for name in names if name.endswith(".mdoc"))
        self._unread = [self.address_in(name, self.front_matter_of(self.root / name)) for name in markdoc]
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

    def _read_partial(self, name: str, origin: Path) -> Included:
        if name.startswith("."):
            return self.read_partial(beside(origin, name))
        plain = re.sub(r"^[~@]?/?(?:src/)?", "", name)  # the usual aliases of the sources' folder
        return self.read_partial(beside(self._source / "_", plain))


def _slug(heading: str, version: re.Match[str] | None) -> str | None:
    """Before its version 6, Astro dropped a last hyphen."""
    slug = slugs.github(heading)
    if not slug.endswith("-"):
        return slug
    return None if version is None else slug[:-1] if int(version[1]) < 6 else slug
