"""A folder of pages that one plugin publishes, and the addresses that it gives them."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from linkcbr.formats.markdown.front_matter import FrontMatter
from linkcbr.generators.data import Table, glob_matcher, texts_of
from linkcbr.generators.node.values import as_folder, expanded

_NUMBER = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_DATED = re.compile(r"(.*)(\d{4}[-/]\d\d?[-/]\d\d?)[-/]?(.*)")


@dataclass(frozen=True, eq=False)
class Section:
    kind: str  # "docs", "blog" or "pages"
    folder: Path
    route: str  # what its addresses start with
    options: Table  # of its plugin, and the same object for each version and language
    locale: str = ""  # of a translation
    is_published: bool = True  # False: not at `route`, or only code could tell

    def builds(self, name: str) -> bool:
        """Of a page, by its name in this folder."""
        return self._is_included(name) and not self._is_excluded(name)

    def address(self, name: str, front: FrontMatter) -> str:
        """With a last slash where Docusaurus itself writes one."""
        stem, slug = posixpath.splitext(name)[0], front.text("slug")
        if self.kind == "docs":
            path = self._doc_path(stem, slug, front)
        elif slug:
            path = slug
        elif self.kind == "pages":
            path = re.sub("(?i)(?<![^/])index$", "", stem)
        elif dated := _DATED.fullmatch(stem.removesuffix("/index")):
            path = f"{dated[2].replace('-', '/')}/{dated[1]}{dated[3]}"
        else:
            path = stem.removesuffix("/index")
        return self.route + re.sub("//+", "/", path).lstrip("/")

    def id_of(self, name: str, front: FrontMatter) -> str:
        """What sidebars call a doc."""
        *folders, last = posixpath.splitext(name)[0].split("/")
        if (
            front.values.get("parse_number_prefixes") is not False
            and self.options.get("numberPrefixParser") is not False
        ):
            *folders, last = (_NUMBER.sub("", part) for part in (*folders, last))
        return as_folder(*folders) + (front.text("id") or last)

    def _doc_path(self, stem: str, slug: str | None, front: FrontMatter) -> str:
        folder, last = posixpath.split(self.id_of(stem + ".md", front))
        *above, own = stem.lower().split("/")
        if not slug and own in ("index", "readme", *above[-1:]):
            return as_folder(folder)
        path = posixpath.join("/", folder, slug or last)
        return posixpath.normpath(path) + "/" * path.endswith(("/", "/."))

    @cached_property
    def _is_included(self) -> Callable[[str], bool]:
        globs = texts_of(self.options.get("include"))
        is_plain = globs and not any("(" in glob for glob in globs)
        return glob_matcher(expanded(globs), "include", None) if is_plain else lambda name: True

    @cached_property
    def _is_excluded(self) -> Callable[[str], bool]:
        written = self.options.get("exclude")
        is_own = isinstance(written, list) and len(texts_of(written)) == len(written)
        matches = glob_matcher(expanded(texts_of(written)), "exclude", None) if written else lambda name: False
        return matches if is_own else lambda name: "/_" in f"/{name}" or matches(name)
