"""The pages of a Jekyll project, and what its build adds."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.config import Settings
from linkcbr.errors import PageError
from linkcbr.formats.base import Format
from linkcbr.formats.markdown import Markdown, slugs
from linkcbr.formats.markdown.dialect import Dialect, Included
from linkcbr.formats.markdown.front_matter import FrontMatter, body_start
from linkcbr.formats.markdown.rules.html import tag
from linkcbr.formats.markdown.rules.kramdown import heading_with_id, raw_tag
from linkcbr.formats.markdown.rules.python_markdown import abbreviation
from linkcbr.formats.markdown.rules.templates import include_of
from linkcbr.generators.base import Generator, Pages
from linkcbr.generators.data import table_of
from linkcbr.generators.dialects import TEMPLATE, commonmark_rules
from linkcbr.generators.drafts import FROM, as_of_now, as_part, is_published, left_out
from linkcbr.generators.jekyll.addresses import DATED_NAME, Addresses, file_for
from linkcbr.generators.jekyll.configuration import Configuration
from linkcbr.generators.jekyll.links import NO_LIQUID, JekyllLinks
from linkcbr.model import Page
from linkcbr.names import HTML_SUFFIXES, file_at, folder_of, is_markdown_name, title_from_name
from linkcbr.site import Site
from linkcbr.sources import Stamp

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

_INCLUDE = include_of(r"\{%-?\s*include(?P<included>(?:_relative)?\s+[\w./-]+\.(?:md|markdown))\s*-?%\}")
_OF_THE_REPOSITORY = r"(?i)(?:readme|licen[cs]e|copying|code_of_conduct|contributing|\w+_template)\.\w+"
_MAY_BE_INDEX = ("readme", "index")  # a page's note


class Jekyll(Generator):
    name = "Jekyll"
    links = JekyllLinks

    @classmethod
    def configuration_in(cls, folder: Path) -> Path | None:
        """Jupyter Book and Hexo give their configurations the same name."""
        path = super().configuration_in(folder)
        is_hexo = path and (folder / "source/_posts").is_dir() and (folder / "package.json").exists()
        return None if is_hexo or (path and (folder / "_toc.yml").exists()) else path

    def configure(self) -> None:
        path = self.configuration_in(self.folder) or self.folder / "_config.yml"
        self.configuration = configuration = Configuration(self, path)
        self.root, self.output = configuration.source, self.folder / configuration.text("destination", "_site")
        self._addresses = Addresses(configuration)
        self._has_front_matter: dict[tuple[str, Stamp | None], bool] = {}
        self.base_url = self._base_url()
        options = configuration.table("kramdown")
        is_kramdown = configuration.text("markdown", "kramdown").lower() == "kramdown"
        slug = slugs.kramdown_gfm if str(options.get("input", "GFM")).upper() == "GFM" else slugs.kramdown
        has_own_ids = options.get("auto_ids") is False or "auto_id_prefix" in options or not is_kramdown
        has_raw_blocks = is_kramdown and options.get("parse_block_html") is not True
        rules = (raw_tag if each is tag and has_raw_blocks else each for each in commonmark_rules())
        self.dialect = Dialect(
            (_INCLUDE, heading_with_id, abbreviation, *rules),
            slug=slugs.unknown if has_own_ids else slug,
            has_typography=True,
            rewrites_by_line=True,
            read_include=self._read_include,
        )

    def skips(self, folder: str) -> bool:
        return self.root / folder == self.output or not self.configuration.reads(folder)

    def format_of(self, name: str) -> Format | None:
        return Markdown(TEMPLATE) if name.endswith(HTML_SUFFIXES) else super().format_of(name)

    def is_built(self, name: str) -> bool:
        document = self.configuration.document(name)
        is_misnamed = document and document.collection == "posts" and not DATED_NAME.match(posixpath.basename(name))
        return not is_misnamed and self.configuration.reads(name)

    def pages_among(self, names: list[str]) -> list[str]:
        """A file without front matter is copied as it is, unless it is a post or a plugin takes it."""
        configuration = self.configuration
        with_index = {folder_of(name) for name in names if posixpath.basename(name).startswith("index.")}

        def is_page(name: str) -> bool:
            document = configuration.document(name)
            if (document and document.collection in ("posts", "drafts")) or self._starts_with_front_matter(name):
                return True
            if document or not is_markdown_name(name):
                return False
            if _is_readme(name) and folder_of(name) not in with_index and configuration.has_plugin("readme_index"):
                return True
            return configuration.has_plugin("optional_front_matter") and not re.fullmatch(_OF_THE_REPOSITORY, name)

        return list(filter(is_page, super().pages_among(names)))

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        name, configuration = source.name, self.configuration
        front, document = FrontMatter(configuration.defaults(name) | source.front.values), configuration.document(name)
        address, is_sure = self._addresses.of(name, front)
        named = DATED_NAME.match(posixpath.basename(name))
        page = source.read(
            address, front.text("title") or source.heading or (named and title_from_name(named[2])), outline
        )
        notes = [NO_LIQUID] if front.values.get("render_with_liquid") is False else []
        date = document and self._addresses.date(document, front)
        if date and configuration.values.get("future") is not True:
            notes.append((FROM, str(date.timestamp())))
        if _is_readme(name) and configuration.has_plugin("readme_index") and not front.text("permalink"):
            is_taken = configuration.table("readme_index").get("with_frontmatter") is True
            notes += [_MAY_BE_INDEX] * (is_taken or not self._starts_with_front_matter(name))
        page = replace(
            page,
            meta=replace(
                page.meta,
                created=date.timestamp() if date else page.meta.created,
                is_source=page.meta.is_source and is_markdown_name(name),
            ),
            aliases=tuple(map(file_for, front.texts("redirect_from"))),
            is_address_known=is_sure,
            notes=tuple(notes),
        )
        kind = document.collection if document else "pages"
        if kind not in ("pages", "posts", "drafts") and not table_of(configuration.collections[kind]).get("output"):
            return as_part(page)
        is_unpublished = front.values.get("published") is False and configuration.values.get("unpublished") is not True
        is_draft = kind == "drafts" and configuration.values.get("show_drafts") is not True
        return left_out(page) if is_unpublished or is_draft else page

    def address_of(self, name: str) -> str:
        return self._addresses.of(name, FrontMatter(self.configuration.defaults(name)))[0]

    def builds(self, page: Page) -> bool:
        return is_published(page)

    def complete(self, pages: Pages) -> Pages:
        taken = {file_at(page.address) for page in pages.values()}
        return {
            name: replace(page, address=folder_of(name))
            if _MAY_BE_INDEX in page.notes and folder_of(name) + "index.html" not in taken
            else as_of_now(page)
            for name, page in pages.items()
        }

    def assemble(
        self, pages: Pages, files: Sequence[str], unbuilt: Sequence[str], settings: Settings, warnings: Sequence[str]
    ) -> Site:
        documents = filter(None, map(self.configuration.document, files))
        return super().assemble(pages, [*files, *map(self._addresses.of_file, documents)], unbuilt, settings, warnings)

    def _base_url(self) -> str | None:
        """None where GitHub Pages works it out from the repository's name."""
        configuration, domain = self.configuration, self.read_text(self.root / "CNAME").strip()
        host = configuration.text("url", domain and f"https://{domain}").rstrip("/")
        prefix = "" if domain and not configuration.text("url") else configuration.text("baseurl").strip("/")
        if configuration.is_on_github_pages and not domain and "baseurl" not in configuration.values:
            return None
        address = prefix if urls.is_url(prefix) else f"{host if urls.is_url(host) else ''}/{prefix}"
        return address if urls.join(urls.UNKNOWN_ORIGIN, address) else None

    def _starts_with_front_matter(self, name: str) -> bool:
        key = (name, self.sources.stamp(path := self.path_of(name)))
        if key not in self._has_front_matter:
            self._has_front_matter[key] = True  # so that a file that cannot be read gets its warning
            with suppress(OSError, PageError):
                self._has_front_matter[key] = bool(re.match(rb"(?:\xef\xbb\xbf)?---\s*\n", self.sources.read(path)))
        return self._has_front_matter[key]

    def _read_include(self, written: str, origin: Path) -> Included:
        includes = self.root / self.configuration.text("includes_dir", "_includes")
        folder = origin.parent if written.startswith("_relative ") else includes
        paths, text = self.read_included(folder / written.split()[-1].lstrip("/"))
        return Included(paths, text and text[body_start(text, self.dialect) :])


def _is_readme(name: str) -> bool:
    return posixpath.basename(name).lower().startswith("readme.")
