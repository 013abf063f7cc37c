"""The documents, labels, terms and objects of a Sphinx project, by the names that links give them."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from linkcbr import urls
from linkcbr.formats.markdown import slugs
from linkcbr.formats.rst import roles
from linkcbr.model import Kind, Label, Page
from linkcbr.names import folder_of

if TYPE_CHECKING:
    from linkcbr.generators.sphinx.generator import Sphinx


class Target(NamedTuple):
    page: Page
    id: str = ""  # empty for the page as a whole
    block: int | None = None  # that the id leads to

    @property
    def is_whole_page(self) -> bool:
        headings = (number for number, block in enumerate(self.page.blocks) if block.kind is Kind.HEADING)
        return not self.id or self.block == next(headings, -1)

    @property
    def title(self) -> str | None:
        """What a link without words of its own shows."""
        if not self.id:
            return self.page.title
        block = None if self.block is None else self.page.blocks[self.block]
        return self.page.words(block) if block and block.kind in (Kind.HEADING, Kind.TERM, Kind.LABEL) else None


class Targets:
    def __init__(self, pages: Mapping[str, Page], project: "Sphinx") -> None:
        self._pages, self._project = pages, project
        self._blocks = cache(lambda name: {anchor.id: anchor.block for anchor in reversed(pages[name].anchors)})
        self._fragments = cache(lambda name: self._ids_by_fragment(pages[name]))

    def at(self, page: Page, fragment: str) -> Target:
        return Target(page, fragment, self._blocks(page.name).get(fragment))

    @cached_property
    def documents(self) -> dict[str, str]:
        """The name of each document's page."""
        return {self._project.document_of(name): name for name in self._pages}

    def file_named(self, page: Page, written: str) -> str:
        return posixpath.normpath(written.lstrip("/") if written[:1] == "/" else folder_of(page.name) + written)

    def document_named(self, page: Page, written: str) -> str:
        """Sphinx forgives a `..` too many."""
        return posixpath.normpath("/" + self.file_named(page, written))[1:]

    def find(self, page: Page, form: str, written: str) -> Target | None:
        """What a role of this form names."""
        if form in (roles.DOC, roles.ENTRY):
            name = self.documents.get(self.document_named(page, written))
            return None if name is None else Target(self._pages[name])
        if form == roles.ANY:
            each = (self.find(page, form, written) for form in (roles.DOC, roles.REF, roles.TERM, roles.OBJECT))
            return next(filter(None, each), None)
        if form == roles.OBJECT:
            return self._object(written.strip("~.").removesuffix("()"))
        found = self.labels.get((form, written.lower())) or self.labels.get((form, _without_markup(written.lower())))
        return found[-1] if found else None

    def linked_in_markdown(self, page: Page, href: str) -> Target | None:
        """What `[words](href)` names in MyST: a source file, or else whatever `any` would find."""
        path, _, fragment = map(urls.unescape, href.removeprefix("project:").partition("#"))
        if not path:
            own = self._section(page, fragment)
            return own or self.find(page, roles.ANY, fragment) if fragment else Target(page)
        if (other := self._pages.get(self.file_named(page, path))) is None:
            return None if fragment else self.find(page, roles.ANY, path)
        return self._section(other, fragment) or Target(other, fragment)

    def _section(self, page: Page, name: str) -> Target | None:
        ids = self._fragments(page.name) if page.name in self._pages else {}
        return self.at(page, ids[name]) if name in ids else None

    def _ids_by_fragment(self, page: Page) -> dict[str, str]:
        """MyST finds a section by its label, its id, or the slug that `myst_heading_anchors` gives it."""
        is_fixed = self._project.configuration.is_fixed("myst_heading_anchors")
        deepest = self._project.anchored_levels if is_fixed else 6
        ids, used, found = {anchor.block: anchor.id for anchor in page.anchors}, Counter[str](), {}
        for number, block in enumerate(page.blocks):
            if block.kind is Kind.HEADING and block.level <= deepest:
                slug = slugs.github(page.words(block))
                found[f"{slug}-{used[slug]}" if used[slug] else slug] = ids.get(number, "")
                used[slug] += 1
        labelled = {label.name: label.id for label in page.labels if label.form == roles.REF}
        return found | {name: name for name in page.ids} | labelled

    @cached_property
    def labels(self) -> dict[tuple[str, str], list[Target]]:
        """By form and name. Sphinx warns of a name that has several."""
        found: dict[tuple[str, str], list[Target]] = defaultdict(list)
        for page in self._pages.values():
            for label in self.labels_of(page):
                found[label.form, label.name].append(self.at(page, label.id))
        return dict(found)

    def labels_of(self, page: Page) -> Iterator[Label]:
        """With those that sphinx.ext.autosectionlabel makes of its headings."""
        yield from page.labels
        configuration = self._project.configuration
        if "sphinx.ext.autosectionlabel" not in self._project.extensions:
            return
        prefix = f"{self._project.document_of(page.name)}:" * bool(
            configuration.value("autosectionlabel_prefix_document")
        )
        deepest, own = configuration.value("autosectionlabel_maxdepth"), {label.id for label in page.labels}
        ids = {anchor.block: anchor.id for anchor in page.anchors if anchor.id not in own}
        marked = {span.block for span in page.spans} | {link.block for link in page.links}
        for number, block in enumerate(page.blocks):
            if block.kind is Kind.HEADING and not (isinstance(deepest, int) and block.level > deepest):
                words = page.words(block)  # the label is the heading as it is typed
                is_exact = number not in marked and re.fullmatch(r"[\w -]+", words) is not None
                yield Label(roles.REF, _without_markup(prefix + words).lower(), ids.get(number, "") * is_exact)

    def may_be_object(self, name: str) -> bool:
        """Any word may be the name of a member that autodoc adds."""
        return name in self._objects or (bool(self._objects) and name.isidentifier())

    def _object(self, name: str) -> Target | None:
        """By the end of its full name. A member that autodoc adds stands on the page of its class or module."""
        for each in (name, name.rpartition(".")[0]):
            if pages := self._objects.get(each):
                return Target(self._pages[min(pages)]) if len(pages) == 1 else None
        return None

    @cached_property
    def _objects(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for page in self._pages.values():
            for parts in (label.name.split(".") for label in page.labels if label.form == roles.OBJECT):
                for cut in range(len(parts)):
                    found[".".join(parts[cut:])].add(page.name)
        return found


def _without_markup(heading: str) -> str:
    return re.sub("[`*]", "", heading)
