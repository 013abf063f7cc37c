"""What Hugo takes from a page's front matter."""

import posixpath
import re
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any

from linkcbr.formats.values import parse_time
from linkcbr.generators.data import Table, table_of, tables_of, texts_of
from linkcbr.generators.drafts import FROM, UNTIL
from linkcbr.generators.hugo.addresses import Facts
from linkcbr.generators.hugo.configuration import Configuration
from linkcbr.generators.hugo.content import Place

if TYPE_CHECKING:
    from linkcbr.formats.markdown.front_matter import FrontMatter

_DATES = {
    "date": ["date", "publishdate", "pubdate", "published", "lastmod", "modified"],
    "publishdate": ["publishdate", "pubdate", "published", "date"],
    "expirydate": ["expirydate", "unpublishdate"],
}
_DATED_NAME = r"(\d{4}-\d\d-\d\d)(?:-\d\d-\d\d-\d\d)?[ _-]*(.*)"

Notes = list[tuple[str, str]]


class PageSettings:
    def __init__(self, front: "FrontMatter", place: Place, configuration: Configuration) -> None:
        self._front, self._configuration = front, configuration
        self._params = table_of(front.values.get("params"))
        own = posixpath.basename(posixpath.dirname(place.path)) if place.stem == "index" else place.stem
        self._dated_name = re.fullmatch(_DATED_NAME, own)

    def facts(self) -> Facts:
        is_named = self._dated_name and ":filename" in self._keys("date")
        slug = self._own("slug") or (self._dated_name[2] if self._dated_name and is_named else "")
        date = None
        with suppress(ValueError):  # the day as it is written counts, in whichever zone
            date = datetime.fromisoformat(self._date("date")[:10])
        return Facts(self._own("url"), slug, self._own("title"), date)

    def times(self) -> Notes:
        """When it is published, unless the configuration says to build it anyway."""
        limits = ((FROM, "publishdate", "buildfuture"), (UNTIL, "expirydate", "buildexpired"))
        moments = ((key, parse_time(self._date(kind))) for key, kind, on in limits if not self._configuration.is_on(on))
        return [(key, str(moment)) for key, moment in moments if moment]

    def _own(self, key: str) -> str:
        """`params` holds the theme's keys, which may have the same names."""
        is_of_theme = key in self._params and self._params[key] is self._front.values.get(key)
        return "" if is_of_theme else self._front.text(key) or ""

    def _keys(self, kind: str) -> list[str]:
        written = [key.lower() for key in texts_of(self._configuration.table("frontmatter").get(kind, ":default"))]
        return [key for each in written for key in (_DATES[kind] if each == ":default" else [each])]

    def _date(self, kind: str) -> str:
        """Empty if there is none, or if it comes from git or the file's own time."""
        for key in self._keys(kind):
            if key in (":git", ":filemodtime"):
                break
            written = self._dated_name[1] if key == ":filename" and self._dated_name else self._own(key)
            if written[:4].isdigit():
                return written
        return ""


def build_options(values: Table) -> Table:
    """Of front matter or a cascade: whether it says that the page is a `draft` or only a `part` of others."""
    build = table_of(values.get("build", values.get("_build")))
    found = {"draft": values["draft"] in (True, "true")} if "draft" in values else {}
    if isinstance(values.get("published"), bool):
        found.setdefault("draft", not values["published"])
    if "render" in build or "headless" in values:
        found["part"] = build.get("render") in (False, "never", "link") or values.get("headless") is True
    return found


def cascades(written: Any) -> list[tuple[Table, Table]]:
    """The matcher and the options of each entry that decides whether or where pages are built."""
    found = []
    for entry in tables_of(written):
        options = build_options(entry) | ({"moved": True} if "url" in entry or "slug" in entry else {})
        if options:
            found.append((table_of(entry.get("target", entry.get("_target"))), options))
    return found
