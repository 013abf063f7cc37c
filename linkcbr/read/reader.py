"""What every way of reading a site offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

from linkcbr.config import Settings
from linkcbr.generators.base import Generator
from linkcbr.generators.data import glob_matcher
from linkcbr.site import Site

Progress = Callable[[str, int, int | None], None]  # what is being done, how much is done, and out of how much


def no_progress(step: str, done: int, total: int | None) -> None:
    pass


class Reader(ABC):
    state = ""  # a digest that changes whenever `read` would; `read` renews it if it finds further inputs
    start_page: str | None = None  # the one page that the reader was pointed at, where only it can tell
    generator: Generator | None = None  # that the site's files are read as

    @property
    def inputs(self) -> list[Path]:
        """The files besides the pages that the site was read from."""
        return []

    def summary(self, others: Sequence[Path]) -> str | None:
        """A sentence on what the last scan found. `others` are the sites that were not taken."""
        return None

    @abstractmethod
    def scan(self) -> None:
        """Look at the site as it is now."""

    @abstractmethod
    def read(self, outline: bool = False) -> Site:
        """The site as of the last scan. A page that has not changed is the same object as before.

        With `outline`, pages may lack their content.
        """

    def reword(self, site: Site, path: Path) -> Site | None:
        """`site` with one file as it reads now, and no look at any other. None if that takes `scan` and `read`."""
        return None

    def reword_saved(self, site: Site) -> Site | None:
        """Likewise after `scan`, if that found nothing but a change to the body of one page."""
        return None

    def source_of(self, name: str) -> Path | None:
        """The file that the page was read from, if it has one that an author could open."""
        return None


def page_filter(settings: Settings, part: str = "") -> Callable[[str], bool]:
    """Whether the `include` and `exclude` globs, which read as in .gitignore, let a page in.

    A glob may also start at `part`, the folder of the site that was named.
    """
    if not settings.include and not settings.exclude:
        return lambda name: True
    is_included = glob_matcher(list(settings.include or ["*"]), "include", None)
    is_excluded = glob_matcher(list(settings.exclude), "exclude", None)

    def is_wanted(name: str) -> bool:
        names = (name, name.removeprefix(part))
        return any(map(is_included, names)) and not any(map(is_excluded, names))

    return is_wanted
