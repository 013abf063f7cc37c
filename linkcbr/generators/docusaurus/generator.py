"""The pages, versions, languages and menu of a Docusaurus project."""

import dataclasses
import os
import posixpath
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from linkcbr.errors import PageError
from linkcbr.formats.markdown import Markdown
from linkcbr.formats.markdown.dialect import Included
from linkcbr.formats.markdown.front_matter import FrontMatter
from linkcbr.formats.markdown.rules.commonmark import COMMONMARK
from linkcbr.formats.markdown.rules.extensions import bare_url, emoji, formula
from linkcbr.formats.markdown.rules.mdx import MDX, container, heading_id
from linkcbr.generators.base import Pages
from linkcbr.generators.data import table_of, texts_of
from linkcbr.generators.docusaurus.configuration import Configuration
from linkcbr.generators.docusaurus.links import DocusaurusLinks
from linkcbr.generators.docusaurus.sections import Section
from linkcbr.generators.docusaurus.sidebars import Sidebars
from linkcbr.generators.javascript.computed import is_literal
from linkcbr.generators.node.generator import NodeGenerator
from linkcbr.generators.node.values import as_folder, site_address, values_at
from linkcbr.model import Label, Page
from linkcbr.sources import beside

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

DOC = "doc"  # the form of a doc's label, which is its id


class Released(NamedTuple):
    """A page of the last frozen version."""

    file: Path
    address: str
    living: str  # its name in the docs that are being written


class Docusaurus(NodeGenerator):
    name = "Docusaurus"
    links = DocusaurusLinks

    def configure(self) -> None:
        self._configuration = configuration = Configuration(self)
        values = configuration.values
        main, *others = configuration.sections or [Section("docs", self.folder / "docs", "docs/", {})]
        self._sections = {self._start_of(each): each for each in others if each.folder != main.folder} | {"": main}
        self.root, self.output = main.folder, self.folder / "build"
        self.mounts = {start: section.folder for start, section in self._sections.items() if start}
        self.static = [self.path_to(each, "") for each in texts_of(values.get("staticDirectories", "static"))]
        self.base = site_address(None, values.get("baseUrl"))
        self.base_url = site_address(values.get("url"), self.base)
        self.moved |= configuration.moved()
        self.locales, self.makes_pages = configuration.locales, configuration.has_other_plugins
        self.computed_routes += configuration.routes
        self._outlines: dict[Released, Page | None] = {}

        markdown = table_of(values.get("markdown"))
        are_ids_known = table_of(markdown.get("anchors")).get("maintainCase") in (None, False)
        self.mdx = dataclasses.replace(MDX, are_ids_known=are_ids_known, read_include=self._read_partial)
        plain = (container, heading_id, *COMMONMARK, bare_url, emoji, formula)
        is_plain = markdown.get("format") in ("detect", "md")
        self.dialect = dataclasses.replace(self.mdx, rules=plain, has_macros=False) if is_plain else self.mdx

    def place_of(self, name: str) -> tuple[Section, str]:
        """The section of a file, and its name there."""
        for start, section in self._sections.items():
            if name.startswith(start) and (not start or self.path_of(name) != f"{self.root}/{name}"):
                return section, name.removeprefix(start)
        raise AssertionError("the main section holds every name")

    def original_of(self, section: Section) -> Section:
        """The living one in the default language."""
        sections = (each for each in self._sections.values() if not each.locale)
        return next((each for each in sections if each.options is section.options), section)

    def are_parted_by_translation(self, name: str, other: str) -> bool:
        """Whether some language has only one of the two, so that no relative path leads between their files."""
        (section, name), other = self.place_of(name), self.place_of(other)[1]
        translations = (each for each in self._sections.values() if each.locale and each.options is section.options)
        return any(self.exists(each.folder / name) != self.exists(each.folder / other) for each in translations)

    def released_at(self, path: str) -> Released | None:
        """The page of a released version that is published there."""
        is_near = any((path + "/").startswith(section.route) for section in self._configuration.released)
        return self._released.get(path.rstrip("/")) if is_near else None

    def release_of(self, name: str) -> Released | None:
        return next((page for page in self._released.values() if page.living == name), None)

    def outline_of(self, page: Released) -> Page | None:
        if page not in self._outlines:
            self._outlines[page] = None
            with suppress(OSError, PageError):
                self._outlines[page] = Markdown(self.dialect).read(
                    page.living, self.sources.read(page.file), page.file, True
                )
        return self._outlines[page]

    def names_at(self, path: str) -> Iterable[str]:
        for start, section in self._sections.items():
            if path.startswith(section.route):
                yield from super().names_at(start + path.removeprefix(section.route))

    def is_built(self, name: str) -> bool:
        section, own = self.place_of(name)
        return not self.format_of(name) or (own.endswith((".md", ".mdx")) and section.builds(own))

    def address_in(self, name: str, front: FrontMatter) -> str:
        section, own = self.place_of(name)
        return self._with_slash(section.address(own, front))

    def language_of(self, name: str) -> str | None:
        return self.place_of(name)[0].locale or self._configuration.language

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        (section, own), front = self.place_of(source.name), source.front
        page = super().read_markdown(source, outline)
        is_unlisted = front.values.get("unlisted") is True
        return replace(
            page,
            meta=replace(page.meta, noindex=True, is_unlisted=True) if is_unlisted else page.meta,
            labels=(Label(DOC, section.id_of(own, front), ""),) * (section.kind == "docs"),
            is_address_known=section.is_published,
        )

    def generated(self, pages: Pages) -> Iterable[str]:
        yield from super().generated(pages)
        for section in (*self._sections.values(), *self._configuration.released):
            if section.kind == "pages":
                scripts = (name for name in self.files_in(section.folder) if name.endswith((".js", "sx", ".ts")))
                yield from (section.address(name, FrontMatter({})) for name in scripts if section.builds(name))
            elif section.kind == "docs":
                slugs = [
                    *self._sidebars[self.original_of(section)].index_slugs(),
                    *self._category_slugs(section),
                ]
                yield from (section.route + slug for slug in slugs)

    def menu(self, pages: Pages) -> list[str]:
        """The sidebars, the navigation bar and the footer. A blog lists all its posts."""
        theme = self._configuration.values.get("themeConfig")
        addresses = texts_of([*values_at(theme, "to", "href")])
        addresses += (href for sidebars in self._sidebars.values() for href in sidebars.hrefs)
        addresses = [
            start + address.lstrip("/") for start in ("", *map(as_folder, self.locales)) for address in addresses
        ]
        shown = set(texts_of(list(values_at(theme, "docId"))))
        for name, page in pages.items():
            section, own = self.place_of(name)
            sidebars = self._sidebars.get(self.original_of(section))
            ids = {label.name for label in page.labels}
            if section.kind == "blog" or (
                sidebars and (ids & (sidebars.ids | shown) or own.startswith(tuple(sidebars.folders)))
            ):
                addresses.append(page.address)
        # Pages that are written in React, and a theme's own parts, link to others unseen.
        has_pages = any(self.place_of(name)[0].kind == "pages" for name in pages)
        is_whole = all(sidebars.is_whole for sidebars in self._sidebars.values()) and is_literal(
            list(values_at(theme, "items"))
        )
        return self.menu_of(pages, addresses, is_whole and not has_pages)

    @cached_property
    def _released(self) -> dict[str, Released]:
        """By address. Frozen versions are not among the site's pages, and are read only if a link leads there."""
        found, starts = {}, {section: start for start, section in self._sections.items()}
        for section in self._configuration.released:
            for name in self.files_in(section.folder):
                if name.endswith((".md", ".mdx")) and section.builds(name):
                    address = self._with_slash(section.address(name, self.front_matter_of(section.folder / name)))
                    living = starts.get(self.original_of(section), "") + name
                    found[address.rstrip("/")] = Released(section.folder / name, address, living)
        return found

    def _with_slash(self, address: str) -> str:
        slash = self._configuration.values.get("trailingSlash")
        return as_folder(address) if slash is True else address.rstrip("/") if slash is False else address

    @cached_property
    def _sidebars(self) -> dict[Section, Sidebars]:
        originals = {self.original_of(section) for section in self._sections.values() if section.kind == "docs"}
        return {section: Sidebars(self, section) for section in originals}

    def _category_slugs(self, section: Section) -> Iterable[str]:
        for name in self.files_in(section.folder):
            if posixpath.basename(name) in ("_category_.json", "_category_.yml", "_category_.yaml"):
                link = table_of(self.read_table(section.folder / name).get("link"))
                yield from (slug.strip("/") for slug in texts_of(link.get("slug")))

    def _start_of(self, section: Section) -> str:
        return as_folder(Path(os.path.relpath(section.folder, self.folder)).as_posix().replace("../", ""))

    def _read_partial(self, name: str, origin: Path) -> Included:
        is_from_site = name.startswith("@site/")
        return self.read_partial(self.path_to(name[len("@site/") :], "") if is_from_site else beside(origin, name))
