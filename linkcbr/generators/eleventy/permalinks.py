"""The address of a template, from its name or its `permalink`."""

import fnmatch
import posixpath
import re
from collections import Counter, defaultdict
from datetime import UTC, datetime
from typing import Any, NamedTuple

from msgspec.structs import replace

from linkcbr.formats.markdown import slugs
from linkcbr.formats.values import parse_time
from linkcbr.generators.base import Pages
from linkcbr.generators.data import Table, table_of
from linkcbr.generators.macros import unwrap
from linkcbr.generators.node.links import MIN_EXAMPLES
from linkcbr.model import Page
from linkcbr.names import bare_path, folder_of
from linkcbr.urls import unescape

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


def with_learnt_addresses(pages: Pages) -> Pages:
    """Each page whose address has a star, at the one address among the site's links that fits it.

    Failing that it gets the default address, which counts as known if a few others of its folder are found at theirs.
    """
    computed = [page for page in pages.values() if not page.is_address_known]
    links = (unwrap(href) for page in pages.values() for href in page.hrefs) if computed else ()
    paths = {
        bare_path(unescape(link.target.partition("#")[0]))[1:] for link in links if link and link.target[:1] == "/"
    }
    by_last_part = defaultdict(list)
    for path in sorted(paths - {bare_path(page.address) for page in pages.values()}):
        by_last_part[posixpath.basename(path)].append(path)
    globs = {page.name: _glob(page) for page in computed}
    uses, found = Counter(globs.values()), {}
    for name, glob in globs.items():
        default, fitting = default_address(name), fnmatch.filter(by_last_part[posixpath.basename(glob)], glob)
        if pages[name].address == "*" and default.rstrip("/") in paths:
            found[name] = default
        elif len(fitting) == 1 and uses[glob] == 1:
            found[name] = fitting[0] + (".html" if pages[name].address.endswith(".html") else "/")
    usual = Counter(folder_of(name) for name, address in found.items() if address == default_address(name))
    return {
        page.name: replace(
            page,
            address=found.get(page.name, default_address(page.name)),
            is_address_known=page.name in found or usual[folder_of(page.name)] >= MIN_EXAMPLES,
        )
        for page in computed
    }


def _glob(page: Page) -> str:
    """Code that decides a whole address nearly always ends it with the file's own name."""
    return f"*/{_variable('page.fileSlug', page.name, {})}" if page.address == "*" else bare_path(page.address)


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
