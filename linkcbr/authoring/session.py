"""One site as an editor has it open."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from linkcbr.assistant import Assistant
from linkcbr.audit.broken import misread
from linkcbr.authoring.new_text import Uncommitted
from linkcbr.authoring.ranges import Edits, Lines, Spot
from linkcbr.edit.style import LinkStyle
from linkcbr.edits import Extent, TextEdit
from linkcbr.errors import EditError
from linkcbr.formats.file import SourceFile
from linkcbr.mend.model import Place
from linkcbr.model import Page

if TYPE_CHECKING:
    from linkcbr.authoring.findings import Findings


class Document(NamedTuple):
    """A page with its source."""

    page: Page
    file: SourceFile
    lines: Lines


class Session:
    """Paths that come in and go out are the editor's, which may lead to a page's file through a symlink.

    `encoding` is the one whose units the editor counts in.
    """

    def __init__(self, assistant: Assistant, encoding: str = "utf-16") -> None:
        self.assistant, self.encoding = assistant, encoding
        self.uncommitted = Uncommitted(assistant)
        self.is_misread = misread(assistant.site)
        self.last_findings: dict[str, tuple[str, Findings]] = {}  # with the text that they were found in, by path
        self._buffers: dict[Path, str] = {}
        self._is_behind = False  # the site has not taken in the buffers, as reading it failed
        self._editor_paths: dict[Path, str] = {}
        self._style: tuple[object, LinkStyle] | None = None

    def sync(self, buffers: Mapping[str, str]) -> None:
        """Read these files as these texts, and all others from the disk."""
        self._editor_paths = {self.own_path(path): path for path in buffers}
        now = {own: buffers[path] for own, path in self._editor_paths.items()}
        for path in self._buffers.keys() - now.keys():
            self.assistant.sources.drop_buffer(path)
            self._is_behind = True
        changed = {path: text for path, text in now.items() if self._buffers.get(path) != text}
        self._buffers = now
        is_one_edit, self._is_behind = len(changed) == 1 and not self._is_behind, self._is_behind or bool(changed)
        for path, text in changed.items():
            (self.assistant.edit if is_one_edit else self.assistant.sources.set_buffer)(path, text)
        if self._is_behind and not is_one_edit:
            self.assistant.update(relearn=False)
        self._is_behind = False

    def own_path(self, path: str) -> Path:
        """The path by which the site knows a file."""
        generator, given = self.assistant.positions.generator, Path(path)
        if generator.name_of(given) is None:
            real = given.parent.resolve() / given.name
            for folder in (*generator.mounts.values(), generator.root):
                if real.is_relative_to(folder.resolve()):
                    return folder / real.relative_to(folder.resolve())
        return given

    def document(self, path: str) -> Document | None:
        """None if the file is not a page."""
        positions = self.assistant.positions
        page = self.assistant.site.pages.get(positions.generator.name_of(self.own_path(path)) or "")
        if page is None:
            return None
        file = positions.open(page)
        return Document(page, file, self._lines(file))

    def spot(self, file: SourceFile, extent: Extent) -> Spot:
        return Spot(self._editor_path(file), self._lines(file).range(extent))

    def edits(self, file: SourceFile, edits: Iterable[TextEdit]) -> Edits:
        return {self._editor_path(file): self._lines(file).edits(edits)}

    def hrefs(
        self, document: Document, places: Iterable[Place], form: str | None = None
    ) -> Iterator[tuple[Place, str]]:
        """Those of `places` that a link of this form is known to lead to, each with its href in the site's spelling."""
        style, site, generator = self.style, self.assistant.site, self.assistant.positions.generator
        for place in places:
            with suppress(EditError):
                if generator.builds(site.pages[place.target]):  # or each spelling would be tried in vain
                    yield place, style.href(document.page, document.file, place.target, place.fragment or None, form)

    @property
    def style(self) -> LinkStyle:
        """Learning the site's habits takes too long for each keystroke, so it is kept while no page moves."""
        site = self.assistant.site
        addresses = [(page.name, page.address, page.labels) for page in site.pages.values()]
        if self._style is None or self._style[0] != addresses:
            self._style = addresses, LinkStyle(site, self.assistant.positions)
        return self._style[1]

    def _editor_path(self, file: SourceFile) -> str:
        return self._editor_paths.get(file.path, str(file.path))

    def _lines(self, file: SourceFile) -> Lines:
        line_end = (re.search(rb"\r\n?|\n", file.data) or [b"\n"])[0].decode()
        has_mark = self._buffers.get(file.path, "").startswith("\ufeff")
        return Lines(file.text, self.encoding, line_end, "\ufeff" * has_mark)
