"""The pages, addresses and menu of a Sphinx project."""

import os
import posixpath
import re
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import hrefs, urls
from linkcbr.formats.base import Format
from linkcbr.formats.markdown import Markdown
from linkcbr.formats.markdown.dialect import Included
from linkcbr.formats.rst import Rst, roles
from linkcbr.formats.values import parse_language
from linkcbr.generators.base import Generator, Pages, menu_entries
from linkcbr.generators.data import table_of
from linkcbr.generators.sphinx.configuration import Configuration, matcher
from linkcbr.generators.sphinx.generated import Generated
from linkcbr.generators.sphinx.links import SphinxLinks
from linkcbr.generators.sphinx.targets import Targets
from linkcbr.generators.sphinx.titles import Titles
from linkcbr.model import Kind, Page
from linkcbr.names import is_markdown_name, title_from_name
from linkcbr.sources import beside

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

GENERATED_FILES = ("genindex.html", "py-modindex.html", "search.html", "objects.inv", "sitemap.xml", "404.html")
_OUTPUT = ("_build/", "build/html/", "build/dirhtml/", "build/doctrees/")
_ASSET_SETTINGS = ("templates_path", "html_static_path", "html_extra_path")
_SIGNS = re.compile(rb"(?m)^(?:project|extensions|html_theme|master_doc|root_doc)\b|sphinx")
_READS_MARKDOWN = re.compile("myst|recommonmark|m2r")


class Sphinx(Generator):
    name = "Sphinx"
    links = SphinxLinks
    slowness = 5

    @classmethod
    def configuration_in(cls, folder: Path) -> Path | None:
        """Other programs have a conf.py too."""
        for path in (folder / name for name in cls.configurations):
            if os.access(path, os.R_OK) and path.is_file():
                with path.open("rb") as file:
                    if (path.parent / "index.rst").exists() or _SIGNS.search(file.read(100_000)):
                        return path
        return None

    def configure(self) -> None:
        path = self.configuration_in(self.folder) or self.folder / "conf.py"
        self.configuration = configuration = Configuration(self.read_text(path))
        self.root_document = configuration.text("root_doc", configuration.text("master_doc", "index"))
        candidates = (path.parent, path.parent / "source", path.parent / "src")  # `sphinx-build -c` keeps them apart
        self.root = next((each for each in candidates if self._has_root_document(each)), path.parent)
        is_apart = self.root.name == "source"  # the two layouts that sphinx-quickstart offers
        self.usual_output = self.root.parent / "build/html" if is_apart else self.root / "_build/html"
        address = configuration.text("html_baseurl")
        self.base_url = address if urls.is_url(address) and urls.join(address, "") else None
        self.extensions = configuration.texts("extensions")
        has_markdown = not configuration.is_known("extensions") or any(map(_READS_MARKDOWN.match, self.extensions))
        suffixes = [suffix for suffix in configuration.texts("source_suffix") if suffix.startswith(".")] or [".rst"]
        self.suffixes = (*suffixes, *[".md"] * has_markdown)
        shared = "\n\n".join(filter(None, map(configuration.text, ("rst_prolog", "rst_epilog"))))
        self._rst = Rst(configuration.text("default_role"), shared, self._read_include)
        assets = (posixpath.normpath(path) for key in _ASSET_SETTINGS for path in configuration.texts(key))
        self._is_excluded = matcher([*configuration.texts("exclude_patterns"), *assets])
        self._is_included = matcher(configuration.texts("include_patterns") or ["**"])
        levels = configuration.value("myst_heading_anchors")
        self.anchored_levels = levels if isinstance(levels, int) else 0  # of the headings that MyST gives slugs
        self.additions, self._titles = Generated(self), Titles()

    def _has_root_document(self, folder: Path) -> bool:
        return any((folder / f"{self.root_document}{suffix}").exists() for suffix in (".rst", ".md", ".txt"))

    def skips(self, folder: str) -> bool:
        return folder in _OUTPUT

    def format_of(self, name: str) -> Format | None:
        if not name.endswith(self.suffixes) or name.endswith(".ipynb"):
            return None
        return self._myst if is_markdown_name(name) else self._rst

    def is_built(self, name: str) -> bool:
        if not name.endswith(self.suffixes):
            return True
        folders = accumulate(name.split("/"), "{}/{}".format)
        return bool(self._is_included(name)) and not any(map(self._is_excluded, folders))

    def follows_markdown_links(self, name: str) -> bool:
        """Whether `[words](target)` on this page names a source or a label, rather than an address."""
        return is_markdown_name(name) and not self.configuration.value("myst_all_links_external")

    def document_of(self, name: str) -> str:
        """What Sphinx calls the page of this file."""
        return name.removesuffix(next((suffix for suffix in self.suffixes if name.endswith(suffix)), ""))

    def address_of(self, name: str) -> str:
        """With the `html` builder. Only the command line chooses another, so no link is written by address."""
        return self.document_of(name) + ".html"

    def parse(self, name: str, data: bytes, outline: bool) -> Page:
        """Never an outline, since labels lead to headings."""
        page = super().parse(name, data, False)
        heading = next((page.words(block) for block in page.blocks if block.kind is Kind.HEADING), "")
        language = page.meta.language or parse_language(self.configuration.text("language"))
        title = heading.replace(roles.TITLE, "").strip() or title_from_name(name)
        return replace(page, title=title, meta=replace(page.meta, language=language))

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        if not source.front.text("title"):
            source.heading = source.heading or ""  # the first heading is the title, at whatever level
        page = super().read_markdown(source, outline)
        return replace(page, meta=replace(page.meta, is_unlisted="orphan" in source.front.values))

    def complete(self, pages: Pages) -> Pages:
        targets = Targets(pages, self)
        completed = {
            name: self._with_globs(page, targets) for name, page in self._titles.filled(pages, targets).items()
        }
        for page in pages.values():
            for name in (self.name_of(beside(Path(self.path_of(page.name)), path)) for path in page.includes):
                if name in pages:  # a new link in it would be followed from each page that shows it
                    meta = replace(pages[name].meta, is_unlisted=True, is_source=False, is_target=False)
                    completed[name] = replace(completed[name], meta=meta)
        return completed

    def _with_globs(self, page: Page, targets: Targets) -> Page:
        globs = [href for href in page.navigation if hrefs.split_tag(href)[0] == roles.GLOB]
        if not globs:
            return page
        matches = matcher(targets.document_named(page, hrefs.as_written(glob)) for glob in globs)
        listed = menu_entries(name for document, name in targets.documents.items() if matches(document))
        own, navigation = ([href for href in each if href not in globs] for each in (page.hrefs, page.navigation))
        return replace(page, hrefs=(*own, *listed), navigation=(*navigation, *listed))

    def menu(self, pages: Pages) -> list[str] | None:
        """Toctrees are links of their pages. These are the pages that Sphinx does not look for in one."""
        if not {"sphinx_external_toc", "ablog"}.isdisjoint(self.extensions):
            return None
        return menu_entries(
            name
            for name, page in pages.items()
            if page.meta.is_unlisted or self.document_of(name) == self.root_document
        )

    def generated(self, pages: Pages) -> Iterable[str]:
        added = self.configuration.value("html_additional_pages")
        return [*GENERATED_FILES, *(f"{name}.html" for name in table_of(added))]

    def _read_include(self, name: str, page: Path) -> Included:
        return self.read_included(beside(self.root / "index" if name.startswith("/") else page, name.lstrip("/")))

    @cached_property
    def _myst(self) -> Markdown:
        from linkcbr.generators.sphinx.dialect import myst_dialect

        return Markdown(myst_dialect(self.configuration.texts("myst_enable_extensions"), self._rst))
