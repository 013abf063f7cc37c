"""Hugo's tree of content: where each file stands in it, and in which language."""

import posixpath
import re
from pathlib import Path
from typing import NamedTuple

from linkcbr import urls
from linkcbr.errors import LinkcbrError
from linkcbr.generators.data import Table, table_of, text_of, texts_of
from linkcbr.generators.hugo.configuration import Configuration, Mount, fits

UNREAD_SUFFIXES = (".adoc", ".asciidoc", ".ad", ".org", ".rst", ".pandoc", ".pdc")

_ENDING = re.compile(r"(?:(?:^|/)_?index)?(?:\.(?:md|markdown|mdown|html?|adoc|asciidoc|ad|org|rst|pandoc|pdc))?$")


class Place(NamedTuple):
    language: str
    path: str  # in the tree, without the language: docs/kiln.md for fr/docs/kiln.md and for docs/kiln.fr.md

    @property
    def stem(self) -> str:
        return posixpath.splitext(posixpath.basename(self.path))[0]

    @property
    def key(self) -> str:
        return key_of(self.path)

    @property
    def kind(self) -> str:
        return "home" if not self.key else "section" if self.stem == "_index" else "page"

    def matches(self, target: Table) -> bool:
        """Whether a page matcher, as `cascade` and `permalinks` have them, selects the page."""
        languages = texts_of(target.get("lang", table_of(table_of(target.get("sites")).get("matrix")).get("languages")))
        return (
            fits(text_of(target.get("path"), "**"), "/" + self.key)
            and fits(text_of(target.get("kind"), "*"), self.kind)
            and fits(text_of(target.get("environment"), "*"), "production")
            and any(fits(glob, self.language) for glob in languages or ["*"])
        )


def key_of(path: str) -> str:
    """What Hugo looks a page up by: docs/my-kiln for Docs/My Kiln.md and for docs/my-kiln/index.md."""
    return _ENDING.sub("", urls.composed(path).lower().replace(" ", "-").strip("/"), count=1)


class Content:
    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        mounts = [mount for mount in configuration.content if not mount.source.is_file()]
        usual = configuration.folder / "content"
        is_usual = not mounts or any(mount.source.is_relative_to(usual) for mount in mounts)
        self.root = usual if is_usual else mounts[0].source
        self.outside: dict[str, Path] = {}  # the folders beyond `root`, by what the names of their files start with
        self._mounts: dict[str, Mount] = {}  # likewise
        self.unseen = [  # the keys below which only a build knows the pages
            *(mount.target for mount in configuration.content if mount not in mounts),
            *(mount.target for module in configuration.imports for mount in configuration.mounts("content", module)),
        ]
        self.borrowing: set[str] = set()  # the languages that fill their gaps with another's files
        for mount in sorted(mounts, key=lambda each: each.language not in ("", configuration.default_language)):
            if mount.source.is_relative_to(self.root):
                start = (mount.source.relative_to(self.root).as_posix() + "/").removeprefix("./")
            else:
                start = f"{mount.source.name}/" if self.root.name != mount.source.name else f"{mount.language}/"
                self.outside[start] = mount.source
            if (first := self._mounts.setdefault(start, mount)).language != mount.language:
                self.borrowing.add(mount.language)
            elif first is not mount:
                self.unseen.append(mount.target)
        self._starts = sorted(self._mounts, key=len, reverse=True)
        try:
            self._ignored = [re.compile(each) for each in texts_of(configuration.values.get("ignorefiles"))]
        except re.error as error:
            raise LinkcbrError(f"correct the pattern in `ignoreFiles`: {error}.", configuration.folder) from None
        self._places: dict[str, Place | None] = {}

    def place_of(self, name: str) -> Place | None:
        """None for a file that is not in the tree."""
        if name not in self._places:
            self._places[name] = self._find(name)
        return self._places[name]

    def __getitem__(self, name: str) -> Place:
        return self.place_of(name) or Place(self._configuration.default_language, name)

    def bundles(self, names: list[str]) -> set[str]:
        """The folders that are one page, so that all other files in and below them only belong to it."""
        stems = {(posixpath.dirname(name), self[name].stem) for name in names if "index." in name and self[name].key}
        return {folder for folder, stem in stems if stem == "index" and (folder, "_index") not in stems}

    def _find(self, name: str) -> Place | None:
        start = next((start for start in self._starts if name.startswith(start)), None)
        if start is None:
            return None
        mount, path, languages = self._mounts[start], name.removeprefix(start), self._configuration.languages
        if not mount.takes(path) or any(pattern.search(f"{mount.source}/{path}") for pattern in self._ignored):
            return None
        stem, suffix = posixpath.splitext(path)
        plain, _, code = stem.rpartition(".")
        if plain and code.lower() in languages:
            return Place(code.lower(), mount.target + plain + suffix)
        return Place(mount.language or self._configuration.default_language, mount.target + path)
