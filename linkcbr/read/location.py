"""What a PATH means: which site, and which part of it."""

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from linkcbr import urls
from linkcbr.config import Settings, load_settings, with_overrides
from linkcbr.errors import LinkcbrError
from linkcbr.generators.base import Generator
from linkcbr.generators.discovery import Kinds, name_in, project_in, projects_above, projects_below
from linkcbr.generators.html import HtmlFolder
from linkcbr.generators.registry import GENERATORS, HTML, MARKDOWN, Kind, kind_named
from linkcbr.names import DOCS_FOLDERS, HTML_SUFFIXES, folder_of, is_page_name
from linkcbr.read.folder import FolderReader
from linkcbr.read.reader import Progress, Reader
from linkcbr.read.tops import Contents, html_top, html_top_above, markdown_top
from linkcbr.sources import Sources, checkout_of, shown_path
from linkcbr.store.cache import Cache

MANY_TIMES = 3  # as many loose pages as a project has make that project a side show

_SITE_FOLDERS = {*DOCS_FOLDERS, "documentation", "site", "website", "www", "book", "guide"}


@dataclass(frozen=True)
class Location:
    origin: Path | str  # the folder that pages are named from, or the URL
    page: str | None = None  # the one page that was asked about
    project: Generator | None = None  # for sources, as opposed to HTML
    url: str | None = field(default=None, repr=False)  # as it was given, perhaps with a password
    part: str = ""  # what the names start with in the folder that was asked about
    others: tuple[Path, ...] = ()  # the further sites that the path holds

    @property
    def folder(self) -> Path:
        """Where the search for settings starts."""
        return self.origin if isinstance(self.origin, Path) else Path.cwd()

    @cached_property
    def former_roots(self) -> list[Path]:
        """The other folders that release 0.1, which went by the path it was given, may have named these pages from."""
        if not isinstance(root := self.origin, Path):
            return []
        top = checkout_of(root) or (self.project.folder if self.project else root)
        above = [folder for folder in root.parents if folder.is_relative_to(top)]
        # Those above belong to another site if they hold a project of their own.
        own = self.project.folder if self.project else None
        above = [each for each in above if each == own or not any(kind.is_in(each) for kind in GENERATORS)]
        below = [
            root / name for name in (*DOCS_FOLDERS, self.part, folder_of(self.page or "")) if name and self.project
        ]
        return list(dict.fromkeys([*above, *filter(Path.is_dir, below)]))

    def former_names(self, name: str) -> list[str]:
        """What the page was called from each of `former_roots`."""
        path = Path(self.project.path_of(name)) if self.project else self.folder / name
        return [path.relative_to(root).as_posix() for root in self.former_roots if path.is_relative_to(root)]

    def name_today(self, name: str, root: Path) -> str | None:
        """The reverse of `former_names`. None if that is no file of this site."""
        path = root / name
        if self.project is not None:
            return self.project.name_of(path)
        return path.relative_to(self.folder).as_posix() if path.is_relative_to(self.folder) else None

    def reader(self, settings: Settings, sources: Sources, cache: Cache, progress: Progress) -> Reader:
        if isinstance(self.origin, str):
            from linkcbr.read.crawl import CrawlReader

            return CrawlReader(self.url or self.origin, settings, cache, progress)
        generator = self.project or HtmlFolder(self.origin, sources, settings.content)
        return FolderReader(generator, settings, cache, progress, self.part)


def find_location(given: Path | str, sources: Sources, generator: str | None = None) -> Location:
    """`generator` is the setting of that name."""
    if isinstance(given, str) and urls.is_url(given):
        from linkcbr.read.crawl.scope import parse_start

        return Location(parse_start(given)[0], url=given)
    path = Path(os.path.abspath(given))  # noqa: PTH100 - `resolve` would follow a symlinked page out of its site
    try:
        if sources.stamp(path) is None:
            raise LinkcbrError("no such file or folder; name a site's folder, one of its pages, or a URL.", given)
        if any(path.name in kind.configurations for kind in GENERATORS):
            path = path.parent
        finder = _Finder(sources, kind_named(generator) if generator else None)
        return finder.of_folder(path) if path.is_dir() else finder.of_page(path, given)
    except OSError as error:
        raise LinkcbrError(f"cannot be read ({error.strerror}); check the name and its permissions.", given) from None


def generator_of(folder: Path, sources: Sources, generator: str | None = None) -> Generator:
    """What the sources in `folder` are written for."""
    named = kind_named(generator) if generator else None
    found = _Finder(sources, named).of_folder(folder).project if folder.is_dir() else None
    return found or MARKDOWN.load()(folder, sources)


class _Finder:
    def __init__(self, sources: Sources, named: Kind | None) -> None:
        self._sources, self._named = sources, named
        self._kinds: Kinds = GENERATORS if named is None else [] if named in (MARKDOWN, HTML) else [named]

    def of_folder(self, folder: Path) -> Location:
        own = project_in(folder, self._sources, self._kinds)
        if own is not None and (own.root != folder or self._named):
            return Location(own.root, project=own)
        contents = Contents(folder, self._sources)
        if self._named is HTML:
            return Location(folder)
        if own is not None:  # a configuration may lie beside pages that are all written in HTML
            is_html = contents.is_website and not contents.written and not _pages_of(own)
            return Location(folder) if is_html else Location(own.root, project=own)
        above = list(projects_above(folder, self._sources, self._kinds))
        around = next(((project, name) for project in above if (name := name_in(project, folder))), None)
        is_html = self._named is None and contents.is_html
        if around and (around[0].root == folder or not is_html):
            return _part_of(*around)
        if is_html and contents.is_website:
            return Location(folder)
        if below := self._best_below(folder, contents):
            return below
        if is_html:
            return Location(html_top(folder, contents))
        if beside := self._beside(folder):
            return _part_of(*beside)
        return self._plain(folder, above)

    def of_page(self, path: Path, given: Path | str) -> Location:
        is_html = path.name.lower().endswith(HTML_SUFFIXES)
        above = list(projects_above(path, self._sources, self._kinds))
        if not is_page_name(path.name) and not any(
            project.format_of(name_in(project, path) or "") for project in above
        ):
            raise LinkcbrError("not a page; name a page of the site, or the site's folder.", given)
        for project in above:
            if (name := name_in(project, path)) and (not is_html or name in _pages_of(project)):
                return Location(project.root, name, project)
        if is_html:
            top = html_top_above(path)
            return Location(top, path.relative_to(top).as_posix())
        if beside := self._beside(path):
            return Location(beside[0].root, beside[1], beside[0])
        if above and above[0].folder == path.parent:
            pages = f"the {above[0].name} site, whose pages are in {shown_path(above[0].root)}"
            raise LinkcbrError(f"not a page of {pages}; name one of those, or no path at all.", given)
        plain = self._plain(path.parent, above, path)
        return replace(plain, page=path.relative_to(plain.origin).as_posix(), part="")

    def _best_below(self, folder: Path, contents: Contents) -> Location | None:
        """The one that is named like a site, and of those the largest."""
        sizes: dict[Generator, int] = {}
        failure = None
        for each in projects_below(folder, self._sources, self._kinds):
            try:
                if (project := project_in(each, self._sources, self._kinds)) and (size := len(_pages_of(project))):
                    sizes[project] = size
            except LinkcbrError as error:  # one project's fault must not hide the others
                failure = failure or error
        if not sizes:
            if failure is not None:
                raise failure
            return None
        best = max(sizes, key=lambda project: (_is_named_like_a_site(project.folder, folder), sizes[project]))
        starts = tuple(f"{project.folder.relative_to(folder).as_posix()}/" for project in sizes)
        loose = sum(not name.startswith(starts) for name in contents.written)
        if loose > MANY_TIMES * sizes[best] and not _is_named_like_a_site(best.folder, folder):
            return replace(self._plain(folder, []), others=tuple(project.folder for project in sizes))
        return Location(best.root, project=best, others=tuple(each.folder for each in sizes if each is not best))

    def _beside(self, path: Path) -> tuple[Generator, str] | None:
        """A project elsewhere in the checkout whose configuration names `path` among its pages, and that name."""
        docs = next((each for each in (path, *path.parents) if each.name in DOCS_FOLDERS), None)
        top = checkout_of(path) or (docs and docs.parent)
        for folder in projects_below(top, self._sources, self._kinds) if top and top != path else ():
            with suppress(LinkcbrError):  # another site's fault
                if (project := project_in(folder, self._sources, self._kinds)) and (name := name_in(project, path)):
                    return project, name
        return None

    def _plain(self, folder: Path, above: list[Generator], page: Path | None = None) -> Location:
        """Markdown that no configuration claims."""
        top = markdown_top(folder, self._sources, limit=above[0].folder if above else None)
        top = top if page is None or page.is_relative_to(top) else folder
        if self._named not in (None, MARKDOWN):
            top = checkout_of(top) or top
        project = (self._named or MARKDOWN).load()(top, self._sources)
        return _part_of(project, name_in(project, folder) or ".")


def _part_of(project: Generator, folder_name: str) -> Location:
    part = "" if folder_name == "." else folder_name.removesuffix("/.") + "/"
    return Location(project.root, project=project, part=part)


def _pages_of(project: Generator) -> list[str]:
    return project.pages_among([name for name in project.list_files([]) if project.is_built(name)])


def _is_named_like_a_site(project: Path, top: Path) -> bool:
    return project.relative_to(top).parts[0].lower() in _SITE_FOLDERS


def named_location(
    path: Path | str, sources: Sources, settings: Settings | None, overrides: dict[str, Any]
) -> Location:
    """The setting `generator` decides which site is found, and may itself lie in a folder that only that site shows."""

    def named_in(folder: Path) -> str | None:
        return with_overrides(settings or load_settings(folder)[0], overrides).generator

    named = None if urls.is_url(str(path)) else named_in(Path(path).absolute())
    location = find_location(path, sources, named)
    again = named or named_in(location.folder)
    return location if again == named else find_location(path, sources, again)
