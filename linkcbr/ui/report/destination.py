"""Where a report may be written: never over a page, and never among pages."""

import os
from pathlib import Path

from linkcbr.errors import LinkcbrError
from linkcbr.names import PAGE_SUFFIXES
from linkcbr.read.location import Location

_SIGNATURE = b'<meta name="generator" content="linkcbr '


def check_destination(path: Path, location: Location, source: str | None) -> None:
    """`source` is the setting of that name."""
    real = Path(os.path.realpath(path))
    if real.is_dir() or not real.parent.is_dir():
        raise LinkcbrError("cannot be written; give -o the name of a file in a folder that exists.", path)
    if real.is_file() and _is_someone_elses_page(real):
        raise LinkcbrError("this is a page rather than an earlier report; give -o another name.", path)
    # Through a symlinked folder of the site, a path leaves it on disk and is still read as part of it.
    spellings = (real, Path(os.path.abspath(path)))  # noqa: PTH100
    for folder in _published_folders(location, source):
        if any(each.is_relative_to(root) for each in spellings for root in (folder.absolute(), folder.resolve())):
            remedy = "give -o a file outside it, such as ../report.html, or leave -o out"
            raise LinkcbrError(f"this is inside the site, and would be published with it; {remedy}.", path)


def _is_someone_elses_page(path: Path) -> bool:
    if not path.name.lower().endswith(PAGE_SUFFIXES):
        return False
    with path.open("rb") as file:
        opening = file.read(1024)
    return bool(opening) and _SIGNATURE not in opening


def _published_folders(location: Location, source: str | None) -> list[Path]:
    """A checkout of Markdown that is read where it lies, with no generator to copy its files, is not one."""
    folders = [Path(source)] if source else []
    if isinstance(origin := location.origin, Path):
        is_read_in_place = location.project and (origin / ".git").exists() and not (origin / "_config.yml").exists()
        folders += [] if is_read_in_place else [origin]
    return folders
