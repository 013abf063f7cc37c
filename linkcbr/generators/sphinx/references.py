"""The ways to spell a link in a Sphinx project, each of which is sure to lead to its target."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from linkcbr import hrefs, urls
from linkcbr.formats.markdown import slugs
from linkcbr.formats.rst import roles
from linkcbr.generators.links import Ending, Spelling, Start, relative_path
from linkcbr.generators.macros import Wrapper
from linkcbr.generators.sphinx.targets import Target, Targets
from linkcbr.model import Page
from linkcbr.names import is_markdown_name

if TYPE_CHECKING:
    from linkcbr.generators.sphinx.generator import Sphinx

_ENDS_A_ROLE = re.compile(r"[<>`\\]|^!")
_FORMS_OF_ANY = (roles.DOC, roles.REF, roles.TERM)

Spelt = Iterator[tuple[Spelling, str]]


class References:
    """From `page` to `place`."""

    def __init__(self, page: Page, place: Target, targets: Targets, project: "Sphinx") -> None:
        self._page, self._place, self._targets, self._project = page, place, targets, project
        self._is_markdown = project.follows_markdown_links(page.name)

    def of_form(self, form: str | None) -> dict[Spelling, str]:
        """The safest comes first. With no `form`, they are of every form that running text takes."""
        borrowed = {roles.ENTRY: (roles.DOC,), roles.ANY: _FORMS_OF_ANY}.get(form or "", ())
        found = {}
        for spelling, href in self._to_page() if self._place.is_whole_page else self._to_section():
            own, written = hrefs.split_tag(href)
            if form and own in borrowed:
                own, href = form, hrefs.tagged(form, written)
            if form in (None, own) and not _ENDS_A_ROLE.search(written) and self._works(own, written):
                found[spelling] = href
        return found

    def _to_page(self) -> Spelt:
        name = self._place.page.name
        document = self._project.document_of(name)
        if self._is_markdown:
            yield from self._by_path(name, Ending.SOURCE, "")
        yield from self._by_path(document, Ending.STEM, hrefs.tagged(roles.DOC, ""))
        if self._is_markdown:
            yield from self._by_path(document, Ending.STEM, "")
        yield from self._by_label(Ending.STEM)

    def _by_path(self, path: str, ending: Ending, tag: str) -> Spelt:
        relative = relative_path(path, self._page.name)
        dotted = relative if relative.startswith("../") else "./" + relative
        for start, spelt in {Start.RELATIVE: relative, Start.DOTTED: dotted, Start.SLASH: "/" + path}.items():
            yield Spelling(start, ending, Wrapper(tag)), tag + spelt if tag else urls.escape(spelt)

    def _to_section(self) -> Spelt:
        yield from self._by_label(Ending.SECTION)
        other, name, block = self._place
        if self._is_markdown and is_markdown_name(other.name) and block is not None:
            has_slug = 0 < other.blocks[block].level <= self._project.anchored_levels
            # Only where the slug is the id too, so that the link works even if MyST makes another slug.
            if has_slug and slugs.github(other.words(other.blocks[block])) == name:
                path = urls.escape(relative_path(other.name, self._page.name))
                yield Spelling(Start.RELATIVE, Ending.SECTION), f"{path}#{name}"

    def _by_label(self, ending: Ending) -> Spelt:
        """Of several labels at one place, the one that was asked for, or else the nearest."""
        place, targets = self._place, self._targets
        usable = [
            label
            for label in targets.labels_of(place.page)
            if label.id and self._is_there(label.id) and len(targets.labels[label.form, label.name]) == 1
        ]
        if not usable:
            return
        label = next((label for label in usable if label.id == place.id), usable[-1])
        if self._is_markdown and label.form == roles.REF and re.fullmatch(r"[\w./-]+", label.name):
            yield Spelling(Start.LABEL, ending, Wrapper("#")), "#" + label.name
            yield Spelling(Start.LABEL, ending), label.name
        yield Spelling(Start.LABEL, ending, Wrapper(hrefs.tagged(label.form, ""))), hrefs.tagged(label.form, label.name)

    def _is_there(self, fragment: str) -> bool:
        named, place = self._targets.at(self._place.page, fragment), self._place
        return named.is_whole_page if place.is_whole_page else named.block is not None and named.block == place.block

    def _works(self, form: str, written: str) -> bool:
        page, targets = self._page, self._targets
        if form in ("", roles.ANY):  # Sphinx warns of a name that has two meanings
            name = written if form else urls.unescape(written).lstrip("#")
            meanings = sum(targets.find(page, each, name) is not None for each in _FORMS_OF_ANY)
            if meanings > 1 or (meanings and targets.may_be_object(name)):
                return False
        found = targets.find(page, form, written) if form else targets.linked_in_markdown(page, written)
        return found is not None and found.page.name == self._place.page.name
