"""Where Hugo publishes a page."""

import posixpath
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from linkcbr.generators.data import table_of, tables_of, text_of
from linkcbr.generators.hugo.configuration import Configuration
from linkcbr.generators.hugo.content import Place

_TOKEN = r":(\w+)(?:\[([^\]]*)\])?"
_TIMES = {
    "year": "%Y", "month": "%m", "monthname": "%B", "day": "%d", "weekday": "%w", "weekdayname": "%A",
    "2006": "%Y", "06": "%y", "01": "%m", "02": "%d", "Jan": "%b", "January": "%B",
}  # fmt: skip


class Facts(NamedTuple):
    """What a page's front matter says about its address."""

    url: str = ""
    slug: str = ""
    title: str = ""
    date: datetime | None = None


class Addresses:
    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        self._keeps_case = configuration.is_on("disablepathtolower")
        self._drops_accents = configuration.is_on("removepathaccents")

    def plain(self, place: Place, slug: str = "") -> str:
        """The address without a pattern."""
        path = posixpath.dirname(place.path) if place.stem in ("index", "_index") else posixpath.splitext(place.path)[0]
        path = path.replace(" ", "-")
        if slug and place.kind == "page":
            path = posixpath.join(posixpath.dirname(path), slug)
        return self._finished(place, self.sanitized(path))

    def of(self, place: Place, facts: Facts, is_section: Callable[[str], bool]) -> str | None:
        """None if a pattern needs what is not known. `is_section` tells whether a folder has a page of its own."""
        pattern = facts.url or self.pattern(place)
        if not pattern:
            return self.plain(place, facts.slug)
        try:
            path = re.sub(_TOKEN, lambda token: self._field(token, place, facts, is_section), pattern)
        except (KeyError, ValueError):
            return None
        if not facts.url:
            return self._finished(place, path if self._keeps_case else path.lower())
        prefix = "" if path.startswith("/") else self._configuration.prefix_of(place.language)
        return prefix + path.lstrip("/") + ("" if path.endswith("/") or posixpath.splitext(path)[1] else "/")

    def listing(self, place: Place) -> str:
        """For a page that has no file."""
        address = self.of(place, Facts(title=place.key.rpartition("/")[2]), lambda folder: False)
        return self.plain(place) if address is None else address

    def pattern(self, place: Place, kind: str = "") -> str:
        written = self._configuration.languages[place.language].get("permalinks")
        if isinstance(written, list):
            fitting = (each for each in tables_of(written) if place.matches(table_of(each.get("target"))))
            return text_of(next(fitting, {}).get("pattern"))
        kind, patterns = kind or place.kind, table_of(written)
        section = place.key.partition("/")[0] if "/" in place.key or kind != "page" else "/"
        usual = text_of(patterns.get(section)) if kind in ("page", "term") else ""
        return text_of(table_of(patterns.get(kind)).get(section), usual)

    def alias(self, written: str, place: Place, address: str) -> str:
        """A relative one lies beside the page."""
        start = self._configuration.prefix_of(place.language) if written.startswith("/") else ""
        beside = "" if written.startswith("/") else posixpath.dirname(address.rstrip("/"))
        path = posixpath.normpath(f"/{beside}/{written.removeprefix('/' + start)}").strip("/")
        return start + path + ("" if path.endswith(".html") or not path else "/")

    def sanitized(self, text: str) -> str:
        if self._drops_accents:
            text = "".join(sign for sign in unicodedata.normalize("NFD", text) if unicodedata.category(sign) != "Mn")
        kept = re.sub(r"[^\w\s./#+~@-]", lambda sign: sign[0] * (unicodedata.category(sign[0])[0] == "M"), text)
        path = re.sub(r"\s+", "-", re.sub(r"(?<=-)\s+|\s+(?=-)", "", kept.strip()))
        return path if self._keeps_case else path.lower()

    def _finished(self, place: Place, path: str) -> str:
        ugly = self._configuration.languages[place.language].get("uglyurls")
        is_ugly = (ugly.get(place.key.partition("/")[0]) if isinstance(ugly, dict) else ugly) in (True, "true")
        path = re.sub("/+", "/", path).strip("/")
        if path and not path.endswith(".html"):
            path += ".html" if is_ugly and place.kind == "page" else "/"
        return self._configuration.prefix_of(place.language) + path

    def _field(self, token: re.Match[str], place: Place, facts: Facts, is_section: Callable[[str], bool]) -> str:
        """Raises `KeyError` or `ValueError` if it is not known."""
        name, parts = token[1], place.key.split("/")
        if name in _TIMES or name in ("1", "2", "yearday"):
            if (date := facts.date) is None:
                raise ValueError(name)
            numbers = {"1": date.month, "2": date.day, "yearday": date.timetuple().tm_yday}
            return str(numbers[name]) if name in numbers else date.strftime(_TIMES[name])
        folders = parts[:-1] if place.kind == "page" else parts
        if name == "sections":
            count = next((n for n in range(len(folders), 1, -1) if is_section("/".join(folders[:n]))), 1)
            return "/".join(_sliced(folders[:count], token[2]))
        own = posixpath.basename(posixpath.dirname(place.path)) if place.stem in ("index", "_index") else place.stem
        file = own.replace(" ", "-")
        fields = {
            "section": "".join(folders[:1]),
            "title": facts.title,
            "slug": facts.slug or facts.title,
            "contentbasename": file,
            "slugorcontentbasename": facts.slug or file,
            "filename": file * (place.kind == "page"),
            "slugorfilename": facts.slug or file * (place.kind == "page"),
        }
        return self.sanitized(fields[name])


def _sliced(sections: list[str], cut: str | None) -> list[str]:
    """`:sections[1:]`, `:sections[:last]` or `:sections[last]`."""
    if not cut:
        return sections
    first, colon, last = (part.strip() for part in cut.replace("last", "-1").partition(":"))
    if colon:
        return sections[int(first or 0) : int(last) if last else None]
    with suppress(IndexError):
        return [sections[int(first)]]
    return []
