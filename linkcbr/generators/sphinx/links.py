"""Where the links of a Sphinx project lead, and how a new one is spelt."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import hrefs, urls
from linkcbr.errors import PageError
from linkcbr.formats.markdown import slugs
from linkcbr.formats.rst import roles
from linkcbr.generators.links import Ending, Links, Spelling, Start, not_checked, relative_path
from linkcbr.generators.macros import Wrapper, has_macro
from linkcbr.generators.sphinx.targets import Target, Targets
from linkcbr.model import Page
from linkcbr.names import folder_of, is_markdown_name
from linkcbr.site import Destination, Reach
from linkcbr.sources import beside

if TYPE_CHECKING:
    from linkcbr.generators.sphinx.generator import Sphinx  # noqa: F401 - it is named in a string

_LABELS_OF_EVERY_SITE = ("genindex", "modindex", "py-modindex", "search")
_ROLES = {form: Wrapper(hrefs.tagged(form, "")) for form in roles.CROSS_REFERENCES}
_AFTER_HASH = Wrapper("#")


class SphinxLinks(Links["Sphinx"]):
    safe = ()

    def resolve(self, page: Page, href: str) -> Destination:
        form, written = hrefs.split_tag(href)
        if not form and has_macro(href):
            return not_checked(href)
        if form in (roles.DOC, roles.ENTRY):
            return self._document(page, form, written)
        if form == roles.NAME:
            is_known = not page.has_unseen_ids and all(
                map(self.generator.configuration.is_known, ("rst_prolog", "rst_epilog"))
            )
            return Destination(Reach.MISSING, written, why="no such target") if is_known else not_checked(href)
        if form in (roles.REF, roles.TERM, roles.ANY, roles.OBJECT):
            return _reached(found) if (found := self._targets.find(page, form, written)) else self._label(form, written)
        is_address = re.match(r"(?!project:)[a-zA-Z][\w+.-]*:|//", written) or not self._follows_markdown_links(
            page.name
        )
        return self.resolve_html(page, written) if form or is_address else self._markdown(page, written)

    def _document(self, page: Page, form: str, written: str) -> Destination:
        project, site = self.generator, self.site
        if form == roles.ENTRY:
            written = project.document_of(written)
        if found := self._targets.find(page, form, written):
            return _reached(found)
        document = self._targets.document_named(page, written)
        names = [document + suffix for suffix in (*project.suffixes, ".ipynb", ".py")]
        if name := next((name for name in names if name in site.files), None):
            return Destination(Reach.FILE, name)
        if name := next((name for name in names if name in site.unbuilt), None):
            return Destination(Reach.MISSING, name, why="the build leaves this page out")
        is_outside = ":" in written or "std:doc" not in project.configuration.value(
            "intersphinx_disabled_reftypes", "std:doc"
        )
        if (form == roles.DOC and is_outside) or document in _LABELS_OF_EVERY_SITE or self._may_be_generated(names[0]):
            return not_checked(written)
        return Destination(Reach.MISSING, names[0])

    def _may_be_generated(self, name: str) -> bool:
        """Extensions write their pages into folders of their own, or name them after modules."""
        project, document = self.generator, self.generator.document_of(name)
        is_apart = folder_of(name) not in self._folders or "." in posixpath.basename(document)
        return ((project.adds_pages or project.configuration.has_code) and is_apart) or project.is_ignored(name)

    def _label(self, form: str, name: str) -> Destination:
        """For one that no page has."""
        if form in (roles.REF, roles.TERM) and self._are_all_labels_known and name not in _LABELS_OF_EVERY_SITE:
            return Destination(Reach.MISSING, name, why="no such label" if form == roles.REF else "no such term")
        return not_checked(name)

    def _markdown(self, page: Page, href: str) -> Destination:
        if found := self._targets.linked_in_markdown(page, href):
            return _reached(found)
        path, _, fragment = map(urls.unescape, href.removeprefix("project:").partition("#"))
        if not path:
            return not_checked(href) if self.generator.adds_labels else Destination(Reach.PAGE, page.name, fragment)
        project, own = self.generator, Path(self.generator.path_of(page.name))
        name = self._targets.file_named(page, path)
        for file in (project.root / name, *(beside(beside(own, included), path) for included in page.includes)):
            if name not in self.site.unbuilt and project.sources.stamp(file) and not file.is_dir():
                return Destination(Reach.FILE, name)  # a download, or a link that `relative-docs` may rewrite
        if path.endswith(project.suffixes):
            is_outside = name.startswith("../")
            return Destination(Reach.MISSING, name) if is_outside else self._document(page, roles.ENTRY, path)
        if path.endswith(".html"):
            return Destination(Reach.MISSING, name, why="MyST takes a source file here, not a built page")
        return self._document(page, roles.ENTRY, path) if "/" in path else self._label(roles.REF, path)

    def resolve_html(self, page: Page, href: str) -> Destination:
        """With either builder. A site is often served below a version, or with files that no source shows."""
        found = self.site.by_address(page, href)
        if found.reach is not Reach.MISSING:
            return found
        as_folder = replace(page, address=re.sub(r"(?:(?<![^/])index)?\.html$", "/", page.address).replace("//", "/"))
        if (other := self.site.by_address(as_folder, re.sub(r"(?<=\w)/(?=#|$)", "", href))).reach is Reach.PAGE:
            return other
        is_page = found.target.endswith(".html") and not re.match(r"_|/|\w+:", href) and "/_" not in href
        return found if is_page and not self._may_be_generated(found.target[:-5] + ".rst") else not_checked(href)

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        """Only to mend a link that names a built page, and so shows the builder."""
        return {Spelling(Start.RELATIVE, Ending.FILE): relative_path(target.address, page.address)}

    def references(
        self, page: Page, target: Page, fragment: str | None, form: str | None = None
    ) -> dict[Spelling, str]:
        own, other = (self._sources.get(self.source_name(each) or "") for each in (page, target))
        if own is None or other is None:
            return {}
        place = Target(other, fragment or "")
        spelt = self._to_page(own, place) if place.is_whole_page else self._to_section(own, place)
        if form in (roles.ENTRY, roles.ANY):  # which take the names that the other roles take
            wanted = (roles.DOC,) if form == roles.ENTRY else roles.CROSS_REFERENCES
            spelt = ((key, hrefs.tagged(form, hrefs.as_written(href))) for key, href in spelt if _form(href) in wanted)
        spelt = (each for each in spelt if form in (None, _form(each[1])))
        found = {spelling: href for spelling, href in spelt if not re.search(r"[<>`\\]|^!", hrefs.as_written(href))}
        return {spelling: href for spelling, href in found.items() if self._leads_to(own, href, other)}

    def _to_page(self, page: Page, place: Target) -> Iterator[tuple[Spelling, str]]:
        name, document = place.page.name, self.generator.document_of(place.page.name)
        endings = [(Ending.STEM, document, _ROLES[roles.DOC])]
        if self._follows_markdown_links(page.name):
            endings = [(Ending.SOURCE, name, Wrapper()), *endings, (Ending.STEM, document, Wrapper())]
        for ending, path, wrapper in endings:
            relative = relative_path(path, page.name)
            for start, spelt in (
                (Start.RELATIVE, relative),
                (Start.DOTTED, "./" + relative),
                (Start.SLASH, "/" + path),
            ):
                if start is not Start.DOTTED or not relative.startswith("../"):
                    yield (
                        Spelling(start, ending, wrapper),
                        wrapper.before + (spelt if wrapper.before else urls.escape(spelt)),
                    )
        yield from self._by_label(page, place, Ending.STEM)

    def _to_section(self, page: Page, place: Target) -> Iterator[tuple[Spelling, str]]:
        yield from self._by_label(page, place, Ending.SECTION)
        other, project = place.page, self.generator
        if self._follows_markdown_links(page.name) and is_markdown_name(other.name) and place.block is not None:
            heading = other.blocks[place.block]
            has_slug = 0 < heading.level <= project.configuration.value("myst_heading_anchors", 0)
            # Only where the slug is the id too, and so works even if MyST makes another.
            if has_slug and slugs.github(other.words(heading)) == place.id:
                path = urls.escape(relative_path(other.name, page.name))
                yield Spelling(Start.RELATIVE, Ending.SECTION), f"{path}#{place.id}"

    def _by_label(self, page: Page, place: Target, ending: Ending) -> Iterator[tuple[Spelling, str]]:
        """Of several labels at one place, the last is the nearest to it."""
        for label in reversed(list(self._targets.labels_of(place.page))):
            named = Target(place.page, label.id)
            is_there = named.is_whole_page if place.is_whole_page else named.block == place.block
            if not (label.id and is_there and len(self._targets.labels[label.form, label.name]) == 1):
                continue
            by_role = Spelling(Start.LABEL, ending, _ROLES[label.form]), hrefs.tagged(label.form, label.name)
            is_plain = label.form == roles.REF and re.fullmatch(r"[\w.-]+", label.name)
            if is_plain and self._follows_markdown_links(page.name):
                yield Spelling(Start.LABEL, ending, _AFTER_HASH), "#" + label.name
                yield Spelling(Start.LABEL, ending), label.name
            yield by_role
            return

    def _leads_to(self, page: Page, href: str, target: Page) -> bool:
        form, written = hrefs.split_tag(href)
        if form:
            found = self._targets.find(page, form, written)
        else:  # MyST warns of a name that has two meanings
            name, forms = urls.unescape(written).lstrip("#"), (roles.DOC, roles.REF, roles.TERM, roles.OBJECT)
            is_plain = sum(self._targets.find(page, each, name) is not None for each in forms) <= 1
            found = self._targets.linked_in_markdown(page, href) if is_plain else None
        return found is not None and found.page.name == target.name

    def _follows_markdown_links(self, name: str) -> bool:
        return is_markdown_name(name) and not self.generator.configuration.value("myst_all_links_external")

    @cached_property
    def _sources(self) -> dict[str, Page]:
        """The pages as their sources give them. A built site does not show its labels."""
        if self.site.resolver is not None:
            return self.site.pages
        project, pages = self.generator, {}
        for name in project.pages_among(list(filter(project.is_built, project.list_files([])))):
            with suppress(OSError, PageError):
                pages[name] = project.parse(name, project.sources.read(project.path_of(name)), False)
        return pages

    @cached_property
    def _targets(self) -> Targets:
        return Targets(self._sources, self.generator)

    @cached_property
    def _folders(self) -> set[str]:
        """Those that hold pages besides an index."""
        return {folder_of(name) for name in self.site.pages if not posixpath.basename(name).startswith("index.")}

    @cached_property
    def _are_all_labels_known(self) -> bool:
        project, site = self.generator, self.site
        is_all_read = not any(name.endswith(project.suffixes) for name in site.files)
        return (
            is_all_read
            and not project.adds_labels
            and all(page.inputs == page.includes for page in site.pages.values())
        )


def _form(href: str) -> str:
    return hrefs.split_tag(href)[0]


def _reached(target: Target) -> Destination:
    return Destination(Reach.PAGE, target.page.name, "" if target.is_whole_page else target.id)
