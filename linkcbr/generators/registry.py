"""The generators that linkcbr knows, one row each. Only the one whose configuration is found is imported."""

import os
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from linkcbr.errors import LinkcbrError

if TYPE_CHECKING:
    from linkcbr.generators.base import Generator


class Kind(NamedTuple):
    name: str  # as in its class
    configurations: tuple[str, ...] = ()  # the files that mark a project's folder; the first one counts
    folders: tuple[str, ...] = ()  # those beside them that it usually reads or writes
    reader: str = ""  # its class, below this package; none if its sources are read as plain Markdown
    hints: tuple[str, ...] = ()  # further files in which that class may find a project
    output: str = ""  # the folder that it builds to by default, if there is no class to tell

    def load(self) -> type["Generator"]:
        reader: type[Generator] = resolve_name(f"{__package__}.{self.reader}")
        return reader

    def is_marked(self, folder: Path) -> bool:
        """Whether `folder` has a file named like one of its configurations."""
        return any(os.path.lexists(f"{folder}/{name}") for name in self.configurations)

    def is_in(self, folder: Path) -> bool:
        """Whether `folder` is one of its projects."""
        is_likely = self.is_marked(folder) or any((folder / name).exists() for name in self.hints)
        return is_likely and (not self.reader or self.load().configuration_in(folder) is not None)


def _each(stem: str, suffixes: str) -> tuple[str, ...]:
    return tuple(f"{stem}.{suffix}" for suffix in suffixes.split())


# Where a folder has the configurations of two, the earlier one counts.
GENERATORS = (
    Kind(
        "MkDocs",
        ("zensical.toml", *_each("properdocs", "yml yaml"), *_each("mkdocs", "yml yaml")),
        ("docs", "site", "public"),
        "mkdocs.generator:MkDocs",
    ),
    Kind(
        "Sphinx",
        ("conf.py", "source/conf.py"),
        ("_build/html", "_build/dirhtml", "build/html", "build/dirhtml", "."),
        "sphinx.generator:Sphinx",
    ),
    Kind("Zola", ("zola.toml", "config.toml"), ("content", "public"), "zola:Zola"),
    Kind(
        "Hugo",
        (*_each("hugo", "toml yaml yml json"), *_each("config", "toml yaml yml json"), "config/_default"),
        ("content", "public"),
        "hugo.generator:Hugo",
    ),
    Kind("mdBook", ("book.toml",), ("src", "book/html", "book"), "mdbook:MdBook"),
    Kind(
        "Docusaurus",
        _each("docusaurus.config", "js ts mjs mts cjs cts"),
        ("docs", "build"),
        "docusaurus.generator:Docusaurus",
    ),
    Kind(
        "VitePress",
        (
            *_each(".vitepress/config", "js ts mjs mts"),
            *_each(".vitepress/config/index", "js ts mjs mts"),
            ".vitepress",
        ),
        (".vitepress/dist",),
        "vitepress:VitePress",
    ),
    Kind(
        "Starlight",
        _each("astro.config", "mjs js ts mts cjs cts"),
        ("src/content/docs", "dist"),
        "starlight.generator:Starlight",
    ),
    Kind(
        "Eleventy",
        (".eleventy.js", *_each("eleventy.config", "js mjs cjs ts"), ".eleventy.cjs"),
        ("_site",),
        "eleventy.generator:Eleventy",
        ("package.json",),
    ),
    Kind(
        "Jekyll", _each("_config", "yml yaml toml"), ("_site", "_build/html", "public", "."), "jekyll.generator:Jekyll"
    ),
    Kind("Quartz", _each("quartz.config", "ts yaml"), ("content", "public"), "obsidian:Quartz"),
    Kind("Obsidian", (".obsidian",), (), "obsidian:Obsidian"),
)
MARKDOWN = Kind("Markdown", reader="repository:Repository")
HTML = Kind("HTML", reader="html:HtmlFolder")

# linkcbr does not know their addresses. It still keeps out of their output.
UNREAD = (
    Kind("Astro", _each("astro.config", "mjs ts"), ("src/content/docs", "dist"), output="dist"),
    Kind("Quarto", ("_quarto.yml",), ("_site", "_build/html", "public", "."), output="_site"),
    Kind("Pelican", ("pelicanconf.py",), ("content", "output"), output="output"),
    Kind("VuePress", (".vuepress",), output=".vuepress/dist"),
    Kind("GitBook", (".gitbook.yaml", ".gitbook", "SUMMARY.md")),
    Kind("Docsify", ("_sidebar.md",)),
    Kind("DocFX", ("docfx.json",), output="_site"),
    Kind("Mintlify", ("mint.json", "docs.json")),
    Kind("Gatsby", _each("gatsby-config", "js ts"), output="public"),
    Kind("Next.js", _each("next.config", "js mjs ts"), output="out"),
    Kind("Nuxt", _each("nuxt.config", "js ts"), output=".output/public"),
    Kind("Antora", ("antora.yml",)),
)


def kind_named(name: str) -> Kind:
    """For the setting `generator`."""
    kinds = {kind.name.lower(): kind for kind in (*GENERATORS, MARKDOWN, HTML)}
    if (kind := kinds.get(name.strip().lower().rpartition(" ")[2])) is None:
        raise LinkcbrError(f"correct the setting `generator`: `{name}` is not one of {', '.join(kinds)}.")
    return kind
