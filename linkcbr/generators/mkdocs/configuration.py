"""The configuration of MkDocs, ProperDocs or Zensical, read as data."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from linkcbr.errors import LinkcbrError
from linkcbr.generators.data import Table, merged, table_of, text_of

MAX_INHERITED = 10
MAX_NAV_ENTRIES = 100_000

_ZENSICAL_DEFAULTS = ["attr_list", "caret", "def_list", "emoji", "inlinehilite", "keys", "magiclink", "mark"]


class Configuration:
    def __init__(self, path: Path, read_table: Callable[[Path], Table]) -> None:
        self.path, self._read_table = path, read_table
        self.values = self._load(path, MAX_INHERITED)
        self.docs = Path(os.path.normpath(path.parent / self.text("docs_dir", "docs")))
        plugins = _by_name(self.values.get("plugins"))
        self.plugins = {name: options for name, options in plugins.items() if options.get("enabled") is not False}

    def text(self, key: str, default: str = "") -> str:
        return text_of(self.values.get(key), default)

    @cached_property
    def theme(self) -> Table:
        theme = self.values.get("theme")
        return theme if isinstance(theme, dict) else {"name": theme}

    @cached_property
    def nav(self) -> dict[str, str | None]:
        """Each entry of the configured navigation, with its label."""
        entries: dict[str, str | None] = {}
        pending: list[tuple[str | None, Any]] = [(None, self.values.get("nav"))]
        for _ in range(MAX_NAV_ENTRIES):  # YAML's aliases can make a list that holds itself
            if not pending:
                break
            label, item = pending.pop()
            if isinstance(item, str):
                entries.setdefault(item.replace("\\", "/").removeprefix("./"), label)
            elif isinstance(item, dict):
                pending += [(str(key), value) for key, value in reversed(item.items())]
            elif isinstance(item, list):
                pending += [(None, value) for value in reversed(item)]
        return entries

    @cached_property
    def extensions(self) -> dict[str, Table]:
        """The options of each Markdown extension, named without its package: "keys" for `pymdownx.keys`."""
        written = self.values.get("markdown_extensions")
        extensions = _by_name(_ZENSICAL_DEFAULTS if written is None and self.path.suffix == ".toml" else written)
        for package in ("pymdownx", "blocks"):  # TOML nests dotted names
            extensions |= _by_name(extensions.get(package))
        return {"attr_list": {}, "def_list": {}} | extensions if "extra" in extensions else extensions

    def _load(self, path: Path, ancestors: int) -> Table:
        values = self._read_table(path)
        if path.suffix == ".toml":
            values = table_of(values.get("project", values))
        if not (parent := text_of(values.get("INHERIT"))):
            return values
        if not ancestors:
            raise LinkcbrError("`INHERIT` leads in a circle; remove it from one of the files.", path)
        if not (path.parent / parent).is_file():
            raise LinkcbrError(f"`INHERIT` names {parent}, which does not exist; correct it.", path)
        return merged(self._load(path.parent / parent, ancestors - 1), values)


def _by_name(written: Any) -> dict[str, Table]:
    """Plugins or extensions, given as a list or a table, by the last part of their names."""
    found: dict[str, Table] = {}
    for item in written if isinstance(written, list) else [written]:
        for name, options in item.items() if isinstance(item, dict) else [(item, None)] if item else []:
            if isinstance(name, str):
                found[name.replace("/", ".").rpartition(".")[2]] = options if isinstance(options, dict) else {}
    return found
