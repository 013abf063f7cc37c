"""The configuration of a Jekyll project: its plugins, collections and defaults, and which files it reads."""

import os
import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from linkcbr.generators.base import Generator
from linkcbr.generators.data import Table, table_of, tables_of, text_of, texts_of

ON_GITHUB_PAGES = ("jekyll-optional-front-matter", "jekyll-readme-index", "jekyll-relative-links")

_EXCLUDED = ("gemfiles", "Gemfile", "node_modules", "vendor/bundle/", "vendor/cache/", "vendor/gems/", "vendor/ruby/")
_MAKES_PAGES = r"archives|tagging|categor|polyglot|languages|i18n|datapage|scholar|autopages|paginate-v2|jupyter|ascii"


class Document(NamedTuple):
    """A file of a collection. Posts and drafts are collections too."""

    collection: str
    path: str  # below the collection's folder
    above: str = ""  # the folders that hold the collection's own, which are a post's categories


class Configuration:
    def __init__(self, project: Generator, path: Path) -> None:
        self.values = project.read_table(path)
        self.source = Path(os.path.normpath(project.folder / self.text("source", ".")))
        gemfile = project.read_text(project.folder / "Gemfile") or project.read_text(project.checkout / "Gemfile")
        gems = re.findall(r"""(?m)^\s*gem[ (]+["']([\w-]+)""", gemfile)
        # Anywhere else, a project needs a Gemfile to be built.
        self.is_on_github_pages = "github-pages" in gems or ("jekyll" not in gemfile and "gemspec" not in gemfile)
        named = [*texts_of(self.values.get("plugins")), *texts_of(self.values.get("gems")), *gems]
        self.plugins = {*named, *(ON_GITHUB_PAGES if self.is_on_github_pages else ())}
        own = self.source / self.text("plugins_dir", "_plugins")
        code = "".join(project.read_text(own / name) for name in project.files_in(own) if name.endswith(".rb"))
        self.makes_pages = bool(
            re.search(_MAKES_PAGES, " ".join(named))
            or re.search(r"Generator|\.pages\s*(?:<<|\+=|\.push|\.concat)", code)
        )
        written = self.values.get("collections")
        self.collections: Table = dict.fromkeys(texts_of(written)) | table_of(written)
        self._collections_folder = (self.text("collections_dir").strip("./") + "/").lstrip("/")
        self._included = [each.removeprefix("./") for each in texts_of(self.values.get("include"))]
        excluded = (each.removeprefix("./").lstrip("/") for each in (*texts_of(self.values.get("exclude")), *_EXCLUDED))
        self._excluded = [each for each in excluded if each and each not in self._included]

    def text(self, key: str, default: str = "") -> str:
        return text_of(self.values.get(key), default)

    def table(self, key: str) -> Table:
        return table_of(self.values.get(key))

    def has_plugin(self, name: str) -> bool:
        """`name` is the key of its options, such as `relative_links`."""
        return "jekyll-" + name.replace("_", "-") in self.plugins and self.table(name).get("enabled") is not False

    def document(self, name: str) -> Document | None:
        """None for a file outside the collections."""
        if "_" not in name or not name.startswith(self._collections_folder):
            return None
        path = name.removeprefix(self._collections_folder)
        if found := re.fullmatch(r"((?:[^_/][^/]*/)*)_(posts|drafts)/(.*)", path):
            return Document(found[2], found[3], found[1])
        folder, _, below = path.partition("/")
        return Document(folder[1:], below) if folder[:1] == "_" and folder[1:] in self.collections else None

    def reads(self, name: str) -> bool:
        """Whether Jekyll reads this file, or this folder if the name ends in a slash."""
        document, path = self.document(name), ""
        own = len(name) - len(document.path) if document else 0  # the collection's folder may start with `_`
        for part in name.rstrip("/").split("/"):
            path += part + "/"
            if _is_listed(part + "/", self._included) or _is_listed(path, self._included):
                continue
            is_special = part.startswith(("_", "#", "~")) or part.endswith("~")
            if _is_listed(path, self._excluded) or (
                is_special and len(path) > own and path != self._collections_folder
            ):
                return False
        return True

    def defaults(self, name: str) -> Table:
        """The front matter that a page has unless it says otherwise. The narrowest scope wins."""
        document, found = self.document(name), []
        for entry in tables_of(self.values.get("defaults")):
            scope = table_of(entry.get("scope"))
            path = text_of(scope.get("path")).removeprefix(self._collections_folder).strip("/").removeprefix(".")
            own = name.removeprefix(self._collections_folder)
            is_inside = fnmatchcase(own, path + "*") if "*" in path else own.startswith(path.lstrip("/"))
            if is_inside and scope.get("type") in (None, document.collection if document else "pages"):
                found.append(((len(path), "type" in scope), table_of(entry.get("values"))))
        return {key: value for _, values in sorted(found, key=lambda each: each[0]) for key, value in values.items()}


def _is_listed(path: str, patterns: list[str]) -> bool:
    """`path` ends in a slash. As in Jekyll, a pattern also stands for every name that starts with it."""
    return any(path.startswith(each) or ("*" in each and fnmatchcase(path[:-1], each)) for each in patterns)
