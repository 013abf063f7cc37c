"""The configuration of a Hugo project, with its languages, its folders of content and its themes."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from linkcbr.generators.base import Generator
from linkcbr.generators.data import Table, merged, table_of, tables_of, text_of, texts_of

SUFFIXES = (".toml", ".yaml", ".yml", ".json")
ROOT_FILES = tuple(stem + suffix for stem in ("hugo", "config") for suffix in SUFFIXES)

_HOOK_FOLDERS = ("layouts/_markup", "layouts/_default/_markup")
_UNUSED = ("params", "menu", "menus", "server")


class Mount(NamedTuple):
    """A folder whose files Hugo takes as if they lay at `target`."""

    source: Path
    target: str  # below content/ or static/, with a last slash unless it is empty
    language: str = ""
    globs: tuple[str, ...] = ()  # of the files that it takes; those that start with "! " it leaves

    def takes(self, path: str) -> bool:
        fitting = [glob for glob in self.globs if fits(glob.removeprefix("! ").lstrip("/"), path)]
        is_wanted = bool(fitting) or all(glob.startswith("! ") for glob in self.globs)
        return is_wanted and not any(glob.startswith("! ") for glob in fitting)


class Configuration:
    """Its keys are in lower case, as Hugo ignores their case."""

    def __init__(self, project: Generator) -> None:
        self._project, self.folder = project, project.folder
        own = next((name for name in ROOT_FILES if project.exists(self.folder / name)), None)
        self.values: Table = _lowered(project.read_table(self.folder / own)) if own else {}
        for environment in ("_default", "production"):
            for name in project.files_in(self.folder / "config" / environment):
                self.values = merged(self.values, self._part(self.folder / "config" / environment / name))
        self.default_language = self.text("defaultcontentlanguage", "en").lower()
        self.languages = {
            code: merged(self.values, own)
            for code, own in self.table("languages").items()
            if isinstance(own, dict) and code != "_merge"
        } or {self.default_language: self.values}
        if self.default_language not in self.languages:
            self.default_language = next(iter(self.languages))
        self.has_hosts = any("baseurl" in table_of(own) for own in self.table("languages").values())

    def text(self, key: str, default: str = "") -> str:
        return text_of(self.values.get(key), default)

    def table(self, *keys: str) -> Table:
        found = self.values
        for key in keys:
            found = table_of(found.get(key))
        return found

    def is_on(self, key: str) -> bool:
        return self.values.get(key) in (True, "true")

    def is_disabled(self, language: str) -> bool:
        disabled = [code.lower() for code in texts_of(self.values.get("disablelanguages"))]
        return language in disabled or self.languages[language].get("disabled") is True

    def prefix_of(self, language: str) -> str:
        """What the addresses of its pages start with."""
        has_folder = self.is_on("defaultcontentlanguageinsubdir") and not self.has_hosts
        return f"{language}/" if has_folder or language != self.default_language else ""

    def taxonomies(self, language: str) -> list[str]:
        written = self.languages[language].get("taxonomies")
        return ["tags", "categories"] if written is None else texts_of(list(table_of(written).values()))

    @cached_property
    def content(self) -> list[Mount]:
        """The default language's folder comes first."""
        codes = sorted(self.languages, key=lambda code: code != self.default_language)
        folders = {code: self._path(text_of(self.languages[code].get("contentdir"), "content")) for code in codes}
        own = [Mount(folder, "", code) for code, folder in folders.items() if folder != folders[codes[0]]]
        return self.mounts("content") or [Mount(folders[codes[0]], ""), *own]

    @cached_property
    def static(self) -> list[Mount]:
        named = (name for own in self.languages.values() for name in texts_of(own.get("staticdir", "static")))
        folders = [*map(self._path, dict.fromkeys(named)), *(theme / "static" for theme in self.themes if theme)]
        return [*self.mounts("static"), *(Mount(folder, "") for folder in folders)]

    def mounts(self, kind: str, module: Table | None = None) -> list[Mount]:
        """Those of the project, or of a module that it imports, into `content`, `static` or `assets`."""
        found = []
        for mount in tables_of((self.table("module") if module is None else module).get("mounts")):
            top, _, below = text_of(mount.get("target")).strip("/").partition("/")
            if top == kind:
                matrix = table_of(table_of(mount.get("sites")).get("matrix"))
                codes = [code.lower() for code in texts_of(mount.get("lang", matrix.get("languages")))]
                left = (f"! {glob}" for glob in texts_of(mount.get("excludefiles")))
                globs = (*texts_of(mount.get("files", mount.get("includefiles"))), *left)
                source = self._path(text_of(mount.get("source")))
                known = [code for code in codes if code in self.languages] or [""]
                found += [Mount(source, below and below + "/", code, globs) for code in known]
        return found

    @cached_property
    def imports(self) -> list[Table]:
        return tables_of(self.table("module").get("imports"))

    @cached_property
    def themes(self) -> list[Path | None]:
        """The folder of each theme or module. None for one that a build would first fetch."""
        names = [*texts_of(self.values.get("theme")), *(text_of(module.get("path")) for module in self.imports)]
        homes = (self._path(self.text("themesdir", "themes")), self.folder / "_vendor")
        return [
            next((home / name for home in homes if self._project.exists(home / name / "layouts")), None)
            for name in names
        ]

    def hook(self, kind: str) -> str:
        """The template that renders each `link` or `image`. Empty if none is to be seen."""
        homes = (home for home in (self.folder, *self.themes) if home)
        paths = (home / folder / f"render-{kind}.html" for home in homes for folder in _HOOK_FOLDERS)
        return next(filter(None, map(self._project.read_text, paths)), "")

    def has_embedded_hook(self, kind: str) -> bool:
        options = self.table("markup", "goldmark", "renderhooks", kind)
        if "useembedded" in options and options["useembedded"] != "auto":
            return bool(options["useembedded"] != "never")
        shares_files = self.table("markup", "goldmark").get("duplicateresourcefiles") is not True
        return options.get("enabledefault", len(self.languages) > 1 and shares_files and not self.has_hosts) is True

    def _path(self, written: str) -> Path:
        return Path(os.path.normpath(self.folder / written))

    def _part(self, path: Path) -> Table:
        """A file of the configuration's folder holds the key that it is named after, perhaps for one language."""
        key, _, language = path.stem.lower().partition(".")
        if path.suffix not in SUFFIXES or key in _UNUSED or key == "cascade":
            return {}
        values: Table = _lowered(self._project.read_table(path))
        if key not in ("hugo", "config") and not (language and key == "languages") and list(values) != [key]:
            values = {key: values}
        return {"languages": {language: values}} if language else values


def fits(glob: str, path: str) -> bool:
    """By Hugo's globs, in which `**` crosses slashes and `{a,b}` is either."""
    signs = {"**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", ",": "|", "}": ")"}
    try:
        pattern = re.sub(r"\*\*|.", lambda sign: signs.get(sign[0]) or re.escape(sign[0]), glob)
        return re.fullmatch(pattern, path, re.IGNORECASE) is not None
    except re.error:
        return False


def _lowered(value: Any, depth: int = 8) -> Any:
    if depth and isinstance(value, dict):
        return {str(key).lower(): _lowered(item, depth - 1) for key, item in value.items()}
    return [_lowered(item, depth - 1) for item in value] if depth and isinstance(value, list) else value
