"""The layout of a project of MkDocs, ProperDocs or Zensical."""

import posixpath
import re
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.errors import LinkcbrError
from linkcbr.model import Page
from linkcbr.read.folder import walk
from linkcbr.read.markdown.blog import Blog
from linkcbr.read.markdown.configuration import Configuration, text_of
from linkcbr.read.markdown.decoding import decode_text
from linkcbr.read.markdown.names import is_index, published_address
from linkcbr.read.markdown.snippets import all_named_in, read_snippet, snippet_path
from linkcbr.read.markdown.survey import Survey
from linkcbr.read.markdown.templating import UNKNOWN_HREF
from linkcbr.read.markdown.translations import Translations
from linkcbr.site import is_markdown_name
from linkcbr.store.cache import digest

NAV_PLUGINS = ("awesome-pages", "awesome-nav", "literate-nav")
PAGE_MAKING_PLUGINS = ("gen-files", "api-autonav", "mkdocs-autoapi", "mkapi", "monorepo", "multirepo", "mkdoxy")
GENERATED_FILES = ("404.html", "sitemap.xml", "sitemap.xml.gz", "objects.inv", "llms.txt", "llms-full.txt")
FEEDS = ("feed_rss_created.xml", "feed_rss_updated.xml", "feed_json_created.json", "feed_json_updated.json")


class MkDocsProject:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.inputs: list[Path] = []  # what pages are read from, besides their own files
        self._survey = Survey((b"8<",), all_named_in)
        self._configure()

    def _configure(self) -> None:
        self._configuration = configuration = Configuration(self._path)
        self.root = configuration.docs
        if not self.root.is_dir():
            raise LinkcbrError(f"the docs folder {self.root} does not exist; correct `docs_dir`.", self._path)
        address, plugins = configuration.text("site_url"), configuration.plugins
        self.base_url = address if urls.is_url(address) and urls.join(address, "") else None
        self._as_folders = configuration.values.get("use_directory_urls") is not False
        self._is_excluded = self._matcher("exclude_docs", "/templates/")
        self._is_draft = self._matcher("draft_docs")
        self._blog = Blog(plugins["blog"]) if "blog" in plugins else None
        self._translations = Translations(plugins.get("i18n", {}))
        self._makes_pages = not plugins.keys().isdisjoint(PAGE_MAKING_PLUGINS)
        self.redirects = self._redirects()
        self._names: dict[str, list[str] | None] = {}
        self._navigation: list[str] = []
        self._home = ""

    def refresh(self) -> str:
        self._configure()
        dialect = self._configuration.dialect
        self._names = self._survey.look(self.root, needs_facts=bool(dialect.snippet_folders))
        pages = [name for name in self._names if self.is_page(name)]
        if not self._makes_pages:
            # MkDocs turns a link to an excluded file into one to its address, at which it builds nothing.
            excluded = filter(self._is_excluded, self._names)
            self.redirects = {name: "./" + urls.escape(self._address(name)) for name in excluded} | self.redirects
        self._home = min(pages, key=lambda name: (self._address(name) not in ("", "index.html"), name), default="")
        self._navigation = self._linked_by_theme(pages)
        snippets: dict[str, str | None] = {}
        pending = [*dialect.appended, *(name for named in self._names.values() for name in named or ())]
        while pending:
            if (name := pending.pop()) not in snippets:
                snippets[name] = read_snippet(name, dialect)
                pending += all_named_in(snippets[name] or "")
        self.inputs = [*self._configuration.files, *filter(None, (snippet_path(name, dialect) for name in snippets))]
        hrefs_depend_on = pages if self._translations.locales or self._makes_pages else None
        return digest(*self._configuration.texts, repr((self._home, self._navigation, snippets, hrefs_depend_on)))

    def is_page(self, name: str) -> bool:
        folder, slash, file = name.rpartition("/")
        is_shadowed = file == "README.md" and f"{folder}{slash}index.md" in self._names
        return is_markdown_name(name) and not is_shadowed and not self._is_excluded(name)

    def parse(self, name: str, data: bytes, outline: bool) -> Page:
        from linkcbr.read.markdown.page import MarkdownPage, with_hrefs
        from linkcbr.read.metadata import parse_language

        configuration = self._configuration
        source = MarkdownPage(name, decode_text(data), configuration.dialect)
        plain, locale = self._translations.split(name)
        label, own = configuration.nav.get(plain) or configuration.nav.get(name), source.front.text("title")
        if name == self._home and is_index(name):
            label = configuration.text("site_name") or label  # themes name the home page after the site
        elif is_index(name) and not (label or own or source.heading):
            label = "Index"
        is_material = configuration.theme.get("name") == "material" or self._path.suffix == ".toml"
        page = source.read(self._address(name), (own or label) if is_material else (label or own), outline)
        if self._blog and self._blog.has_post(name) and page.meta.created is not None:
            page = replace(page, address=self._address(self._blog.name_of(source, page.meta.created)))
        page = with_hrefs(page, lambda href: self._href_meant(page, href))
        language = locale or page.meta.language or text_of(configuration.theme.get("language"))
        state = "draft" if self._is_draft(name) else page.meta.state
        return replace(
            page,
            meta=replace(page.meta, language=parse_language(language), state=state),
            hrefs=tuple(dict.fromkeys([*page.hrefs, *self._navigation])) if name == self._home else page.hrefs,
        )

    def _address(self, name: str) -> str:
        return published_address(self._translations.published_name(name), self._as_folders)

    def _href_meant(self, page: Page, href: str) -> str:
        if ".md/" in href and ":" not in href:  # MkDocs forgives the slash
            href = re.sub(r"\.md/(?=#|$)", ".md", href)
        if self._translations.locales:
            href = self._translations.href_meant(page.name, href, self._names)
        path = urls.unescape(href.partition("#")[0].removeprefix(self.base_url or "").lstrip("/"))
        if not path or ":" in path:
            return href
        if is_markdown_name(path):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(page.name), path))
            return UNKNOWN_HREF if self._makes_pages and name not in self._names else href
        address = posixpath.normpath(posixpath.join(posixpath.dirname(page.address), path))
        is_listing = self._blog and (self._blog.lists_posts_at(address) or self._blog.lists_posts_at(path))
        return UNKNOWN_HREF if is_listing else href

    def _linked_by_theme(self, pages: list[str]) -> list[str]:
        """The hrefs, from the home page, of the navigation and the blog's listings."""
        nav = self._configuration.nav
        is_automatic = not nav or not self._configuration.plugins.keys().isdisjoint(NAV_PLUGINS)
        plain = {name: self._translations.split(name)[0] for name in pages}
        linked = [
            name
            for name in pages
            if is_automatic or name in nav or plain[name] in nav or (self._blog and self._blog.has_post(name))
        ]
        if not is_automatic and not self._makes_pages:
            known = {*self._names, *plain.values()}
            linked += [name for name in nav if is_markdown_name(name) and ":" not in name and name not in known]
        return ["../" * self._home.count("/") + urls.escape(name) for name in linked]

    def _redirects(self) -> dict[str, str]:
        """Also the files that the build adds: a redirect to itself is a file that exists."""
        configuration = self._configuration
        added = [*GENERATED_FILES, *(FEEDS if "rss" in configuration.plugins else ())]
        if self._blog and not (self.root / self._blog.folder / "index.md").exists():
            added += [self._blog.folder + "index.md", self._blog.folder + "index.html"]
        if overrides := text_of(configuration.theme.get("custom_dir")):
            added += [name for name, _ in walk(self._path.parent / overrides, [])]
        redirects = {name: urls.escape(name) for name in added}
        moved = configuration.plugins.get("redirects", {}).get("redirect_maps")
        for old, new in moved.items() if isinstance(moved, dict) else ():
            if isinstance(old, str) and isinstance(new, str):
                address = published_address(old, self._as_folders)
                redirects[address + "index.html" * self._as_folders] = new
                redirects[old] = new
        return redirects

    def _matcher(self, key: str, always: str = "") -> Callable[[str], bool]:
        """The test for a setting that lists globs as .gitignore does."""
        written = self._configuration.text(key)
        if not written:
            return lambda name: bool(always) and name.startswith(always[1:])
        from pathspec import GitIgnoreSpec

        try:
            return GitIgnoreSpec.from_lines([always, *written.splitlines()]).match_file
        except ValueError as error:
            raise LinkcbrError(f"correct the glob in `{key}`: {error}.", self._path) from None
