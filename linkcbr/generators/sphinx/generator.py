"""The pages, addresses and menu of a Sphinx project."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import hrefs, urls
from linkcbr.formats.base import Format
from linkcbr.formats.markdown import Markdown
from linkcbr.formats.markdown.dialect import Dialect, Included
from linkcbr.formats.rst import Rst, roles
from linkcbr.formats.values import parse_language
from linkcbr.generators.base import Generator, Pages, menu_entries
from linkcbr.generators.data import glob_matcher
from linkcbr.generators.sphinx.configuration import Configuration, matcher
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
_SIGNS = re.compile(rb"(?m)^(?:project|extensions|html_theme|master_doc|root_doc)\b|sphinx")

# These add no label, term or page.
_INERT = re.compile(
    r"sphinx\.ext\.(?!auto(?!sectionlabel)|intersphinx|apidoc).*|myst_parser|.*_theme|sphinxext\.(?:opengraph|rediraffe)|"
    r"sphinx_(?:copybutton|design|inline_tabs|tabs\.tabs|togglebutton|issues|sitemap|reredirects|favicon)|"
    r"sphinxcontrib\.(?:mermaid|spelling|jquery)|notfound\.extension"
)
_PAGE_MAKING = re.compile(r"autosummary|autoapi|apidoc|autodoc2|gallery|automodapi|exhale|ablog|collections")


class Sphinx(Generator):
    name = "Sphinx"
    configurations = ("conf.py", "source/conf.py")
    folders = ("_build/html", "_build/dirhtml", "build/html", "build/dirhtml", ".")
    links = SphinxLinks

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
        address = configuration.text("html_baseurl")
        self.base_url = address if urls.is_url(address) and urls.join(address, "") else None
        self.extensions = extensions = configuration.texts("extensions")
        are_known = configuration.is_known("extensions")
        self.adds_labels = configuration.has_code or not are_known or not all(map(_INERT.fullmatch, extensions))
        self.adds_pages = not configuration.is_whole or any(map(_PAGE_MAKING.search, extensions))
        has_markdown = not are_known or any(
            re.match("myst|recommonmark|m2r|sphinx_mdinclude", name) for name in extensions
        )
        suffixes = [suffix for suffix in configuration.texts("source_suffix") if suffix.startswith(".")] or [".rst"]
        self.suffixes = (*suffixes, *[".md"] * has_markdown)
        shared = "\n\n".join(filter(None, map(configuration.text, ("rst_prolog", "rst_epilog"))))
        self._rst = Rst(configuration.text("default_role"), shared, self._read_include)
        assets = (
            path for key in ("templates", "html_static", "html_extra") for path in configuration.texts(f"{key}_path")
        )
        self._is_excluded = matcher([*configuration.texts("exclude_patterns"), *map(posixpath.normpath, assets)])
        self._is_included = matcher(configuration.texts("include_patterns") or ["**"])
        levels = configuration.value("myst_heading_anchors", 0 if configuration.is_known("myst_heading_anchors") else 6)
        self.anchored_levels = levels if isinstance(levels, int) else 0
        self._titles = Titles()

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
        page = super().read_markdown(source, outline)
        return replace(page, meta=replace(page.meta, is_unlisted="orphan" in source.front.values))

    def complete(self, pages: Pages) -> Pages:
        targets = Targets(pages, self)
        included = {
            self.name_of(beside(Path(self.path_of(name)), path))
            for name, page in pages.items()
            for path in page.includes
        }
        completed = {
            name: self._with_globs(self._titles.filled(page, targets), targets) for name, page in pages.items()
        }
        # A link in an included file would be followed from each page that shows it.
        parts = (completed[name] for name in pages if name in included)
        return completed | {
            part.name: replace(part, meta=replace(part.meta, is_unlisted=True, is_source=False, is_target=False))
            for part in parts
        }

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
        return GENERATED_FILES

    def _read_include(self, name: str, page: Path) -> Included:
        return self.read_included(beside(self.root / "index" if name.startswith("/") else page, name.lstrip("/")))

    @cached_property
    def is_ignored(self) -> Callable[[str], bool]:
        """Whether git ignores the file of this name, as it does the pages that a script writes before the build."""
        root = self.root.resolve()
        tests = [
            (glob_matcher(text.splitlines(), ".gitignore", folder / ".gitignore"), root.relative_to(folder))
            for folder in (root, *root.parents)
            if (text := self.read_included(folder / ".gitignore").text)
        ]
        return lambda name: any(matches((below / name).as_posix()) for matches, below in tests)

    @cached_property
    def _myst(self) -> Markdown:
        from linkcbr.formats.markdown.rules import myst
        from linkcbr.formats.markdown.rules.commonmark import COMMONMARK
        from linkcbr.formats.markdown.rules.extensions import attributes, bare_url, formula, inert
        from linkcbr.formats.markdown.rules.templates import macro
        from linkcbr.formats.rst.directives import make_id

        enabled = self.configuration.texts("myst_enable_extensions")
        own = (
            myst.directive_of(self._rst),
            myst.target,
            myst.block_attributes,
            myst.unshown,
            myst.role,
            myst.without_words,
        )
        optional = {"attrs_inline": attributes, "linkify": bare_url}
        rules = (
            *own,
            *COMMONMARK,
            macro,
            *(each if name in enabled else inert(each) for name, each in optional.items()),
        )
        return Markdown(
            Dialect(
                (*rules, formula),
                slug=make_id,
                has_definition_lists="deflist" in enabled,
                has_macros="substitution" in enabled,
                read_include=self._read_include,
                link_forms=myst.LINK_FORMS,
            )
        )
