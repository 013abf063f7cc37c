"""Making sense of the values in a configuration or in package.json."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from linkcbr import urls
from linkcbr.generators.data import Table, parse_data, table_of, text_of
from linkcbr.generators.javascript.computed import parts_of


def manifest_in(folder: Path) -> Table:
    """What package.json holds, if anything."""
    with suppress(OSError, ValueError, RecursionError):
        return table_of(parse_data((folder / "package.json").read_text("utf-8-sig"), ".json"))
    return {}


def packages_of(manifest: Table) -> dict[str, str]:
    """Each with the range of its versions."""
    listed = table_of(manifest.get("dependencies")) | table_of(manifest.get("devDependencies"))
    return {name: text_of(versions) for name, versions in listed.items()}


def values_at(value: Any, *keys: str) -> Iterator[Any]:
    """What any of these keys has, at any depth."""
    return (part[key] for part in parts_of(value) if isinstance(part, dict) for key in keys if key in part)


def list_of(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def as_folder(*parts: str) -> str:
    """The parts as one path without a first slash, and unless it is empty with a last one."""
    return "".join(f"{step}/" for part in parts for step in part.split("/") if step not in ("", "."))


def site_address(host: Any, base: Any) -> str:
    """From the literals among a configuration's URL and base path."""
    origin = re.match(r"https?://[^/\s]+(?=/|$)", text_of(host))
    path = "/" + as_folder(re.sub(r"^https?://[^/]*", "", text_of(base)))
    return origin[0] + path if origin and urls.join(origin[0], "") else path


def expanded(globs: Iterable[str]) -> list[str]:
    """Globs as Node's libraries read them, written as in .gitignore: `{a,b}` is spelt out, and all start at the top."""
    found: list[str] = []
    pending = list(globs)
    while pending and len(found) < 1000:
        glob = pending.pop()
        if choice := re.search(r"\{([^{}]*)\}", glob):
            pending += [glob[: choice.start()] + each + glob[choice.end() :] for each in choice[1].split(",")]
        elif not glob.startswith("!"):
            found.append("/" + glob.removeprefix("./").lstrip("/"))
    return found
