"""VitePress."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.formats.markdown import slugs
from linkcbr.formats.markdown.dialect import Dialect, Included
from linkcbr.formats.markdown.front_matter import FrontMatter
from linkcbr.formats.markdown.rules.vue import VUE
from linkcbr.generators.base import Pages
from linkcbr.generators.data import glob_matcher, table_of, text_of, texts_of
from linkcbr.generators.javascript.computed import Computed, is_literal
from linkcbr.generators.links import Ending, Spelling, Start, not_checked
from linkcbr.generators.macros import has_macro
from linkcbr.generators.node.generator import NodeGenerator
from linkcbr.generators.node.links import NodeLinks
from linkcbr.generators.node.values import as_folder, expanded, site_address, values_at
from linkcbr.model import Page
from linkcbr.site import Destination, Reach
from linkcbr.sources import beside

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

_BY_ADDRESS = (Ending.FILE, Ending.BARE, Ending.STEM)
_PARAMETER = re.compile(r":(\w+)(?:\((\.[*+])\)|([*+]))?")  # of path-to-regexp, as far as rewrites usually go
_DYNAMIC = re.compile(r"\[\w+\]")
_PART = re.compile(r"(.*?)(#[\w-]+)?(?:\{(\d{0,9}),(\d{0,9})\})?")


class _Links(NodeLinks["VitePress"]):
    safe = (Spelling(Start.DOTTED, Ending.SOURCE),)

    def resolve(self, page: Page, href: str) -> Destination:
        if has_macro(href):
            return not_checked(href)
        if urls.has_host(href):
            return self.by_route(page, href)
        path, rest = re.findall(r"(?s)([^?#]*)(.*)", href)[0]
        path = re.sub(r"\.md$|(?<![^/])(index)$", r"\1.html", path)
        found = self.by_route(page, (self.generator.base + path[1:] if path[:1] == "/" else path) + rest)
        if found.reach is Reach.PAGE and path and not self._names_file(path, self.site.pages[found.target]):
            # A host may serve it, but VitePress stops the build.
            why = "VitePress wants a last slash for a folder's index, and none for another page"
            return not_checked(href) if self.generator.ignores_dead_links else Destination(Reach.MISSING, path, why=why)
        return found

    def resolve_html(self, page: Page, href: str) -> Destination:
        return not_checked(href) if has_macro(href) else self.by_route(page, href)

    def name_in_links(self, name: str) -> str:
        return self.generator.rewritten(name) or name

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        """A link that looks like a file's name is an address all the same."""
        found = super().paths(page, target, own, other) if page.is_address_known and target.is_address_known else {}
        if posixpath.basename(target.address) == "index.html":  # it is named by its folder, whatever the usual ending
            folders = {spelling.start: path for spelling, path in found.items() if spelling.ending is Ending.FOLDER}
            found |= {Spelling(start, ending): path for start, path in folders.items() for ending in _BY_ADDRESS}
        return found

    @staticmethod
    def _names_file(path: str, target: Page) -> bool:
        is_index = posixpath.basename(target.address) == "index.html"
        return is_index == (posixpath.basename(path) in ("", ".", "..", "index", "index.html"))


class VitePress(NodeGenerator):
    name = "VitePress"
    links = _Links

    @classmethod
    def configuration_in(cls, folder: Path) -> Path | None:
        return super().configuration_in(folder) if (folder / ".vitepress").is_dir() else None

    def configure(self) -> None:
        path = self.configuration_in(self.folder)
        self._values = values = self.read_script(path).exported() if path and path.is_file() else {}
        self.root = self.path_to(values.get("srcDir"), ".")
        self.output = self.path_to(values.get("outDir"), ".vitepress/dist")
        self.base = site_address(None, values.get("base"))
        self.base_url = site_address(table_of(values.get("sitemap")).get("hostname"), self.base)
        self.static = [beside(self.root / "_", text_of(table_of(values.get("vite")).get("publicDir"), "public"))]
        self.computed_routes += ["sitemap.xml", "llms*.txt", "*.rss", "feed.*"]
        self.ignores_dead_links = values.get("ignoreDeadLinks") not in (None, False, "localhostLinks")
        self.computed_routes += (link.strip("/") for link in texts_of(values.get("ignoreDeadLinks")))
        self._is_excluded = glob_matcher(expanded(texts_of(values.get("srcExclude"))), "srcExclude", path)
        self._rewrites = _rewrites(values.get("rewrites", {}))
        self.dialect = Dialect(
            VUE,
            slug=slugs.vitepress,
            are_ids_known=not _may_have(values, "markdown", "anchor", "slugify"),
            has_definition_lists=False,
            read_include=self._read_include,
        )

    def skips(self, folder: str) -> bool:
        return folder.endswith("/dist/") or folder == "dist/" or self.root / folder in (*self.static, self.output)

    def is_built(self, name: str) -> bool:
        return not (name.endswith(".md") and self._is_excluded(name))

    def pages_among(self, names: list[str]) -> list[str]:
        """A name such as `[tool].md` is the template of pages that a script lists."""
        names = [name for name in names if name.endswith(".md")]
        routes = (_DYNAMIC.sub("*", name[:-3]) + "*" for name in names if _DYNAMIC.search(name))
        self.computed_routes = list(dict.fromkeys([*self.computed_routes, *routes]))
        return [name for name in names if not _DYNAMIC.search(name)]

    def rewritten(self, name: str) -> str | None:
        """The name that `rewrites` gives a page. None if only code could tell."""
        for pattern, new in self._rewrites or ():
            if found := pattern.fullmatch(name):
                return posixpath.normpath("./" + _PARAMETER.sub(lambda part: found.groupdict().get(part[1], ""), new))
        return None if self._rewrites is None else name

    def address_in(self, name: str, front: FrontMatter) -> str:
        return (self.rewritten(name) or name).removesuffix(".md") + ".html"

    def language_of(self, name: str) -> str | None:
        locales, address = table_of(self._values.get("locales")), self.address_of(name)
        key = next((key for key in locales if address.startswith(as_folder(key))), "root")
        own = text_of(table_of(locales.get(key)).get("lang"))
        return own or (text_of(self._values.get("lang")) if key == "root" else key)

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        page = super().read_markdown(source, outline)
        shown = texts_of(list(values_at([source.front.values.get(key) for key in ("hero", "features")], "link")))
        return replace(page, hrefs=(*page.hrefs, *shown), is_address_known=self._rewrites is not None)

    def builds(self, page: Page) -> bool:
        return True

    def complete(self, pages: Pages) -> Pages:
        """A file that other pages include is a page too, but nobody is meant to go there."""
        included = {
            self.name_of(beside(self.root / page.name, path)) for page in pages.values() for path in page.includes
        }
        parts = (page for name, page in pages.items() if name in included)
        return pages | {page.name: replace(page, meta=replace(page.meta, is_unlisted=True)) for page in parts}

    def menu(self, pages: Pages) -> list[str]:
        themes = [table_of(theme) for theme in values_at(self._values, "themeConfig")]
        menus = [theme[key] for theme in themes for key in ("nav", "sidebar") if key in theme]
        links = [*_links_in(menus, ""), *texts_of(list(values_at(self._values, "link")))]
        links += map(as_folder, table_of(self._values.get("locales")))
        has_own_theme = any(name.endswith(".vue") for name in self.files_in(self.folder / ".vitepress/theme"))
        parts = [*values_at(self._values, "themeConfig"), *table_of(self._values.get("locales")).values(), self._values]
        is_spelt_out = all(isinstance(part, dict) and "..." not in part for part in parts) and is_literal(menus)
        return self.menu_of(pages, links, bool(menus) and is_spelt_out and not has_own_theme)

    def _read_include(self, name: str, origin: Path) -> Included:
        found = _PART.fullmatch(name)
        assert found is not None
        file, region, first, last = found.groups()
        path = beside(self.root / "_", file[1:].lstrip("/")) if file.startswith("@") else beside(origin, file)
        if region is None and first is None:
            return self.read_partial(path)
        paths, text = self.read_included(path)
        if text and region:
            part = re.search(rf"(?s)#region {region[1:]}\b[^\n]*\n(.*?)[^\n]*#endregion", text)
            text = part[1] if part else None
        return Included(paths, text and "\n".join(text.split("\n")[max(int(first or 1), 1) - 1 : int(last or 10**9)]))


def _may_have(value: Any, *keys: str) -> bool:
    """Whether these nested keys are set, or code might set them."""
    if not keys or isinstance(value, Computed):
        return True
    table = table_of(value)
    return _may_have(table[keys[0]], *keys[1:]) if keys[0] in table else "..." in table


def _links_in(item: Any, base: str) -> Iterator[str]:
    """Of a menu, where a `base` holds for all that lies below it."""
    if isinstance(item, dict):
        base = text_of(item.get("base"), base)
        yield from (base + link.removeprefix("/" * base.endswith("/")) for link in texts_of(item.get("link")))
        item = list(item.values())
    for each in item if isinstance(item, list) else ():
        yield from _links_in(each, base)


def _rewrites(written: Any) -> list[tuple[re.Pattern[str], str]] | None:
    """Each pattern of old names with the new name. None if they are not plain."""
    if not isinstance(written, dict) or not all(isinstance(new, str) for new in written.values()):
        return None
    found = []
    for old, new in written.items():
        names = [name for name, *_ in _PARAMETER.findall(old)]
        if re.search(r"[(){}*?^+:]", _PARAMETER.sub("", old + " " + new)) or len(
            {*filter(str.isidentifier, names)}
        ) < len(names):
            return None
        pattern, done = "", 0
        for part in _PARAMETER.finditer(old):
            pattern += (
                re.escape(old[done : part.start()]) + f"(?P<{part[1]}>{'.*' if part[2] or part[3] else '[^/]+?'})"
            )
            done = part.end()
        found.append((re.compile(pattern + re.escape(old[done:]), re.IGNORECASE), new))
    return found
