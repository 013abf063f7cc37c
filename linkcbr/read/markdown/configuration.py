"""The configuration of MkDocs, ProperDocs or Zensical, read as data."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from linkcbr.errors import LinkcbrError
from linkcbr.read.markdown.decoding import decode_text
from linkcbr.read.markdown.dialect import Dialect, Slugs
from linkcbr.store.places import checkout_of

MAX_INHERITED = 10
MAX_NAV_ENTRIES = 100_000

Table = dict[str, Any]

_PLUGINS_WITHOUT_MACROS = {"blog", "i18n", "linkcbr", "meta", "minify", "redirects", "rss", "search", "social", "tags"}
_EXTENSION_WITH_MACROS = re.compile("include|macro|jinja|variable|click|typer|doc")
_ZENSICAL_DEFAULTS = ["attr_list", "caret", "def_list", "emoji", "inlinehilite", "keys", "magiclink", "mark"]


class Configuration:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: list[Path] = []  # this file and those that it inherits from
        self.texts: list[str] = []  # of those files
        self.values = self._load(path)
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
    def dialect(self) -> Dialect:
        written = self.values.get("markdown_extensions")
        extensions = _by_name(_ZENSICAL_DEFAULTS if written is None and self.path.suffix == ".toml" else written)
        for package in ("pymdownx", "blocks"):  # TOML nests dotted names
            extensions |= _by_name(extensions.get(package))
        if "extra" in extensions:
            extensions = {"attr_list": {}, "def_list": {}} | extensions
        toc, snippets = extensions.get("toc", {}), extensions.get("snippets", {})
        bases = texts_of(snippets.get("base_path", ".")) if "snippets" in extensions else []
        project = self.path.parent.resolve()
        return Dialect(
            is_python_markdown=True,
            extensions=tuple(sorted(extensions)),
            slugs=_slugs(toc.get("slugify")),
            separator=text_of(toc.get("separator"), "-"),
            project=checkout_of(project) or project,
            snippet_folders=tuple(
                project / base.replace("$config_dir", ".").replace("$docs_dir", str(self.docs.resolve()))
                for base in bases
            ),
            appended=tuple(texts_of(snippets.get("auto_append"))),
            has_autorefs=not self.plugins.keys().isdisjoint(["autorefs", "mkdocstrings"]),
            has_macros=bool(self.values.get("hooks"))
            or not self.plugins.keys() <= _PLUGINS_WITHOUT_MACROS
            or any(_EXTENSION_WITH_MACROS.search(name) for name in extensions),
            repository=_repository(extensions.get("magiclink", {})),
            has_named_tabs=any("slugify" in extensions.get(name, {}) for name in ("tabbed", "tab")),
            has_hooks=bool(self.values.get("hooks")),
        )

    def _load(self, path: Path) -> Table:
        self.files.append(path)
        try:
            self.texts.append(text := decode_text(path.read_bytes()))
            if path.suffix == ".toml":
                import tomllib

                values = tomllib.loads(text)
                values = values.get("project", values)
            else:
                from linkcbr.read.markdown.safe_yaml import load_yaml

                values = load_yaml(text) or {}
        except OSError as error:
            raise LinkcbrError(f"cannot read this configuration ({error.strerror}); restore it.", path) from None
        except (ValueError, RecursionError, LinkcbrError) as error:
            raise LinkcbrError(f"not a valid configuration; correct it: {error}.", path) from None
        if not isinstance(values, dict):
            raise LinkcbrError("not a valid configuration; write it as lines of `key: value`.", path)
        if not (parent := text_of(values.get("INHERIT"))):
            return values
        if len(self.texts) > MAX_INHERITED:
            raise LinkcbrError("`INHERIT` leads in a circle; remove it from one of the files.", path)
        return _merged(self._load(path.parent / parent), values, depth=8)


def text_of(value: Any, default: str = "") -> str:
    return value if isinstance(value, str) and value else default


def texts_of(value: Any) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _merged(parent: Any, child: Any, depth: int) -> Any:
    if not (depth and isinstance(parent, dict) and isinstance(child, dict)):
        return child
    return parent | {key: _merged(parent.get(key), value, depth - 1) for key, value in child.items()}


def _by_name(written: Any) -> dict[str, Table]:
    """Plugins or extensions, given as a list or a table, by the last part of their names."""
    found: dict[str, Table] = {}
    for item in written if isinstance(written, list) else [written]:
        for name, options in item.items() if isinstance(item, dict) else [(item, None)] if item else []:
            if isinstance(name, str):
                found[name.replace("/", ".").rpartition(".")[2]] = options if isinstance(options, dict) else {}
    return found


def _repository(magiclink: Table) -> str | None:
    is_on = magiclink.get("repo_url_shorthand") is True and magiclink.get("provider", "github") == "github"
    return f"https://github.com/{text_of(magiclink.get('user'))}/{text_of(magiclink.get('repo'))}" if is_on else None


def _slugs(function: Any) -> Slugs:
    if function is None:
        return Slugs.ASCII
    table = function if isinstance(function, dict) else {"tag": function}
    name = text_of(table.get("tag", table.get("object"))).rpartition(":")[2]
    options = table.get("kwds") or {}
    if name == "pymdownx.slugs.slugify" and options in ({}, {"case": "none"}, {"case": "lower"}):
        return Slugs.PYMDOWN if options.get("case") == "lower" else Slugs.PYMDOWN_CASED
    known = {
        "markdown.extensions.toc.slugify": Slugs.ASCII,
        "markdown.extensions.toc.slugify_unicode": Slugs.UNICODE,
        "pymdownx.slugs.uslugify": Slugs.PYMDOWN,
    }
    return known.get(name, Slugs.UNKNOWN)
