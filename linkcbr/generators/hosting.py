"""The redirects that a project asks of its host, in the files of Netlify, Cloudflare Pages and Vercel."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from linkcbr.errors import LinkcbrError
from linkcbr.generators.data import table_of, text_of

if TYPE_CHECKING:
    from linkcbr.generators.base import Generator

_PLACEHOLDER = re.compile(r":\w+(?:\([^()]*\))?[*+?]?|\([^()]*\)|\*")


def host_redirects(project: "Generator", static: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """Each old path with where it leads. `static` are the folders whose files are published as they are."""
    for folder in static:
        for line in project.read_text(folder / "_redirects").splitlines():
            old, new, status, *_ = [*line.split(), "", "", ""]
            if old.startswith("/") and not status.startswith("4"):
                yield old, new
    for folder in dict.fromkeys([project.folder, project.checkout]):
        for name, keys in (("netlify.toml", ("from", "to")), ("vercel.json", ("source", "destination"))):
            with suppress(LinkcbrError):  # the site builds without this file
                table = project.read_table(folder / name)
                lists = (rules for kind in ("redirects", "rewrites") if isinstance(rules := table.get(kind), list))
                for rule in (table_of(rule) for rules in lists for rule in rules):
                    old, new = (text_of(rule.get(key)) for key in keys)
                    if old.startswith("/") and rule.get("status") not in (404, 410):
                        yield old, new


def as_glob(path: str) -> str:
    """With a star for each placeholder, such as `:slug`."""
    return _PLACEHOLDER.sub("*", path)
