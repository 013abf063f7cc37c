"""Where Jekyll publishes a page, and when."""

import posixpath
import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from linkcbr import urls
from linkcbr.generators.data import table_of, text_of
from linkcbr.generators.jekyll.configuration import Configuration, Document

if TYPE_CHECKING:
    from linkcbr.formats.markdown.front_matter import FrontMatter

DATED_NAME = re.compile(r"(\d{2,4}-\d\d?-\d\d?)-(.*)")

_STYLES = {
    "none": "/:categories/:title:output_ext",
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
}
_TIMES = {
    "year": "%Y", "month": "%m", "day": "%d", "hour": "%H", "minute": "%M", "second": "%S", "short_year": "%y",
    "short_month": "%b", "long_month": "%B", "w_year": "%G", "week": "%V", "w_day": "%u", "short_day": "%a",
    "long_day": "%A", "y_day": "%j",
}  # fmt: skip
_TIMESTAMP = r"[\d-]+[T ]+\d\d?:\d\d:\d\d(?:\.\d+)?"  # YAML takes it for UTC; any other time without a zone is local


class Addresses:
    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        style = configuration.text("permalink", "date")
        self._of_posts = _STYLES.get(style, style)
        self._ending = "/" if self._of_posts.endswith("/") else ""
        self._zone: tzinfo | None = None  # None: that of the machine that builds the site
        with suppress(KeyError, ValueError, OSError):
            self._zone = ZoneInfo(configuration.text("timezone"))

    def of(self, name: str, front: "FrontMatter") -> tuple[str, bool]:
        """The address, and whether it is sure."""
        if (own := front.text("permalink")) and ":" not in own:
            return file_for(own), True
        document = self._configuration.document(name)
        if document is None:
            folder, stem = posixpath.split(posixpath.splitext(name)[0])
            usual = "/:path/" if stem == "index" else "/:path/:basename" + self._ending
            return _expanded(front.text("permalink") or usual, {"path": folder, "basename": stem})
        template, fields = front.text("permalink") or self._template(document), _fields(document, front)
        if (written := self.date(document, front)) is None:
            return _expanded(template, fields)
        address, is_sure = _expanded(template, fields | _time_fields(written.astimezone(self._zone or UTC)))
        is_same_anywhere = address == _expanded(template, fields | _time_fields(written))[0]
        return address, is_sure and (self._zone is not None or is_same_anywhere)

    def of_file(self, document: Document) -> str:
        """For an image or a download in a collection."""
        stem, suffix = posixpath.splitext(document.path)
        fields = {"collection": document.collection, "path": stem, "name": posixpath.basename(stem), "title": ""}
        return _expanded(self._template(document), fields)[0].removesuffix(".html").rstrip("/") + suffix

    def date(self, document: Document, front: "FrontMatter") -> datetime | None:
        from dateutil import parser

        named = DATED_NAME.match(posixpath.basename(document.path))
        for written in filter(None, (front.text("date"), named and named[1])):
            with suppress(ValueError, OverflowError):
                date = parser.parse(written, yearfirst=True, tzinfos=lambda _, offset: offset)
                zone = date.tzinfo or (UTC if re.fullmatch(_TIMESTAMP, written) else self._zone or UTC)
                if date.replace(tzinfo=zone).astimezone(UTC).year > 1:
                    return date.replace(tzinfo=zone)
        return None

    def _template(self, document: Document) -> str:
        is_post = document.collection in ("posts", "drafts")
        options = table_of(self._configuration.collections.get("posts" if is_post else document.collection))
        return text_of(options.get("permalink"), self._of_posts if is_post else "/:collection/:path" + self._ending)


def file_for(path: str, is_own: bool = True) -> str:
    """The address of the page that Jekyll writes for this path. A page's own permalink may end in any suffix."""
    path = re.sub("/+", "/", "/" + urls.unescape(path).replace("..", "/").replace("./", ""))[1:]
    has_suffix = posixpath.splitext(path)[1] if is_own else path.endswith(".html")
    return path if path[-1:] in ("", "/") or has_suffix else path + ".html"


def _expanded(template: str, fields: dict[str, str]) -> tuple[str, bool]:
    fields = fields | {"output_ext": ".html"}
    names = "|".join(sorted(fields, key=len, reverse=True))
    path = re.sub(rf":({names})(?![a-z]|_[a-z])", lambda token: fields[token[1]], template)
    return file_for(path, is_own=False), re.search(":[a-z]", path) is None


def _fields(document: Document, front: "FrontMatter") -> dict[str, str]:
    path = posixpath.splitext(document.path)[0]
    stem = posixpath.basename(path)
    named = DATED_NAME.match(stem)
    slug = front.text("slug") or (named[2] if named else stem)
    listed = front.texts("categories")
    listed = listed if isinstance(front.values.get("categories"), list) else " ".join(listed).split()
    categories = [*filter(None, document.above.split("/")), *listed, *front.texts("category")]
    return {
        "collection": document.collection,
        "path": path,
        "name": _slug(stem).lower(),
        "title": _slug(slug, "._~!$&'()+,;=@"),
        "slug": _slug(slug).lower(),
        "categories": "/".join(dict.fromkeys(name.lower() for name in categories)),
        "slugified_categories": "/".join(dict.fromkeys(_slug(name).lower() for name in categories)),
    }


def _time_fields(date: datetime) -> dict[str, str]:
    numbers = {"i_day": str(date.day), "i_month": str(date.month)}
    return numbers | dict(zip(_TIMES, date.strftime(" ".join(_TIMES.values())).split(), strict=True))


def _slug(text: str, kept: str = "") -> str:
    signs = (sign if sign.isalnum() or sign in kept or unicodedata.category(sign)[0] == "M" else " " for sign in text)
    return "-".join("".join(signs).split())
