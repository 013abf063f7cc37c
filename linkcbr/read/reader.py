"""What every way of reading a site offers."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from linkcbr.config import Settings
from linkcbr.errors import LinkcbrError
from linkcbr.site import Site

Progress = Callable[[str, int, int | None], None]  # what is being done, how much is done, and out of how much


def no_progress(step: str, done: int, total: int | None) -> None:
    pass


class Reader(Protocol):
    def scan(self) -> str:
        """Look at the site as it is now, and return a digest that changes whenever `read` would."""

    def read(self, outline: bool = False) -> Site:
        """The site as of the last scan. A page that has not changed is the same object as before.

        With `outline`, pages may lack their content.
        """

    def source_of(self, name: str) -> Path | None:
        """The file that the page was read from, if it has one that an author could open."""


def page_filter(settings: Settings) -> Callable[[str], bool]:
    """Whether the `include` and `exclude` globs, which read as in .gitignore, let a page in."""
    if not settings.include and not settings.exclude:
        return lambda name: True
    from pathspec import GitIgnoreSpec

    try:
        included = GitIgnoreSpec.from_lines(settings.include or ["*"])
        excluded = GitIgnoreSpec.from_lines(settings.exclude)
    except ValueError as error:
        raise LinkcbrError(f"correct the glob in `include` or `exclude`: {error}.") from None
    return lambda name: included.match_file(name) and not excluded.match_file(name)
