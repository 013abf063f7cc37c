"""What a PATH means: a folder of HTML, a Markdown project, one page of either, or a URL."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from linkcbr import urls
from linkcbr.config import SETTINGS_FILE, Settings
from linkcbr.errors import LinkcbrError
from linkcbr.read.folder import HTML_SUFFIXES, FolderReader, HtmlFolder, Layout, walk
from linkcbr.read.markdown.project import CONFIGURATIONS, find_project, open_project
from linkcbr.read.reader import Progress, Reader
from linkcbr.site import MARKDOWN_SUFFIXES
from linkcbr.store.cache import Cache

_INDEXES = {True: ("index.md", "_index.md", "README.md"), False: urls.INDEX_PAGES}


@dataclass(frozen=True)
class Location:
    origin: Path | str  # the folder that pages are named from, or the URL
    page: str | None = None  # the one page that was asked about
    project: Layout | None = None  # for Markdown
    url: str | None = field(default=None, repr=False)  # as it was given, perhaps with a password

    @property
    def folder(self) -> Path:
        """Where the search for settings starts."""
        return self.origin if isinstance(self.origin, Path) else Path.cwd()

    def reader(self, settings: Settings, cache: Cache, progress: Progress) -> Reader:
        if isinstance(self.origin, str):
            from linkcbr.read.crawl import CrawlReader

            return CrawlReader(self.url or self.origin, settings, cache, progress)
        return FolderReader(self.project or HtmlFolder(self.origin, settings.content), settings, cache, progress)


def find_location(given: Path | str) -> Location:
    if isinstance(given, str) and urls.is_url(given):
        from linkcbr.read.crawl.scope import parse_start

        return Location(parse_start(given)[0], url=given)
    path = Path(os.path.abspath(given))  # noqa: PTH100 - `resolve` would follow a symlinked page out of its site
    try:
        if not path.exists():
            raise LinkcbrError("no such file or folder; name a site's folder, one of its pages, or a URL.", given)
        if path.is_dir() or path.name in CONFIGURATIONS:
            return _site(path if path.is_dir() else path.parent)
        return _page(path, given)
    except OSError as error:
        raise LinkcbrError(f"cannot be read ({error.strerror}); check the name and its permissions.", given) from None


def _site(folder: Path) -> Location:
    if (project := find_project(folder)) is None and not _is_mostly_markdown(folder):
        return Location(folder)
    layout = open_project(project or folder)
    return Location(layout.root, project=layout)


def _page(path: Path, given: Path | str) -> Location:
    is_markdown = path.name.lower().endswith(MARKDOWN_SUFFIXES)
    if not is_markdown and not path.name.lower().endswith(HTML_SUFFIXES):
        raise LinkcbrError("not a page; name an HTML or Markdown file, or a site's folder.", given)
    layout = open_project(find_project(path) or _top_folder(path, True)) if is_markdown else None
    root = layout.root if layout else _top_folder(path, False)
    inside = path if path.is_relative_to(root) else root / path.parent.resolve().relative_to(root.resolve()) / path.name
    return Location(root, inside.relative_to(root).as_posix(), layout)


def _is_mostly_markdown(folder: Path) -> bool:
    """A site of HTML may have a README, and a folder of Markdown some templates or examples."""
    if any((folder / name).is_file() for name in urls.INDEX_PAGES) and not (folder / "_config.yml").exists():
        return False
    names = [name.lower() for name, _ in walk(folder, []) if not name.startswith(("_site/", "public/"))]
    return sum(name.endswith(MARKDOWN_SUFFIXES) for name in names) > sum(name.endswith(HTML_SUFFIXES) for name in names)


def _top_folder(page: Path, is_markdown: bool) -> Path:
    """The highest folder with an index page that is reached through folders with pages, or across a few without."""
    suffixes = MARKDOWN_SUFFIXES if is_markdown else HTML_SUFFIXES
    top, bare = page.parent, 0
    for folder in page.parents:
        if folder != page.parent and (folder in (Path.home(), folder.parent) or bare > 3):
            break
        names = {entry.name for entry in folder.iterdir()} if os.access(folder, os.R_OK) else set()
        is_project = not names.isdisjoint((".git", SETTINGS_FILE, "pyproject.toml", "package.json"))
        has_index = not names.isdisjoint(_INDEXES[is_markdown][: 2 if is_project else None])
        if has_index or (is_markdown and folder.name in ("docs", "doc", "content")):
            top, bare = folder, 0
        elif is_markdown and not is_project and not bare and any(name.lower().endswith(suffixes) for name in names):
            top = folder
        else:
            bare += 1
        if is_project or (
            top == folder and (folder.name in ("docs", "content") or "sitemap.xml" in names) and is_markdown
        ):
            break
    return top
