"""The pages, addresses, menu and links of an MkDocs project."""

import posixpath
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import hrefs, urls
from linkcbr.formats.values import parse_language
from linkcbr.generators.base import Generator, Pages, menu_entries
from linkcbr.generators.data import glob_matcher, table_of, text_of
from linkcbr.generators.links import BY_FILE, Links, Spelling, not_checked
from linkcbr.generators.macros import has_macro
from linkcbr.generators.mkdocs.blog import Blog
from linkcbr.generators.mkdocs.configuration import Configuration
from linkcbr.generators.mkdocs.dialect import WIKILINK_PLUGINS, dialect_of, id_prefixes
from linkcbr.generators.mkdocs.translations import Translations
from linkcbr.generators.wikilinks import Wikilinks
from linkcbr.model import Page
from linkcbr.names import file_at, folder_of, is_index, is_markdown_name, published_address
from linkcbr.site import Destination, Reach

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

NAV_PLUGINS = ("awesome-pages", "awesome-nav", "literate-nav")
PAGE_MAKING_PLUGINS = ("gen-files", "api-autonav", "mkdocs-autoapi", "mkapi", "monorepo", "multirepo", "mkdoxy")
GENERATED_FILES = ("404.html", "sitemap.xml", "sitemap.xml.gz", "objects.inv", "llms.txt", "llms-full.txt")
FEEDS = ("feed_rss_created.xml", "feed_rss_updated.xml", "feed_json_created.json", "feed_json_updated.json")


class _Links(Links["MkDocs"]):
    safe = BY_FILE

    def resolve(self, page: Page, href: str) -> Destination:
        """MkDocs rewrites a link to a file of the docs. Any other stays as it is, and so is an address."""
        project, (form, target) = self.generator, hrefs.split_tag(href)
        if form == hrefs.WIKI:
            return self._wikilinks.resolve(page, target)
        if has_macro(href) or urls.has_host(href):
            return self.resolve_html(page, href)
        if ".md/" in href:
            href = re.sub(r"\.md/(?=#|$)", ".md", href)  # MkDocs forgives the slash
        if project.translations.locales:
            href = project.translations.href_meant(page.name, href, self.site.pages)
        is_rewritten = not href.startswith("/") or project.rewrites_rooted_links
        found = self.site.by_file(page, href)
        if is_rewritten and found.reach is not Reach.MISSING:
            return self._without_generated_fragment(found)
        if is_rewritten and is_markdown_name(found.target):
            return self._missing_page(href, found)
        return self.resolve_html(page, href)

    def resolve_html(self, page: Page, href: str) -> Destination:
        project = self.generator
        if has_macro(href):
            return not_checked(href)
        found = self.site.by_address(page, href)
        if found.reach is not Reach.MISSING:
            return self._without_generated_fragment(found)
        is_listing = project.blog and project.blog.lists_posts_at(found.target)
        return not_checked(href) if is_listing or project.makes_pages or project.finds_links else found

    def resolve_image(self, page: Page, href: str) -> Destination:
        return self.follow(page, href)

    def fragment(self, target: Page, name: str, spelling: Spelling) -> str | None:
        return self._wikilinks.fragment(target, name, spelling)

    @cached_property
    def _wikilinks(self) -> Wikilinks:
        return Wikilinks(self.site.pages, self.site.files)

    def _missing_page(self, href: str, found: Destination) -> Destination:
        project, site = self.generator, self.site
        if found.target in site.unbuilt:  # MkDocs writes its address all the same, and another page may lie there
            shown = site.by_address(Page("", ""), "./" + urls.escape(project.address_of(found.target)))
            return replace(shown, fragment=found.fragment) if shown.reach is Reach.PAGE else found
        named = site.by_ending(posixpath.basename(found.target)) if project.finds_links else []
        if named and "/" not in href.partition("#")[0]:
            return Destination(Reach.PAGE, named[0], found.fragment)
        return not_checked(href) if project.makes_pages else found

    def _without_generated_fragment(self, found: Destination) -> Destination:
        return replace(found, fragment="") if found.fragment.startswith(self.generator.id_prefixes) else found

    def name_in_links(self, name: str) -> str:
        return self.generator.translations.name_in_links(name)


class MkDocs(Generator):
    name = "MkDocs"
    links = _Links

    def configure(self) -> None:
        path = self.configuration_in(self.folder) or self.folder / "mkdocs.yml"
        self._configuration = configuration = Configuration(path, self.read_table)
        self.root, self.output = configuration.docs, self.folder / configuration.text("site_dir", "site")
        address, plugins = configuration.text("site_url"), configuration.plugins
        self.base_url = address if urls.is_url(address) and urls.join(address, "") else None
        self.dialect = dialect_of(configuration, self.read_included)
        self.blog = Blog(plugins["blog"]) if "blog" in plugins else None
        self.translations = Translations(plugins.get("i18n", {}))
        self.makes_pages = not plugins.keys().isdisjoint(PAGE_MAKING_PLUGINS)
        self.finds_links = not plugins.keys().isdisjoint(("autolinks", *WIKILINK_PLUGINS))  # by a file's name alone
        validation = table_of(configuration.values.get("validation"))
        self.rewrites_rooted_links = (validation | table_of(validation.get("links"))).get(
            "absolute_links"
        ) == "relative_to_docs"
        self.id_prefixes = tuple(id_prefixes(configuration.extensions))
        self._as_folders = configuration.values.get("use_directory_urls") is not False
        self._is_excluded = self._matcher("exclude_docs", "/templates/")
        self._is_draft = self._matcher("draft_docs")

    def is_built(self, name: str) -> bool:
        return not (is_markdown_name(name) and self._is_excluded(name))

    def pages_among(self, names: list[str]) -> list[str]:
        shadowed = {folder_of(name) + "README.md" for name in names if posixpath.basename(name) == "index.md"}
        return [name for name in names if is_markdown_name(name) and name not in shadowed]

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        page = source.read(self.address_of(source.name), self._title(source), outline)
        if self.blog and self.blog.has_post(page.name) and page.meta.created is not None:
            page = replace(page, address=self.address_of(self.blog.name_of(source, page.meta.created)))
        locale = self.translations.split(page.name)[1]
        language = locale or page.meta.language or text_of(self._configuration.theme.get("language"))
        state = "draft" if self._is_draft(page.name) else page.meta.state
        return replace(page, meta=replace(page.meta, language=parse_language(language), state=state))

    def address_of(self, name: str) -> str:
        return published_address(self.translations.published_name(name), self._as_folders)

    def builds(self, page: Page) -> bool:
        is_post = self.blog is not None and self.blog.has_post(page.name)
        return page.meta.state != "draft" or not (is_post or self._is_draft(page.name))

    def menu(self, pages: Pages) -> list[str]:
        """The navigation, and the blog's listings."""
        nav = self._configuration.nav
        if not nav or not self._configuration.plugins.keys().isdisjoint(NAV_PLUGINS):
            return menu_entries(pages)
        plain = {name: self.translations.split(name)[0] for name in pages}
        listed = [
            name for name in pages if name in nav or plain[name] in nav or (self.blog and self.blog.has_post(name))
        ]
        known = {*pages, *plain.values()}
        others = [name for name in nav if is_markdown_name(name) and ":" not in name and name not in known]
        return menu_entries(listed if self.makes_pages else listed + others)

    def generated(self, pages: Pages) -> Iterable[str]:
        yield from GENERATED_FILES
        if "rss" in self._configuration.plugins:
            yield from FEEDS
        if self.blog:
            yield from (self.blog.folder + "index.md", self.blog.folder + "index.html")
        if overrides := text_of(self._configuration.theme.get("custom_dir")):
            yield from self.files_in(self.folder / overrides)

    def redirects(self, pages: Pages) -> dict[str, str]:
        moved = table_of(self._configuration.plugins.get("redirects", {}).get("redirect_maps"))
        return {
            path: new
            for old, new in moved.items()
            if isinstance(old, str) and isinstance(new, str)
            for path in (file_at(published_address(old, self._as_folders)), old)
        }

    def _title(self, source: "MarkdownPage") -> str | None:
        name, configuration = source.name, self._configuration
        label = configuration.nav.get(self.translations.split(name)[0]) or configuration.nav.get(name)
        own = source.front.text("title")
        if self.address_of(name) in ("", "index.html"):
            label = configuration.text("site_name") or label  # themes name the home page after the site
        elif is_index(name) and not (label or own or source.heading):
            label = "Index"
        is_material = configuration.theme.get("name") == "material" or configuration.path.suffix == ".toml"
        return (own or label) if is_material else (label or own)

    def _matcher(self, key: str, always: str = "") -> Callable[[str], bool]:
        """The test for a setting that lists globs as .gitignore does."""
        if written := self._configuration.text(key):
            return glob_matcher([always, *written.splitlines()], key, self._configuration.path)
        return lambda name: bool(always) and name.startswith(always[1:])
