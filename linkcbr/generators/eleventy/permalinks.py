"""The address of a template, from its name or its `permalink`."""

import posixpath
import re
from datetime import UTC, datetime
from typing import Any, NamedTuple

from linkcbr.formats.markdown import slugs
from linkcbr.formats.values import parse_time
from linkcbr.generators.data import Table, table_of

_EXPRESSION = re.compile(r"\{\{-?(.*?)-?\}\}|\{%.*%\}", re.DOTALL)
_DATE = re.compile(r"^.*?(\d{4}-\d\d-\d\d)-")
_FILTER = re.compile(r"""(\w+)(?:\s*[:(]\s*(?:"([^"]*)"|'([^']*)')(?:\s*,\s*(?:"([^"]*)"|'([^']*)'))?\s*\)?)?""")


class Permalink(NamedTuple):
    address: str  # with a star for each part that only a build could tell
    is_written: bool = True  # False: the template makes no file


def permalink_of(name: str, data: Table) -> Permalink:
    """`data` is the front matter, laid over that of the data files."""
    computed = data.get("eleventycomputed", {})
    written = table_of(computed).get("permalink", data.get("permalink")) if isinstance(computed, dict) else computed
    if written is False:
        return Permalink(default_address(name), is_written=False)
    if written in (None, ""):
        return Permalink(default_address(name))
    if not isinstance(written, str):
        return Permalink("*")
    address = _EXPRESSION.sub(lambda found: _evaluated(found[1] or "", name, data), written.strip())
    return Permalink(re.sub("(?<![^/])index.html$", "", re.sub(r"/(?:\.?/)+", "/", "/" + address)[1:]))


def default_address(name: str) -> str:
    *folders, stem = _stem(name).split("/")
    return "".join(f"{part}/" for part in (folders if stem in ("index", *folders[-1:]) else [*folders, stem]))


def _stem(name: str) -> str:
    return posixpath.splitext(name)[0].removesuffix(".11ty")


def _evaluated(expression: str, name: str, data: Table) -> str:
    variable, *filters = (part.strip() for part in expression.split("|"))
    value = _variable(variable, name, data)
    for written in filters:
        found = _FILTER.fullmatch(written)
        value = _filtered(value, found[1], [each for each in found.groups()[1:] if each is not None]) if found else None
    return str(value) if isinstance(value, str | int) else "*"


def _variable(variable: str, name: str, data: Table) -> Any:
    folder, stem = posixpath.split(_stem(name))
    if variable == "page.fileSlug":
        return _DATE.sub("", posixpath.basename(folder) if _DATE.sub("", stem) == "index" else stem)
    if variable == "page.filePathStem":
        return posixpath.join("/", folder, _DATE.sub("", stem))
    if variable in ("page.date", "date"):
        dated = _DATE.match(name)
        time = parse_time(str(data["date"]) if "date" in data else dated and dated[1])
        return None if time is None else datetime.fromtimestamp(time, UTC)
    return data.get(variable.lower())


def _filtered(value: Any, name: str, arguments: list[str]) -> Any:
    """None for a filter that is the project's own."""
    if isinstance(value, datetime):
        # Liquid formats in the time zone of the machine that builds, which is taken to be UTC.
        is_plain = name == "date" and len(arguments) == 1 and re.fullmatch(r"(?:%[Ymd]|[/-])+", arguments[0])
        return value.strftime(arguments[0]) if is_plain else None
    if not isinstance(value, str):
        return None
    match name, arguments:
        case "slugify", []:
            return slugs.eleventy(value)
        case "slug", []:  # its rule for signs is another
            return slugs.eleventy(value) if re.fullmatch("[A-Za-z0-9 -]*", value) else None
        case "lower" | "downcase", []:
            return value.lower()
        case "replace", [old, new]:
            return value.replace(old, new)
        case "remove", [old]:
            return value.replace(old, "")
    return None
