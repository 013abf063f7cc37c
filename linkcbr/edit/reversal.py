"""Taking linkcbr's edits out of a file that has been edited since. Nothing here writes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from linkcbr.edit.marks import Mark, MarkFinder, marks_of
from linkcbr.edits import TextEdit
from linkcbr.errors import EditError, PageError
from linkcbr.formats.file import SourceFile
from linkcbr.formats.visible import squeezed
from linkcbr.model import Page


class Reversal:
    """`edits` were made to the text `before`, and `file` is what has become of it. None stands for unknown edits."""

    def __init__(self, before: str, edits: Mapping[str, Sequence[TextEdit]] | None, file: SourceFile) -> None:
        self._file, self.knows_edits = file, edits is not None
        self._written, self._marks = marks_of(before, edits or {})

    @cached_property
    def found(self) -> dict[str, list[TextEdit]]:
        """For each id that is still in the file, the edits that take it out."""
        finder, found = MarkFinder(self._written, self._file.text), {}
        for key, marks in self._marks.items():
            own = marks[:1] if marks[0].closing else marks
            if edits := [edit for mark in own for edit in finder.reversal(mark)]:
                found[key] = edits
        return found

    def without(self, ids: Collection[str]) -> tuple[bytes, list[str]]:
        """The file without those of `ids` that are in it, and the ids that could not be taken out."""
        wanted, kept = [key for key in self.found if key in ids], []
        if (data := self._checked(wanted)) is None:
            done: list[str] = []
            data = self._file.data
            for key in wanted:
                if (further := self._checked([*done, key])) is None:
                    kept.append(key)
                else:
                    done, data = [*done, key], further
        # From the last, since the first may have brought the blank line that they all stand after.
        for key, marks in reversed(self._marks.items()):
            for definition in marks[1:] if marks[0].closing and key in ids else ():
                data = self._without_unused(data, definition)
        return data, kept

    def _checked(self, ids: list[str]) -> bytes | None:
        """Taking a link's markup out must leave the page's words as they are. An address may be among the words."""
        with suppress(EditError, PageError):
            unlinked = [edit for key in ids if self._marks[key][0].closing for edit in self.found[key]]
            if not unlinked or _words(self._read(self._file.with_edits(unlinked))) == self._words_now:
                return self._file.with_edits(edit for key in ids for edit in self.found[key])
        return None

    def _without_unused(self, data: bytes, definition: Mark) -> bytes:
        """A definition stays if the page would change without it: the author has come to use it too."""
        file = SourceFile(self._file.path, data, self._file.format)
        with suppress(EditError, PageError):
            for edit in _removals(file.text, definition.opening):
                if _shown(self._read(shorter := file.with_edits([edit]))) == _shown(self._read(data)):
                    return shorter
        return data

    @cached_property
    def _words_now(self) -> str:
        return _words(self._read(self._file.data))

    def _read(self, data: bytes) -> Page:
        return self._file.format.read(self._file.path.name, data, self._file.path)


def _removals(text: str, lines: str) -> Iterator[TextEdit]:
    """Of lines that were added: with the blank lines that came with them, and failing that without."""
    line = lines.strip("\n")
    for form in dict.fromkeys([lines, f"{line}\n", f"\n{line}"]):
        if (start := text.rfind(form)) >= 0:
            at = start + form.index(line)
            before, after = text[max(at - 1, 0) : at], text[at + len(line) : at + len(line) + 1]
            if before in "\n" and after in "\n":
                yield TextEdit(start, start + len(form), "")


def _words(page: Page) -> str:
    return squeezed(page.text)


def _shown(page: Page) -> tuple[str, list[str]]:
    return _words(page), [link.href for link in page.links]
