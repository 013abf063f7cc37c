"""The generators that linkcbr knows, and finding the one that a folder belongs to."""

from pathlib import Path
from typing import NamedTuple

from linkcbr.generators.base import Generator
from linkcbr.generators.hugo import Hugo
from linkcbr.generators.jekyll import Jekyll
from linkcbr.generators.mkdocs.generator import MkDocs
from linkcbr.generators.repository import Repository
from linkcbr.sources import Sources

# Where a folder has the configurations of two, the earlier one counts.
GENERATORS: tuple[type[Generator], ...] = (
    MkDocs,
    Hugo,
    Jekyll,
)


class Unread(NamedTuple):
    """A generator whose sources linkcbr does not read. It still keeps out of its output."""

    name: str
    configurations: tuple[str, ...]
    folders: tuple[str, ...]


UNREAD = (
    Unread("Sphinx", ("conf.py", "source/conf.py"), ("_build/html", "_build/dirhtml", "build/html", "build/dirhtml")),
    Unread("Docusaurus", ("docusaurus.config.js", "docusaurus.config.ts"), ("docs", "build")),
    Unread("Astro", ("astro.config.mjs", "astro.config.ts"), ("src/content/docs", "dist")),
    Unread("Eleventy", (".eleventy.js", "eleventy.config.js", "eleventy.config.mjs"), ("_site",)),
    Unread("mdBook", ("book.toml",), ("src", "book/html", "book")),
    Unread("Quarto", ("_quarto.yml",), ("_site", "_build/html", "public", ".")),
    Unread("Pelican", ("pelicanconf.py",), ("content", "output")),
)


def project_in(folder: Path, sources: Sources) -> Generator | None:
    """The project whose configuration lies in `folder`."""
    return next((kind(folder, sources) for kind in GENERATORS if kind.configuration_in(folder)), None)


def project_around(path: Path, sources: Sources) -> Generator | None:
    """The nearest project whose folder of pages is or holds `path`."""
    given = path.absolute()
    real = path.resolve() if path.is_dir() else path.parent.resolve()
    for folder in dict.fromkeys([given, *given.parents, real, *real.parents]):
        project = None if ".." in folder.parts else project_in(folder, sources)
        if project and (real.is_relative_to(project.root.resolve()) or given.is_relative_to(project.root)):
            return project
    return None


def generator_of(folder: Path, sources: Sources) -> Generator:
    """The project that the sources in `folder` belong to, or else the folder as plain Markdown."""
    return project_in(folder, sources) or project_around(folder, sources) or Repository(folder, sources)
