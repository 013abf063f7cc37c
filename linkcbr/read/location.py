"""What a PATH means: a folder of HTML, a Markdown project, one page of either, or a URL."""

import os
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from linkcbr import urls
from linkcbr.config import SETTINGS_FILE, Settings
from linkcbr.errors import LinkcbrError
from linkcbr.generators.base import Generator
from linkcbr.generators.html import HtmlFolder
from linkcbr.generators.mkdocs.generator import MkDocs
from linkcbr.generators.registry import generator_of, project_around, project_in
from linkcbr.names import HTML_SUFFIXES, is_markdown_name
from linkcbr.read.folder import FolderReader
from linkcbr.read.reader import Progress, Reader
from linkcbr.sources import Sources, walk
from linkcbr.store.cache import Cache

MAX_FOLDERS_BETWEEN = 4  # without pages of their own, as in blog/2024/05/17/

_SOURCE_FOLDERS = ("docs", "doc", "content")
_PUBLISHED_FOLDERS = ("_site", "site", "public", "dist", "build", "html", "htdocs", "www")
_PROJECT_FILES = (".git", SETTINGS_FILE, "pyproject.toml", "package.json")
_ABOUT_THE_PROJECT = ("readme", "license", "licence", "contributing", "changelog", "code_of_conduct", "security")


@dataclass(frozen=True)
class Location:
    origin: Path | str  # the folder that pages are named from, or the URL
    page: str | None = None  # the one page that was asked about
    project: Generator | None = None  # for sources, as opposed to HTML
    url: str | None = field(default=None, repr=False)  # as it was given, perhaps with a password

    @property
    def folder(self) -> Path:
        """Where the search for settings starts."""
        return self.origin if isinstance(self.origin, Path) else Path.cwd()

    def reader(self, settings: Settings, sources: Sources, cache: Cache, progress: Progress) -> Reader:
        if isinstance(self.origin, str):
            from linkcbr.read.crawl import CrawlReader

            return CrawlReader(self.url or self.origin, settings, cache, progress)
        generator = self.project or HtmlFolder(self.origin, sources, settings.content)
        return FolderReader(generator, settings, cache, progress)


def find_location(given: Path | str, sources: Sources) -> Location:
    if isinstance(given, str) and urls.is_url(given):
        from linkcbr.read.crawl.scope import parse_start

        return Location(parse_start(given)[0], url=given)
    path = Path(os.path.abspath(given))  # noqa: PTH100 - `resolve` would follow a symlinked page out of its site
    try:
        if not path.exists():
            raise LinkcbrError("no such file or folder; name a site's folder, one of its pages, or a URL.", given)
        if path.is_dir() or path.name in MkDocs.configurations:
            return _site(path if path.is_dir() else path.parent, sources)
        return _page(path, given, sources)
    except OSError as error:
        raise LinkcbrError(f"cannot be read ({error.strerror}); check the name and its permissions.", given) from None


def _site(folder: Path, sources: Sources) -> Location:
    project = project_in(folder, sources) or project_around(folder, sources)
    if not isinstance(project, MkDocs) and not _is_mostly_markdown(folder):
        return Location(folder)
    project = project or generator_of(folder, sources)
    return Location(project.root, project=project)


def _page(path: Path, given: Path | str, sources: Sources) -> Location:
    is_markdown = is_markdown_name(path.name)
    if not is_markdown and not path.name.lower().endswith(HTML_SUFFIXES):
        raise LinkcbrError("not a page; name an HTML or Markdown file, or a site's folder.", given)
    project = (project_around(path, sources) or generator_of(_top_folder(path, True), sources)) if is_markdown else None
    root = project.root if project else _top_folder(path, False)
    inside = path if path.is_relative_to(root) else root / path.parent.resolve().relative_to(root.resolve()) / path.name
    return Location(root, inside.relative_to(root).as_posix(), project)


def _is_mostly_markdown(folder: Path) -> bool:
    """A site of HTML may have a README, and a folder of Markdown some templates or what was built from it."""
    if any((folder / name).is_file() for name in urls.INDEX_PAGES) and not (folder / "_config.yml").exists():
        return False
    names = [name.lower() for name, _ in walk(folder, [])]
    markdown = [name for name in names if is_markdown_name(name)]
    html = [name for name in names if name.endswith(HTML_SUFFIXES)]
    if any(not name.startswith(_ABOUT_THE_PROJECT) for name in markdown):
        html = [name for name in html if name.partition("/")[0] not in _PUBLISHED_FOLDERS]
    return len(markdown) > len(html)


def _top_folder(page: Path, is_markdown: bool) -> Path:
    """The top of the site that a page is in: a folder that is named like one, or else the highest that has pages."""
    top = page.parent
    for folder in _folders_above(page):
        names = {entry.name for entry in folder.iterdir()} if os.access(folder, os.R_OK) else set()
        if is_markdown:
            is_top = folder.name in _SOURCE_FOLDERS
            has_pages = any(is_markdown_name(name) for name in names)
        else:
            has_pages = not names.isdisjoint(urls.INDEX_PAGES)
            is_top = has_pages and (folder.name in _PUBLISHED_FOLDERS or "sitemap.xml" in names)
        if is_top:
            return folder
        if has_pages and len(top.parts) - len(folder.parts) <= MAX_FOLDERS_BETWEEN + 1:
            top = folder
        if not names.isdisjoint(_PROJECT_FILES):
            break
    return top


def _folders_above(page: Path) -> list[Path]:
    """Short of those that hold all manner of things."""
    import tempfile

    shared = (Path.home(), Path(tempfile.gettempdir()), Path(page.anchor))
    return list(takewhile(lambda folder: folder not in shared, page.parents))
