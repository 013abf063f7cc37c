"""Which source file a built page was made from, by the paragraphs that they share."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from linkcbr.errors import LinkcbrError, PageError
from linkcbr.formats.rst.roles import TITLE
from linkcbr.generators.base import Generator
from linkcbr.model import Kind, Page
from linkcbr.names import bare_path
from linkcbr.site import Site

MIN_LETTERS = 20  # of a paragraph that tells pages apart

_NOT_LETTERS = re.compile(r"[\W_]+")


class SourceMap:
    """A file is a page's source if the page has most of its paragraphs, and no other page is more like it.

    So a listing that quotes a post has no source, though it shares paragraphs with one.
    """

    def __init__(self, folder: Path, site: Site, generator: Generator) -> None:
        if not folder.is_dir():
            raise LinkcbrError("no such folder; `--source` takes the folder of the site's Markdown.", folder)
        self._folder, self._site, self._generator = folder, site, generator
        self._found: dict[str, Path | None] = {}
        self._of_files: dict[str, frozenset[str]] = {}

    def source_of(self, page: Page) -> Path | None:
        if page.name not in self._found:
            name = self._by_name(page) or self._by_content(page)
            self._found[page.name] = self._folder / name if name else None
        return self._found[page.name]

    def _by_name(self, page: Page) -> str | None:
        """Most generators keep names, and then only one file need be read."""
        path, own = bare_path(page.address).lower(), _fingerprints(page)
        named = [name for name in self._names_by_ending.get(path, ()) if _is_most(self._paragraphs(name), own)]
        return named[0] if len(named) == 1 else None

    def _by_content(self, page: Page) -> str | None:
        own = _fingerprints(page)
        shared = Counter(name for paragraph in own for name in self._files_by_paragraph.get(paragraph, ()))
        ranked = sorted(((_likeness(self._paragraphs(name), own), name) for name in shared), reverse=True)
        if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
            return None
        likeness, name = ranked[0]
        paragraphs = self._paragraphs(name)
        if not _is_most(paragraphs, own) or any(_likeness(paragraphs, other) > likeness for other in self._of_pages):
            return None
        return name

    def _paragraphs(self, name: str) -> frozenset[str]:
        if name not in self._of_files:
            path, self._of_files[name] = self._folder / name, frozenset()
            with suppress(OSError, PageError):
                if found := self._generator.format_of(name):
                    self._of_files[name] = _fingerprints(found.read(name, self._generator.sources.read(path), path))
        return self._of_files[name]

    @cached_property
    def _names(self) -> list[str]:
        generator, is_root = self._generator, self._folder == self._generator.root
        names = generator.sources.names(self._folder, [], lambda folder: is_root and generator.skips(folder))
        return [name for name in names if generator.format_of(name)]

    @cached_property
    def _names_by_ending(self) -> dict[str, list[str]]:
        parts = {name: bare_path(name).lower().split("/") for name in self._names}
        return _grouped(("/".join(path[cut:]), name) for name, path in parts.items() for cut in range(len(path)))

    @cached_property
    def _files_by_paragraph(self) -> dict[str, list[str]]:
        return _grouped((paragraph, name) for name in self._names for paragraph in self._paragraphs(name))

    @cached_property
    def _of_pages(self) -> list[frozenset[str]]:
        return [_fingerprints(page) for page in self._site.pages.values()]


def _fingerprints(page: Page) -> frozenset[str]:
    """Letters and digits alone, since generators change quotes, dashes and spaces."""
    blocks = (block for block in page.blocks if block.kind in (Kind.PROSE, Kind.ITEM, Kind.TEMPLATE))
    texts = (page.text[block.start : block.end] for block in blocks)
    letters = (_NOT_LETTERS.sub("", text) for text in texts if TITLE not in text)  # the build has more words there
    return frozenset(paragraph for paragraph in letters if len(paragraph) >= MIN_LETTERS)


def _is_most(paragraphs: frozenset[str], of_page: frozenset[str]) -> bool:
    return 2 * len(paragraphs & of_page) >= len(paragraphs)


def _likeness(some: frozenset[str], others: frozenset[str]) -> float:
    shared = len(some & others)
    return shared and shared / (len(some) + len(others) - shared)


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
