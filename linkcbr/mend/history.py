"""Following a dead link through a checkout's history, to where its page or section is now."""

import re
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from linkcbr.edit.positions import Positions
from linkcbr.errors import PageError
from linkcbr.mend.git import Git, Version
from linkcbr.mend.model import Place
from linkcbr.mend.passages import Passages, renamed, section_of
from linkcbr.model import Page
from linkcbr.names import bare_path, published_address
from linkcbr.site import Reach, Site
from linkcbr.sources import MAX_PAGE_BYTES

MAX_UNCOMMITTED = 300  # deleted files that are compared with the pages, to see which page has moved

_UNPUBLISHED = re.compile(r"(?<![^/])(?:_|[\d-]*\d[-_.](?=\D))")  # as in _docs/ and 01-start.md


class State(Enum):
    FOUND = "found"
    PAGE_FOUND = "the page was found, but history has nothing on the fragment"
    REMOVED = "removed"


class Trace(NamedTuple):
    place: Place  # as far as history leads
    state: State
    reason: str


class History:
    def __init__(self, site: Site, positions: Positions, checkout: Path) -> None:
        self._checkout = checkout
        self._site, self._positions, self._passages = site, positions, Passages(site)
        self._read, self._successor, self._traced = cache(self._read_blob), cache(self._follow), cache(self._of_place)

    def trace(self, page: Page, href: str, old: Place) -> Trace | None:
        """None if history has nothing on the link."""
        return self.from_former_name(page, href) or self._traced(old)

    def strayed(self, page: Page) -> Iterator[str]:
        """The hrefs of a page that has moved which still work, but now lead to another page than they did."""
        for href in page.hrefs if page.name in self._formerly else ():
            now = self._site.resolve(page, href)
            was = self.from_former_name(page, href) if now.reach is Reach.PAGE else None
            if was and was.state is State.FOUND and was.place.target != now.target:
                yield href

    def was_named(self, page: Page, path: str) -> bool:
        """Whether this missing path is what the page had before its last move."""
        return page.name in self._formerly and self._removed.get(_key(path)) == self._formerly[page.name]

    def from_former_name(self, page: Page, href: str) -> Trace | None:
        """Where a relative link led before its own page moved."""
        if (version := self._formerly.get(page.name)) is None:
            return None
        name = self._name(version.path)
        as_folder = page.address == published_address(page.name, as_folder=True)
        is_by_name = as_folder or page.address == published_address(page.name, as_folder=False)
        former = replace(page, name=name, address=published_address(name, as_folder) if is_by_name else page.address)
        was, now = self._site.resolve(former, href), self._site.resolve(page, href)
        if was.target in (now.target, name) or was.reach not in (Reach.PAGE, Reach.FILE, Reach.MISSING):
            return None
        if (text := self._read(version.path, version.blob)) is None or href not in (*text.hrefs, *text.images):
            return None  # it was written since
        place, reason = Place(was.target, was.fragment), f"git shows that this page was {name}, and the link led here"
        if was.reach is Reach.FILE or (was.reach is Reach.PAGE and self._has(place)):
            return Trace(place, State.FOUND, reason)
        return self._traced(place) or (Trace(place, State.PAGE_FOUND, reason) if was.reach is Reach.PAGE else None)

    def _of_place(self, old: Place) -> Trace | None:
        if old.target in self._site.pages:
            path = self._positions.source_of(self._site.pages[old.target])
            return self._of_section(path.resolve(), old, old.target) if path else None
        if (version := self._removed.get(_key(old.target))) is None:
            return None
        now = self._successor(version)
        if now is None:
            gone = Trace(old, State.REMOVED, "git shows that the page was deleted")
            section = self._of_section(version.path, old, None)
            return section if section and section.state is State.FOUND else gone
        how = "the page was renamed" if version.renamed_to else "the page's text has moved here"
        reason, place = f"git shows that {how}", Place(now.target, old.fragment or now.fragment)
        if self._has(place):
            return Trace(place, State.FOUND, reason)
        return self._of_section(version.path, old, now.target) or Trace(place, State.PAGE_FOUND, reason)

    def _of_section(self, path: Path, old: Place, name: str | None) -> Trace | None:
        """`path` is the file that the link was written for, and `name` the page that it has become."""
        for former in self._versions(path, name) if old.fragment else ():
            if (blocks := section_of(former, old.fragment)) is None:
                continue
            if name and (fragment := renamed(former, blocks, self._site.pages[name])):
                return Trace(Place(name, fragment), State.FOUND, "git shows that the heading was renamed")
            if (place := self._passages.place_of(former, blocks)) is None:
                place = Place(name or old.target, old.fragment)
                return Trace(place, State.REMOVED, "git shows that the section was removed")
            if old.fragment in self._site.pages[place.target].ids:
                place = Place(place.target, old.fragment)
            return Trace(place, State.FOUND, "git shows that the section's text has moved here")
        return None

    def _versions(self, path: Path, name: str | None) -> Iterator[Page]:
        """The latest first, from the page's present name back through its former ones."""
        source = self._positions.source_of(self._site.pages[name]) if name else None
        paths = [source.resolve()] if source else []
        paths += [path, *([self._formerly[name].path] if name in self._formerly else [])]
        for each in dict.fromkeys(paths):
            yield from filter(None, (self._read(each, blob) for blob in self._git.versions(each)))

    def _follow(self, version: Version) -> Place | None:
        """Through any later renames, or else by its text."""
        for _ in range(len(self._git.removed)):
            if version.renamed_to is None:
                former = self._read(version.path, version.blob)
                return self._passages.place_of(former, range(len(former.blocks))) if former else None
            name = self._name(version.renamed_to)
            if found := self._by_source.get(version.renamed_to) or (name in self._site.files and name):
                return Place(found)
            if (later := self._by_path.get(version.renamed_to)) is None:
                break
            version = later
        return None

    def _has(self, place: Place) -> bool:
        page = self._site.pages.get(place.target)
        return page is None or not place.fragment or place.fragment in page.ids or page.has_unseen_ids

    def _read_blob(self, path: Path, blob: str) -> Page | None:
        format = self._positions.generator.format_of(path.name)
        with suppress(PageError):
            if format and 0 < len(data := self._git.read(blob)) <= MAX_PAGE_BYTES:
                return format.read(self._name(path), data, path)
        return None

    def _name(self, path: Path) -> str:
        """Of a file by its real path."""
        for start, folder in self._folders.items():
            if path.is_relative_to(folder):
                return start + path.relative_to(folder).as_posix()
        return path.name

    @cached_property
    def _folders(self) -> dict[str, Path]:
        generator = self._positions.generator
        return {start: folder.resolve() for start, folder in (*generator.mounts.items(), ("", generator.root))}

    @cached_property
    def _git(self) -> Git:
        return Git(self._checkout, list(self._folders.values()))

    @cached_property
    def _by_source(self) -> dict[Path, str]:
        sources = ((self._positions.source_of(page), name) for name, page in self._site.pages.items())
        real = cache(Path.resolve)
        return {real(path.parent) / path.name: name for path, name in sources if path}

    @cached_property
    def _by_path(self) -> dict[Path, Version]:
        return {version.path: version for version in reversed(self._git.removed)}

    @cached_property
    def _removed(self) -> dict[str, Version]:
        """By the file's name, and by the address that most generators make of that."""
        by_name = {_key(self._name(version.path)): version for version in reversed(self._git.removed)}
        return {_UNPUBLISHED.sub("", name): version for name, version in by_name.items()} | by_name

    @cached_property
    def _formerly(self) -> dict[str, Version]:
        """For each page that was renamed, its last version under the name before."""
        renames = [version for version in self._git.removed if version.renamed_to in self._by_source]
        unstaged = [version for version in self._git.removed if not version.commit and not version.renamed_to]
        found = ((self._successor(version), version) for version in [*renames[::-1], *unstaged[:MAX_UNCOMMITTED]])
        return {place.target: version for place, version in found if place and not place.fragment}


def _key(path: str) -> str:
    return bare_path(path).lower()
