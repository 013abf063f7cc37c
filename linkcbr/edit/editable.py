"""Whether a file may be edited at all, and whether a link in it works wherever the file is shown."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from linkcbr import urls
from linkcbr.edit.generated import Builds
from linkcbr.edit.ignored import ignored_by_git
from linkcbr.edit.positions import Positions
from linkcbr.errors import EditError, PageError
from linkcbr.formats.file import SourceFile
from linkcbr.formats.html import Html
from linkcbr.model import Page
from linkcbr.site import Site
from linkcbr.sources import beside, shown_path

_NAME_THE_SOURCE = "so the next build would wipe the link; name its Markdown with --source DIR"
_BY_HAND = "where the same link would not work; write it by hand, as a full URL."


class _Showing(NamedTuple):
    page: Page
    source: Path
    shown: Path  # `source`, or a file that it includes


class Editable:
    """Each check raises `EditError`. Git is asked once about all of `paths`, and about any other file by itself."""

    def __init__(self, site: Site, positions: Positions, paths: Iterable[Path] = ()) -> None:
        self._site, self._positions = site, positions
        home = positions.source_of(site.home) if site.home else None
        self._home = home and home.resolve()
        self._asked = {path.resolve() for path in (*paths, home) if path}
        self._ignored = ignored_by_git(self._asked)
        self._builds = cache(Builds)

    def check(self, file: SourceFile, page: Page) -> None:
        """`file` is the source of `page`, or a file that it includes."""
        real, name = file.path.resolve(), shown_path(file.path)
        if not any(real.is_relative_to(folder) for folder in self._own_folders):
            raise EditError(f"{name} is a symlink to {real}, outside this project; edit it there.")
        is_ignored = real in (self._ignored if real in self._asked else ignored_by_git([real]))
        if isinstance(file.format, Html):
            root = real.parents[min(page.name.count("/"), len(real.parents) - 1)]
            if sign := self._builds(root).sign_of(real, page) or ("is ignored by git" if is_ignored else None):
                raise EditError(f"the page {sign}, {_NAME_THE_SOURCE}.")
        # Sources that git ignores along with their home page are an untracked project, not a build.
        elif is_ignored and self._home and self._home not in self._ignored:
            raise EditError(f"{name} is ignored by git, so it seems to be generated; edit what it is made from.")
        if real.exists() and not (os.access(real, os.W_OK) and real.stat().st_mode & 0o222):
            raise EditError(f"{name} is read-only; make it writable.")

    def check_link(self, file: SourceFile, target: str, href: str) -> None:
        """`href` leads to `target` from the page of `file`, and must do so from wherever else the file is shown."""
        if urls.is_url(href):
            return
        real, name = file.path.resolve(), shown_path(file.path)
        showing = self._showing.get(real, [])
        for other in showing:
            if other.source != file.path and not self._works_on(other, href, file.path, target):
                raise EditError(f"{name} is also shown on {other.page.name}, {_BY_HAND}")
        # A code host shows the file where it really is, and under the name of each symlink to it.
        for place in {real, *self._symlinks.get(real, ())} - {self._as_named(other.shown) for other in showing}:
            if not self._is_same_way(file.path, place, target):
                raise EditError(f"{name} is also read as {shown_path(place)}, {_BY_HAND}")

    def _works_on(self, other: _Showing, href: str, path: Path, target: str) -> bool:
        if self.is_built_from(other.source):  # the build cannot follow a link as its source spells it
            return self._is_same_way(path, self._as_named(other.source), target)
        reached, wanted = self._source_of(self._site.resolve(other.page, href).target), self._source_of(target)
        return bool(reached and wanted and reached.resolve() == wanted.resolve())

    def is_built_from(self, source: Path) -> bool:
        """Whether the site was read from HTML that was made from `source`."""
        return self._site.resolver is None and not isinstance(self._positions.format_of(source), Html)

    def _is_same_way(self, path: Path, place: Path, target: str) -> bool:
        """Whether the way from `path` to the target's file also leads there from `place`."""
        if place.parent == self._as_named(path).parent:
            return True
        goal = self._source_of(target)
        return goal is not None and beside(place, os.path.relpath(goal, path.parent)).resolve() == goal.resolve()

    def _source_of(self, name: str) -> Path | None:
        return self._positions.source_of(self._site.pages[name]) if name in self._site.pages else None

    def _as_named(self, path: Path) -> Path:
        """With the symlinks above the project resolved, and none of those inside it."""
        folder = self._positions.generator.folder
        return Path(os.path.normpath(folder.resolve() / os.path.relpath(path, folder)))

    @cached_property
    def _own_folders(self) -> list[Path]:
        generator = self._positions.generator
        return [generator.checkout, *map(self._as_named, (generator.root, *generator.mounts.values()))]

    @cached_property
    def _showing(self) -> dict[Path, list[_Showing]]:
        """By a file's real path."""
        found, real_folder = defaultdict(list), cache(Path.resolve)
        for page in self._site.pages.values():
            if source := self._positions.source_of(page):
                for shown in (source, *(beside(source, name) for name in self._includes(page, source))):
                    real = shown.resolve() if shown.is_symlink() else real_folder(shown.parent) / shown.name
                    found[real].append(_Showing(page, source, shown))
        return found

    def _includes(self, page: Page, source: Path) -> tuple[str, ...]:
        if self.is_built_from(source):
            with suppress(EditError, PageError):
                file = self._positions.open(page)
                return file.format.read(page.name, file.data, source, outline=True).includes
        return page.includes

    @cached_property
    def _symlinks(self) -> dict[Path, list[Path]]:
        """By what they lead to: those where a code host looks for a README and the like."""
        generator, found = self._positions.generator, defaultdict(list)
        for folder in {generator.checkout, generator.checkout / ".github", generator.folder.resolve()}:
            with suppress(OSError, RuntimeError):
                for path in filter(Path.is_symlink, folder.iterdir()):
                    found[path.resolve()].append(path)
        return found
