"""Where a site begins that no generator's configuration marks, and whether it is HTML or Markdown."""

import os
from itertools import takewhile
from pathlib import Path

from linkcbr import urls
from linkcbr.config import SETTINGS_FILE
from linkcbr.names import DOCS_FOLDERS, FIXTURES, HTML_SUFFIXES, is_about_the_project, is_markdown_or_mdx
from linkcbr.sources import Sources, ignored_below, walk

MAX_FOLDERS_BETWEEN = 4  # without pages of their own, as in blog/2024/05/17/

_PUBLISHED_FOLDERS = ("_site", "site", "public", "dist", "build", "html", "htdocs", "www")
_PROJECT_FILES = (".git", SETTINGS_FILE, "pyproject.toml", "package.json")


class Contents:
    """The names of the pages below a folder, fixtures aside."""

    def __init__(self, folder: Path, sources: Sources) -> None:
        names = [name for name, _ in walk(folder, [], lambda name: name.split("/")[-2] in FIXTURES, sources.entries_of)]
        self.markdown = [name for name in names if is_markdown_or_mdx(name)]
        self.html = [name for name in names if name.lower().endswith(HTML_SUFFIXES)]
        self.written = [name for name in self.markdown if not is_about_the_project(name)]

    @property
    def is_website(self) -> bool:
        """Whether it is the top of a site in HTML. A build may publish each page's Markdown as well."""
        return any(name in urls.INDEX_PAGES for name in self.html) and len(self.written) <= 2 * len(self.html)

    @property
    def is_html(self) -> bool:
        """A site in HTML may have a README, and a folder of Markdown some templates or what was built from it."""
        own = [name for name in self.html if not self.written or name.partition("/")[0] not in _PUBLISHED_FOLDERS]
        return self.is_website or (bool(own) and len(own) >= len(self.markdown))


def html_top(folder: Path, contents: Contents) -> Path:
    """The folder that is published, if `folder` is a project that keeps all its pages in one."""
    first, *others = {name.partition("/")[0] for name in contents.html} or {""}
    is_published = not others and first in _PUBLISHED_FOLDERS and f"{first}/index.html" in contents.html
    return folder / first if is_published and not _names_in(folder).isdisjoint(_PROJECT_FILES) else folder


def html_top_above(page: Path) -> Path:
    """A folder that is named like the top of a site, or else the highest that has an index page."""
    top = page.parent
    for folder in _from_here_up(page.parent):
        names = _names_in(folder)
        if not names.isdisjoint(urls.INDEX_PAGES):
            if folder.name in _PUBLISHED_FOLDERS or "sitemap.xml" in names:
                return folder
            top = folder if _is_near(folder, top) else top
        if not names.isdisjoint(_PROJECT_FILES):
            break
    return top


def markdown_top(start: Path, sources: Sources, limit: Path | None) -> Path:
    """The same folder for `start` and for every other folder of its site, which lies below `limit`.

    That is the top of the checkout, unless a settings file, a fixture or something ignored lies between. Without a
    checkout it is the highest folder with pages.
    """
    above = list(takewhile(lambda folder: folder != limit, _from_here_up(start))) or [start]
    above = list(takewhile(lambda folder: folder.name not in FIXTURES, above)) or [start]
    marked = next((folder for folder in above if not _names_in(folder).isdisjoint((".git", SETTINGS_FILE))), None)
    if marked is not None:
        inside = f"{start.relative_to(marked).as_posix()}/"
        ignored = marked != start and next((name for name in ignored_below(marked) if inside.startswith(name)), None)
        is_hidden = marked != start and "/." in f"/{inside}"
        if not ignored and not is_hidden:
            return _docs_with_settings(marked, start)
        above = above[: above.index(marked)]
    top = start
    for folder in above:
        top = folder if _has_markdown(folder) and _is_near(folder, top) else top
    return _only_docs(top, sources) if top == start else top


def _docs_with_settings(top: Path, start: Path) -> Path:
    """From the top of a checkout, a settings file in its docs marks those as the site."""
    if start != top or (top / SETTINGS_FILE).exists():
        return top
    return next((top / name for name in DOCS_FOLDERS if (top / name / SETTINGS_FILE).exists()), top)


def _only_docs(folder: Path, sources: Sources) -> Path:
    """The docs in `folder` if it has no other pages, as that is where one of their pages would lead."""
    if _has_markdown(folder):
        return folder
    first, *others = {name.partition("/")[0] for name in Contents(folder, sources).markdown} or {""}
    return folder / first if first in DOCS_FOLDERS and not others and _has_markdown(folder / first) else folder


def _has_markdown(folder: Path) -> bool:
    return any(map(is_markdown_or_mdx, _names_in(folder)))


def _is_near(folder: Path, below: Path) -> bool:
    return len(below.parts) - len(folder.parts) <= MAX_FOLDERS_BETWEEN + 1


def _names_in(folder: Path) -> set[str]:
    return {entry.name for entry in folder.iterdir()} if os.access(folder, os.R_OK) else set()


def _from_here_up(start: Path) -> list[Path]:
    """Short of the folders that hold all manner of things."""
    import tempfile

    shared = (Path.home(), Path(tempfile.gettempdir()), Path(start.anchor))
    return list(takewhile(lambda folder: folder not in shared, (start, *start.parents)))
