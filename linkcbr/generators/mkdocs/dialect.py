"""The Markdown of a project, as its extensions and plugins make it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from linkcbr import hrefs
from linkcbr.formats.markdown import slugs
from linkcbr.formats.markdown.dialect import Dialect, Included, Rule
from linkcbr.formats.markdown.rules import python_markdown
from linkcbr.formats.markdown.rules.boxes import BOXES
from linkcbr.formats.markdown.rules.commonmark import COMMONMARK, code
from linkcbr.formats.markdown.rules.extensions import attributes, bare_url, critic_comment, emoji, formula, inert
from linkcbr.formats.markdown.rules.templates import macro
from linkcbr.formats.markdown.rules.wiki import wikilink, wikilink_around
from linkcbr.generators.data import Table, text_of, texts_of
from linkcbr.generators.mkdocs.configuration import Configuration
from linkcbr.generators.mkdocs.snippets import part_of

WIKILINK_PLUGINS = ("ezlinks", "roamlinks", "obsidian-bridge")

_PLUGINS_WITHOUT_MACROS = {"blog", "i18n", "linkcbr", "meta", "minify", "redirects", "rss", "search", "social", "tags"}
_EXTENSION_WITH_MACROS = "include|macro|jinja|variable|click|typer|doc"
_SLUGS = {
    "markdown.extensions.toc.slugify": slugs.python_markdown,
    "markdown.extensions.toc.slugify_unicode": slugs.python_markdown_unicode,
    "pymdownx.slugs.uslugify": slugs.pymdown,
}


def dialect_of(configuration: Configuration, read_included: Callable[..., Included]) -> Dialect:
    extensions, plugins = configuration.extensions, configuration.plugins
    toc, snippets = extensions.get("toc", {}), extensions.get("snippets", {})
    slug = _slug_function(toc.get("slugify"))
    folders = [
        configuration.path.parent / base.replace("$config_dir", ".").replace("$docs_dir", str(configuration.docs))
        for base in (texts_of(snippets.get("base_path", ".")) if "snippets" in extensions else [])
    ]

    def read_snippet(name: str, origin: Path) -> Included:
        file, _, part = name.partition(":")
        paths, text = read_included(*(folder / file for folder in folders))
        return Included(paths, text and part_of(text, part))

    has_wikilinks = not plugins.keys().isdisjoint(WIKILINK_PLUGINS)
    has_hooks = bool(configuration.values.get("hooks"))
    has_macro_extension = any(re.search(_EXTENSION_WITH_MACROS, name) for name in extensions)
    return Dialect(
        (*([wikilink] if has_wikilinks else []), *_rules(extensions)),
        link_forms={hrefs.WIKI: wikilink_around} if has_wikilinks else {},
        slug=partial(slug or slugs.python_markdown, separator=text_of(toc.get("separator"), "-")),
        are_ids_known=slug is not None,
        is_python_markdown=True,
        has_definition_lists="def_list" in extensions,
        has_macros=has_hooks or has_macro_extension or not plugins.keys() <= _PLUGINS_WITHOUT_MACROS,
        has_autorefs=not plugins.keys().isdisjoint(["autorefs", "mkdocstrings"]),
        has_named_tabs=any("slugify" in extensions.get(name, {}) for name in ("tabbed", "tab")),
        has_hooks=has_hooks,
        read_include=read_snippet,
        appended=tuple(texts_of(snippets.get("auto_append"))),
    )


def _rules(extensions: dict[str, Table]) -> tuple[Rule, ...]:
    optional = {"attr_list": attributes, "magiclink": bare_url, "emoji": emoji, "keys": python_markdown.keys}
    marks = {"mark": python_markdown.mark, "caret": python_markdown.caret}
    own_code = python_markdown.highlighted_code if "inlinehilite" in extensions else code
    repository = _repository(extensions.get("magiclink", {}))
    return (
        *BOXES,
        python_markdown.snippet,
        python_markdown.abbreviation,
        *(own_code if each is code else each for each in COMMONMARK),
        python_markdown.tight_heading,
        python_markdown.spaced_reference,
        macro,
        *(each if name in extensions else inert(each) for name, each in optional.items()),
        *(each for name, each in marks.items() if name in extensions),
        *([python_markdown.shorthand_of(repository)] if repository else []),
        formula,
        critic_comment,
    )


def id_prefixes(extensions: dict[str, Table]) -> Iterator[str]:
    """What the ids start with that extensions number by themselves."""
    highlight = extensions.get("highlight", {})
    if highlight.get("anchor_linenums"):
        yield "__codelineno-"
    yield from (f"{prefix}-" for key in ("line_anchors", "line_spans") for prefix in texts_of(highlight.get(key)))
    if "tabbed" in extensions or "tab" in extensions:
        yield "__tabbed_"
    if "superfences" in extensions:
        yield "__code_"


def _repository(magiclink: Table) -> str | None:
    """The URL to which `#123` refers."""
    is_on = magiclink.get("repo_url_shorthand") is True and magiclink.get("provider", "github") == "github"
    return f"https://github.com/{text_of(magiclink.get('user'))}/{text_of(magiclink.get('repo'))}" if is_on else None


def _slug_function(written: Any) -> Callable[..., str] | None:
    """None for a function of the project's own."""
    if written is None:
        return slugs.python_markdown
    table = written if isinstance(written, dict) else {"tag": written}
    name = text_of(table.get("tag", table.get("object"))).rpartition(":")[2]
    options = table.get("kwds") or {}
    if name == "pymdownx.slugs.slugify" and options in ({}, {"case": "none"}, {"case": "lower"}):
        return slugs.pymdown if options.get("case") == "lower" else slugs.pymdown_cased
    return _SLUGS.get(name)
