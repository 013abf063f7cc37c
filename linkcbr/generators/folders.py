"""Telling whether a folder is one that some generator reads or writes."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from linkcbr.errors import LinkcbrError
from linkcbr.generators.registry import GENERATORS, UNREAD, Kind
from linkcbr.sources import Sources

_SIGNS_OF_A_BUILD = ("sitemap.xml.gz", ".buildinfo")  # of MkDocs and Sphinx, which take any output folder

FoldersOf = Callable[[Path], list[list[Path]]]


def projects_owning(site: Path, candidates: list[Path], owned_by: FoldersOf | None = None) -> list[tuple[Path, Path]]:
    """Those of `candidates` whose generator reads or writes `site`, each with the path of `site` in that folder.

    That path is the same for a source and its output.
    """
    projects = [(project, owned) for project in candidates for owned in (owned_by or folders_of)(project)]
    # The outermost first: whatever lies inside a generator's folders may be wiped or published.
    found = [
        (project, site.relative_to(folder))
        for project, owned in reversed(projects)
        for folder in map(Path.resolve, owned)
        if site == folder or (folder != project and site.is_relative_to(folder))
    ]
    if not found and any((site / sign).exists() for sign in _SIGNS_OF_A_BUILD):
        return [(project, Path()) for project, _ in projects if project != site][:1]
    return found


def folders_of(project: Path) -> list[list[Path]]:
    """Those that it reads or writes, for each generator that has a configuration in `project`."""
    found = []
    for kind in (*GENERATORS, *UNREAD):
        if (kind.folders and kind.is_marked(project)) or (kind.reader and kind.is_in(project)):
            found.append([*_configured(kind, project), *(project / name for name in kind.folders)])
    return found


def _configured(kind: Kind, project: Path) -> list[Path]:
    if kind.reader:
        with suppress(LinkcbrError):
            opened = kind.load()(project, Sources())
            return [folder for folder in (opened.root, opened.output) if folder and folder != project]
    return []
