"""Which of two pages came first. A post links to earlier posts, and release notes to earlier releases."""

import re
from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array
from linkcbr.model import Page

YEAR, SERIES, SERIAL = range(3)  # the columns of `times_of`

_SECONDS_A_YEAR = 365.25 * 86_400
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/](\d\d)(?:[-/](\d\d))?(?!\d)")
_VERSION = re.compile(r"(\d{1,4})(?:\.(\d{1,3}))?(?:\.(\d{1,3}))?")


def times_of(pages: Sequence[Page], series: dict[str, int]) -> Array:
    """A row for each page: its date in years, its series and its number in that; NaN where it has none.

    Titles that begin alike and go on with a number are a series. `series` numbers them, and is added to.
    """
    times = np.full((len(pages), 3), np.nan)
    for row, page in zip(times, pages, strict=True):
        if date := _DATE.search(page.name) or _DATE.search(page.address):
            row[YEAR] = int(date[1]) + (int(date[2]) - 1) / 12 + (int(date[3] or 1) - 1) / 372
        elif page.meta.created is not None:
            row[YEAR] = 1970 + page.meta.created / _SECONDS_A_YEAR
        if (version := _VERSION.search(page.title)) and version.start():
            row[SERIES] = series.setdefault(page.title[: version.start()], len(series))
            row[SERIAL] = sum(int(part) / 1000**place for place, part in enumerate(version.groups("0")))
    return times


class Timeline:
    """The learnt pages in the order of their dates, and of their numbers in each series."""

    def __init__(self, times: Array) -> None:
        self._years, self._numbers = np.sort(times[:, YEAR]), np.sort(_numbered(times))

    def places(self, times: Array) -> Array:
        """For each row of `times`, how many pages come before it: by date, and by series and number."""
        return np.array(
            [np.searchsorted(self._years, times[:, YEAR]), np.searchsorted(self._numbers, _numbered(times))]
        )


def _numbered(times: Array) -> Array:
    return times[:, SERIES] * 10_000 + times[:, SERIAL]
