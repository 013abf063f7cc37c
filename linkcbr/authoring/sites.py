"""Which site a file in an editor belongs to. An editor opens all manner of files, so in doubt it belongs to none."""

import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from linkcbr import urls
from linkcbr.config import load_settings
from linkcbr.errors import LinkcbrError
from linkcbr.names import is_page_name
from linkcbr.read.location import find_location
from linkcbr.sources import NEVER_PUBLISHED, Sources, walk

_OF_OTHERS = {*NEVER_PUBLISHED, "site-packages", ".git"}
_TEMPLATE_FOLDERS = {"templates", "layouts", "_layouts", "_includes", "partials", "overrides", "views"}


class SiteKey(NamedTuple):
    folder: Path  # that its pages are named from
    is_html: bool  # a folder may hold a site in HTML and notes in Markdown


def site_of(path: Path) -> SiteKey | None:
    """The file need not have been saved. Raises `LinkcbrError` if its project's configuration is not valid."""
    if not is_page_name(path.name) or not _OF_OTHERS.isdisjoint(path.parts):
        return None
    sources = Sources()
    if not path.exists():
        sources.set_buffer(path, "")
    try:
        location = find_location(path, sources, load_settings(path)[0].generator)
    except LinkcbrError as error:
        if error.path == path:  # it lies beside a site's pages, as a README does
            return None
        raise
    folder = location.folder
    if folder in (Path.home(), Path(tempfile.gettempdir()), Path(path.anchor)) or not folder.is_dir():
        return None
    if location.project is None and not _is_website(folder):
        return None
    return SiteKey(folder, is_html=location.project is None)


def page_at(path: Path) -> Path | None:
    """`path` if it is named like a page, or the first such file in it if it is a folder."""
    files = (Path(entry.path) for _, entry in walk(path, [])) if path.is_dir() else [path]
    return next((file for file in files if is_page_name(file.name)), None)


def _is_website(folder: Path) -> bool:
    """The links in a program's templates lead to addresses that only the program knows."""
    home = next((folder / name for name in urls.INDEX_PAGES if (folder / name).is_file()), None)
    return home is not None and folder.name not in _TEMPLATE_FOLDERS and not re.search(rb"\{%", home.read_bytes())
