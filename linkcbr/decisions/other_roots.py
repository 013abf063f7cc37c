"""Decisions that name this site's pages from another folder.

Release 0.1 named pages from whichever folder it was given, and `--source` still does. So a checkout may hold
`docs/a.md` in `.linkcbr/`, and the same page as `a.md` in `.linkcbr/docs/`.
"""

import os
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.decisions.places import find_place
from linkcbr.generators.folders import FoldersOf, folders_of
from linkcbr.read.location import Location, find_location
from linkcbr.sources import Sources, walk
from linkcbr.store.decisions import Decision
from linkcbr.store.places import Place


class AllDecisions:
    """The `place` of a site's decisions, with every folder that may hold some, and the way to today's names."""

    def __init__(self, location: Location, settings_file: Path | None, source: str | None) -> None:
        owned: FoldersOf = cache(folders_of)  # or each root would read the configuration again
        self._names, roots = (location, location.former_roots) if source is None else _from_source(Path(source))
        self._has_sources = bool(source or location.project)
        own = find_place(location.origin, settings_file, source and str(self._names.origin), owned)
        self._own = {own.folder, *own.earlier}
        self._roots: dict[Path, list[Path]] = defaultdict(list)  # by folder: what its names may count from
        for root in roots:
            place = find_place(root, settings_file, None, owned)
            for folder in filter(Path.is_dir, (place.folder, *place.earlier)):
                self._roots[folder].append(root)
        for folder in sorted(self._own) if self._names.project else ():
            for file in sorted(folder.glob("*/**/*.jsonl")):
                if self._is_part(root := self._names.folder / file.parent.relative_to(folder)):
                    self._roots[file.parent].append(root)
        others = [folder for folder in self._roots if folder not in self._own]
        self.place: Place = replace(own, earlier=(*others, *own.earlier))

    def translated(self, folder: Path, decisions: list[Decision]) -> list[Decision]:
        """Those of a folder's decisions that are this site's, under today's names."""
        if not (roots := self._roots.get(folder)):
            return decisions
        rename = cache(lambda name: self._name_today(name, roots, folder in self._own))
        found = [each for decision in decisions if (each := _renamed(decision, rename))]
        return found if folder in self._own or self._is_ours(roots, decisions, found) else []

    def _is_ours(self, roots: list[Path], decisions: list[Decision], found: list[Decision]) -> bool:
        """A rejected phrase does not say which site it is for, so the rest of the file has to."""
        if any(root.is_relative_to(self._names.folder) for root in roots):
            return any(map(self._is_part, roots))
        if any(decision.page for decision in decisions):
            return any(decision.page for decision in found)
        return self._has_sources

    def _is_part(self, folder: Path) -> bool:
        """Whether it holds pages of this site, rather than a site of its own in HTML."""
        if (project := self._names.project) is None or (folder / "index.html").exists():
            return False
        return any(project.format_of(name) for name, _ in walk(folder, []))

    def _name_today(self, name: str, roots: list[Path], is_own: bool) -> str | None:
        """None for a file outside this site. In the site's own folder, a name that is a file today stays."""
        names = self._names
        path = names.project.path_of(name) if names.project else names.folder / name
        if urls.is_url(name) or (is_own and os.path.lexists(path)):
            return name
        root = next((root for root in roots if os.path.lexists(root / name)), None if is_own else roots[0])
        return name if root is None else names.name_today(name, root)


def _from_source(source: Path) -> tuple[Location, list[Path]]:
    """Built pages are named much as their sources are from the folder that was built, so that folder counts."""
    source = Path(os.path.abspath(source))  # noqa: PTH100 - as in `find_location`
    if not source.is_dir() or (found := find_location(source, Sources())).project is None:
        return Location(source), []
    names = Location(source) if found.part else found
    return names, [root for root in dict.fromkeys([found.folder, *found.former_roots, source]) if root != names.folder]


def _renamed(decision: Decision, rename: Callable[[str], str | None]) -> Decision | None:
    fields = ("page", "target", "feature") if decision.table == "page" else ("page", "target")
    names = {field: rename(name) for field in fields if (name := getattr(decision, field))}
    return replace(decision, **names) if all(names.values()) else None
