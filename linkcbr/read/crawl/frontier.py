"""The addresses that a crawl has met: those that it will visit, in order, and why it leaves the others."""

import re
from collections import Counter, deque
from collections.abc import Callable
from typing import NamedTuple

from linkcbr.read.crawl.robots_rules import Robots
from linkcbr.read.crawl.scope import looks_like_page, page_name, path_of, stem_of

MAX_SERIES = 100
MAX_REPEATS = 4
MAX_PATH_LENGTH = 2000

DISALLOWED = "disallowed by robots.txt"
ENDLESS = "in a series that seems endless, such as a calendar"
UNSAFE = "with an escaped slash or an invalid character"

_NUMBER = re.compile(r"\d+")
_UNSAFE = re.compile(r"%2f|%5c|%[01][\da-f]|[\ud800-\udfff]", re.IGNORECASE)
_TRACKING = re.compile(r"(?:^|&)utm_\w+=[^&]*")


class Errand(NamedTuple):
    url: str
    path: str
    wants_page: bool  # False: only see whether it is there


class Frontier:
    def __init__(self, root: str, robots: Robots, max_pages: int, is_read: Callable[[str], bool]) -> None:
        self.waiting: deque[Errand] = deque()
        self.skipped: dict[str, str] = {}  # path: why
        self.queried: set[str] = set()  # paths that are linked with a query string
        self.beyond_limit = f"beyond the limit of {max_pages:,} (`crawl.max-pages`)"
        self._root, self._robots, self._max_pages, self._is_read = root, robots, max_pages, is_read
        self._series: dict[str, int] = {}  # each admitted path: how many like it led up to it
        self._pages: set[str] = set()
        self._files: set[str] = set()

    def __len__(self) -> int:
        return len(self._series)

    def add_visited(self, path: str) -> None:
        self._series[path] = 0
        self._pages.add(stem_of(path))

    def add(self, rest: str, source: str | None = None) -> None:
        """`rest` is from `Scope.below`, and `source` is the path on which it was found."""
        escaped, _, query = rest.partition("?")
        path = path_of(escaped)
        if query and _TRACKING.sub("", query):
            self.queried.add(path)
        if path in self._series:
            return
        is_next = source is not None and _NUMBER.sub("0", source) == _NUMBER.sub("0", path)
        series = self._series[source] + 1 if source is not None and is_next else 0
        wants_page = self._is_read(page_name(path))
        counted = self._pages if wants_page and looks_like_page(path) else self._files
        if _UNSAFE.search(escaped) or _UNSAFE.search(path):  # a server may take ..%2F for a way out of the root
            self.skipped[path] = UNSAFE
        elif series > MAX_SERIES or _goes_round(escaped):
            self.skipped[path] = ENDLESS
        elif not self._robots.allows(self._root + escaped):
            self.skipped[path] = DISALLOWED
        elif len(counted) >= self._max_pages and stem_of(path) not in counted:
            self.skipped[path] = self.beyond_limit
        else:
            counted.add(stem_of(path))
            self.skipped.pop(path, None)
            self._series[path] = series
            self.waiting.append(Errand(self._root + escaped, path, wants_page))


def _goes_round(path: str) -> bool:
    """A relative link on a page that is served at any path gives a/a/a/a/…"""
    return len(path) > MAX_PATH_LENGTH or max(Counter(path.split("/")).values()) > MAX_REPEATS
