"""Where the links of a Sphinx project lead."""

import posixpath
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import hrefs, urls
from linkcbr.errors import PageError
from linkcbr.formats.rst import roles
from linkcbr.generators.links import Ending, Links, Spelling, Start, not_checked, relative_path
from linkcbr.generators.macros import has_macro
from linkcbr.generators.sphinx.references import References
from linkcbr.generators.sphinx.targets import Target, Targets
from linkcbr.model import Page
from linkcbr.names import folder_of
from linkcbr.site import Destination, Reach
from linkcbr.sources import beside

if TYPE_CHECKING:
    from linkcbr.generators.sphinx.generator import Sphinx  # noqa: F401 - it is named in a string

_LABELS_OF_EVERY_SITE = ("genindex", "modindex", "py-modindex", "search")
_HAS_SCHEME = re.compile(r"(?!project:)[a-zA-Z][\w+.-]*:|//")


class SphinxLinks(Links["Sphinx"]):
    safe = ()

    def resolve(self, page: Page, href: str) -> Destination:
        form, written = hrefs.split_tag(href)
        if not form and has_macro(href):
            return not_checked(href)
        if form in (roles.DOC, roles.ENTRY):
            return self._document(page, form, written)
        if form == roles.NAME:
            is_fixed = all(map(self.generator.configuration.is_fixed, ("rst_prolog", "rst_epilog")))
            is_known = is_fixed and not page.has_unseen_ids
            return Destination(Reach.MISSING, written, why="no such target") if is_known else not_checked(href)
        if form in (roles.REF, roles.TERM, roles.ANY, roles.OBJECT):
            return _reached(found) if (found := self._targets.find(page, form, written)) else self._label(form, written)
        is_address = _HAS_SCHEME.match(written) or not self.generator.follows_markdown_links(page.name)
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
            left_out = Destination(Reach.MISSING, name, why="the build leaves this page out")
            return left_out if project.configuration.is_fixed("exclude_patterns") else not_checked(written)
        if form == roles.DOC and (":" in written or self._looks_up_documents_elsewhere):
            return not_checked(written)
        is_added = document in _LABELS_OF_EVERY_SITE or project.additions.may_be_page(names[0], self._folders)
        return not_checked(written) if is_added else Destination(Reach.MISSING, names[0])

    def _label(self, form: str, name: str) -> Destination:
        """For one that no page has."""
        is_label = form in (roles.REF, roles.TERM, "") and name not in _LABELS_OF_EVERY_SITE
        if not is_label or self._may_be_label(name if form == roles.REF else None):
            return not_checked(name)
        what = {roles.REF: "label", roles.TERM: "term"}.get(form, "page or label")
        return Destination(Reach.MISSING, name, why=f"no such {what}")

    def _may_be_label(self, name: str | None) -> bool:
        return not self._is_all_read or self.generator.additions.may_be_label(name)

    def _markdown(self, page: Page, href: str) -> Destination:
        if found := self._targets.linked_in_markdown(page, href):
            return _reached(found)
        path, _, fragment = map(urls.unescape, href.removeprefix("project:").partition("#"))
        if not path:
            return not_checked(href) if self._may_be_label(None) else Destination(Reach.PAGE, page.name, fragment)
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
        return self._document(page, roles.ENTRY, path) if "/" in path else self._label("", path)

    def resolve_html(self, page: Page, href: str) -> Destination:
        """With either builder. A site is often served below a version, or with files that no source shows."""
        found = self.site.by_address(page, href)
        if found.reach is not Reach.MISSING:
            return found
        as_folder = replace(page, address=re.sub(r"(?:(?<![^/])index)?\.html$", "/", page.address).replace("//", "/"))
        if (other := self.site.by_address(as_folder, re.sub(r"(?<=\w)/(?=#|$)", "", href))).reach is Reach.PAGE:
            return other
        is_page = found.target.endswith(".html") and not re.match(r"_|/|\w+:", href) and "/_" not in href
        is_added = self.generator.additions.may_be_page(found.target.removesuffix(".html") + ".rst", self._folders)
        return found if is_page and not is_added else not_checked(href)

    def resolve_image(self, page: Page, href: str) -> Destination:
        form, path = hrefs.split_tag(href)
        if form == hrefs.HTML or _HAS_SCHEME.match(path) or has_macro(path):
            return self.follow(page, href)
        project, name = self.generator, self._targets.file_named(page, urls.unescape(path))
        if project.exists(project.root / name):
            return Destination(Reach.FILE, name)
        # `*` stands for any suffix, and an included file's images may be looked for beside it.
        is_unsure = "*" in path or page.includes or project.additions.may_be_page(name, ())
        return not_checked(href) if is_unsure else Destination(Reach.MISSING, name)

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        """Only to mend a link that names a built page, and so shows the builder."""
        return {Spelling(Start.RELATIVE, Ending.FILE): relative_path(target.address, page.address)}

    def references(
        self, page: Page, target: Page, fragment: str | None, form: str | None = None
    ) -> dict[Spelling, str]:
        own, other = (self._sources.get(self.source_name(each) or "") for each in (page, target))
        if own is None or other is None:
            return {}
        return References(own, self._targets.at(other, fragment or ""), self._targets, self.generator).of_form(form)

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
    def _is_all_read(self) -> bool:
        has_unread_page = any(name.endswith(self.generator.suffixes) for name in self.site.files)
        return not has_unread_page and all(page.inputs == page.includes for page in self.site.pages.values())

    @cached_property
    def _looks_up_documents_elsewhere(self) -> bool:
        """intersphinx does so only if it is told to."""
        configuration, setting = self.generator.configuration, "intersphinx_disabled_reftypes"
        is_set = configuration.value(setting) is not None
        return is_set and {"*", "std:*", "std:doc"}.isdisjoint(configuration.texts(setting))


def _reached(target: Target) -> Destination:
    return Destination(Reach.PAGE, target.page.name, "" if target.is_whole_page else target.id)
