"""Telling a generator's output, which the next build would wipe, from a file that an author edits."""

import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from linkcbr.generators.folders import projects_owning
from linkcbr.model import Page

# These sign the pages that people write in them.
_EDITORS = re.compile(
    "frontpage|dreamweaver|golive|bbedit|bluefish|bluegriffon|kompozer|nvu|seamonkey|mozilla|amaya|tidy|emacs|"
    r"\bvim?\b|notepad|textmate|geany|coffeecup|expression web|visual studio|microsoft word|libreoffice|openoffice|"
    r"\bhand",
    re.IGNORECASE,
)
# These sign the home page alone, or leave the other pages to the theme.
_SITE_SIGNATURE = re.compile(
    rb"""<meta(?=[^<>]*name=["']?generator)[^<>]*?\b"""
    rb"(hugo|jekyll|mkdocs|properdocs|zensical|zola|hexo|eleventy|pelican|gatsby|astro|docusaurus|vitepress|quarto)\b"
    rb"|<!--\s*(?:(MkDocs|ProperDocs) version|Book generated using (mdBook))",
    re.IGNORECASE,
)
_BUILT_FILES = {".buildinfo": "Sphinx", "objects.inv": "Sphinx", "search/search_index.json": "MkDocs"}
LEVELS_ABOVE = 3


class Builds:
    """For the folder of HTML `root`, which may be a whole build, a part of one, or hold one in a subfolder."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._builders: dict[Path, str | None] = {}

    def sign_of(self, path: Path, page: Page) -> str | None:
        """What shows that the file `path`, which is `page`, was generated."""
        if page.meta.generator and not _EDITORS.search(page.meta.generator):
            return f"was built by {page.meta.generator[:60]}"
        inside = [folder for folder in path.parents if folder.is_relative_to(self._root)]
        # A home page further up may be a stray download, unless it has a sitemap beside it.
        above = [folder for folder in self._root.parents[:LEVELS_ABOVE] if (folder / "sitemap.xml").exists()]
        if builder := next(filter(None, map(self._builder_of, [*inside, *above])), None):
            return f"is part of a site that was built by {builder}"
        return "lies in a generator's folder" if self._is_owned else None

    def _builder_of(self, folder: Path) -> str | None:
        if folder not in self._builders:
            self._builders[folder] = next((by for name, by in _BUILT_FILES.items() if (folder / name).exists()), None)
            with suppress(OSError):
                if signed := _SITE_SIGNATURE.search((folder / "index.html").read_bytes()):
                    self._builders[folder] = signed[signed.lastindex or 0].decode()
        return self._builders[folder]

    @cached_property
    def _is_owned(self) -> bool:
        return bool(projects_owning(self._root, list(self._root.parents[:LEVELS_ABOVE])))
