"""The generators that linkcbr knows."""

from pathlib import Path
from typing import NamedTuple

from linkcbr.errors import LinkcbrError
from linkcbr.generators.base import Generator
from linkcbr.generators.docusaurus.generator import Docusaurus
from linkcbr.generators.eleventy.generator import Eleventy
from linkcbr.generators.html import HtmlFolder
from linkcbr.generators.hugo.generator import Hugo
from linkcbr.generators.jekyll.generator import Jekyll
from linkcbr.generators.mdbook import MdBook
from linkcbr.generators.mkdocs.generator import MkDocs
from linkcbr.generators.obsidian import Obsidian, Quartz
from linkcbr.generators.repository import Repository
from linkcbr.generators.sphinx.generator import Sphinx
from linkcbr.generators.starlight.generator import Starlight
from linkcbr.generators.vitepress import VitePress
from linkcbr.generators.zola import Zola

# Where a folder has the configurations of two, the earlier one counts.
GENERATORS: tuple[type[Generator], ...] = (
    MkDocs,
    Sphinx,
    Zola,
    Hugo,
    MdBook,
    Docusaurus,
    VitePress,
    Starlight,
    Eleventy,
    Jekyll,
    Quartz,
    Obsidian,
)
PLAIN: tuple[type[Generator], ...] = (Repository, HtmlFolder)  # for folders without a configuration


class Unread(NamedTuple):
    """A generator whose sources linkcbr does not read. It still keeps out of its output."""

    name: str
    configurations: tuple[str, ...]
    folders: tuple[str, ...] = ()

    def is_in(self, folder: Path) -> bool:
        return any((folder / name).exists() for name in self.configurations)


UNREAD = (
    Unread("Astro", ("astro.config.mjs", "astro.config.ts"), ("src/content/docs", "dist")),
    Unread("Quarto", ("_quarto.yml",), ("_site", "_build/html", "public", ".")),
    Unread("Pelican", ("pelicanconf.py",), ("content", "output")),
    Unread("VuePress", (".vuepress",)),
    Unread("GitBook", (".gitbook.yaml", ".gitbook", "SUMMARY.md")),
    Unread("Docsify", ("_sidebar.md",)),
    Unread("DocFX", ("docfx.json",)),
    Unread("Mintlify", ("mint.json", "docs.json")),
    Unread("Gatsby", ("gatsby-config.js", "gatsby-config.ts")),
    Unread("Next.js", ("next.config.js", "next.config.mjs", "next.config.ts")),
    Unread("Nuxt", ("nuxt.config.js", "nuxt.config.ts")),
    Unread("Antora", ("antora.yml",)),
)


def generator_named(name: str) -> type[Generator]:
    """For the setting `generator`."""
    kinds = {kind.name.lower().split()[-1]: kind for kind in (*GENERATORS, *PLAIN)}
    if (kind := kinds.get(name.strip().lower().rpartition(" ")[2])) is None:
        raise LinkcbrError(f"correct the setting `generator`: `{name}` is not one of {', '.join(kinds)}.")
    return kind
