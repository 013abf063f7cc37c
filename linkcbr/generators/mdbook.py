"""mdBook."""

import posixpath
import re
from collections.abc import Iterable
from os.path import normpath
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.formats.markdown import slugs
from linkcbr.formats.markdown.dialect import Dialect, Included
from linkcbr.formats.markdown.rules.templates import include_of
from linkcbr.formats.values import parse_language
from linkcbr.generators.base import Generator, Pages, menu_entries
from linkcbr.generators.data import table_of, text_of, texts_of
from linkcbr.generators.dialects import commonmark_rules
from linkcbr.generators.links import BY_FILE, not_checked
from linkcbr.generators.macros import has_macro
from linkcbr.generators.themed import ThemedLinks, is_local
from linkcbr.model import Page
from linkcbr.names import folder_of, is_markdown_name
from linkcbr.site import Destination, Reach

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

SUMMARY = "SUMMARY.md"

_INCLUDE = include_of(r"\{\{\s*#include\s+(?P<included>[^{}\n]+)\}\}")
_ADD_NO_IDS = {"links", "index", "mermaid", "katex", "toc", "gettext", "svgbob", "plantuml", "alerts", "open-on-gh"}
_CHAPTER = r"\[((?:[^\[\]\n]|\[[^\[\]\n]*\])*)\]\(\s*(?:<([^<>\n]+)>|((?:[^()\s]|\([^()\s]*\))+))"
_README = re.compile(r"(?i)(?<![^/])readme(?=\.\w+$)")


class _Links(ThemedLinks["MdBook"]):
    safe = BY_FILE

    def resolve(self, page: Page, href: str) -> Destination:
        book = self.generator
        if has_macro(href):
            return not_checked(href)
        if not is_local(href):
            return self._redirected(self.by_address(page, href))
        url = re.sub(r"^([^#]*)\.md(?:\?[^#]*)?(?=#|$)", r"\1.html", href)
        path = posixpath.normpath(folder_of(page.address) + url.partition("#")[0])
        if path.startswith("../") and self.site.base_url.count("/") == 3:  # books often stand side by side
            is_own = self.site.by_address(page, url).reach is Reach.PAGE and not path.endswith("/index.html")
            return Destination(Reach.MISSING, path, why="it has a ../ too many") if is_own else not_checked(href)
        found = self._redirected(self.by_address(page, url))
        if found.reach is not Reach.MISSING:
            return found
        is_own_form = not book.dialect.are_ids_known and not re.search(r"/|\.html(?:#|$)", url)  # a preprocessor's
        if is_own_form or (url.startswith("/") and book.base_url is None):
            return not_checked(href)
        named = self.site.by_file(page, href)
        if named.reach is Reach.PAGE:
            return replace(found, why="mdBook builds README.md as index.html; link to index.md")
        return replace(found, why=f"it is not in {SUMMARY}") if named.target in self.site.unbuilt else found

    def template_folders(self) -> list[Path]:
        return [self.generator.folder / "theme"]

    def name_in_links(self, name: str) -> str:
        return self.generator.published_name(name)

    def _redirected(self, found: Destination) -> Destination:
        """A script on the page sends on the readers of a section that has moved."""
        page = self.site.pages.get(found.target) if found.reach is Reach.PAGE and found.fragment else None
        new = page and self.generator.moved.get(f"{page.address}#{found.fragment}")
        return replace(self.site.by_address(page, new), via=found.target) if page and new else found


class MdBook(Generator):
    name = "mdBook"
    links = _Links

    def configure(self) -> None:
        values = self.read_table(self.folder / "book.toml")
        book, build, outputs = (table_of(values.get(key)) for key in ("book", "build", "output"))
        self._html = html = table_of(outputs.get("html"))
        self.root = Path(normpath(self.folder / text_of(book.get("src"), "src")))
        self.output = self.folder / text_of(build.get("build-dir"), "book") / ("html" if len(outputs) > 1 else "")
        address = text_of(html.get("site-url"))
        self.base_url = (
            address if re.match("https?://|/", address) and urls.join(urls.UNKNOWN_ORIGIN, address) else None
        )
        self.moved = {old.lstrip("/"): text_of(new) for old, new in table_of(html.get("redirect")).items()}
        self._language = parse_language(text_of(book.get("language")))
        preprocessors = table_of(values.get("preprocessor")).keys()
        self._renames_readme = build.get("use-default-preprocessors") is not False or "index" in preprocessors
        self._chapters = _chapters(self.read_text(self.root / SUMMARY))
        # A preprocessor may write the summary.
        self._is_summary_known = bool(self._chapters) and not any("summary" in name for name in preprocessors)
        self.dialect = Dialect(
            (_INCLUDE, *commonmark_rules()),
            slug=slugs.mdbook,
            are_ids_known=preprocessors <= _ADD_NO_IDS,
            has_term_ids=True,
            has_typography=html.get("smart-punctuation", html.get("curly-quotes")) is not False,
            read_include=self._read_include,
        )

    def skips(self, folder: str) -> bool:
        return self.root / folder == self.output

    def is_built(self, name: str) -> bool:
        if not is_markdown_name(name):
            return True
        return urls.composed(name) in self._chapters if self._is_summary_known else name != SUMMARY

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        title = source.heading or self._chapters.get(urls.composed(source.name))
        page = source.read(self.address_of(source.name), title, outline)
        return replace(page, meta=replace(page.meta, language=self._language or page.meta.language))

    def published_name(self, name: str) -> str:
        return _README.sub("index", name) if self._renames_readme else name

    def address_of(self, name: str) -> str:
        return posixpath.splitext(self.published_name(name))[0] + ".html"

    def menu(self, pages: Pages) -> list[str] | None:
        return menu_entries(pages) if self._is_summary_known else None

    def generated(self, pages: Pages) -> Iterable[str]:
        """With the chapters that have no file yet, which mdBook creates."""
        yield from ("index.html", "print.html", "toc.html", "404.html", "favicon.png", "favicon.svg")
        yield from (self.address_of(name) for name in self._chapters if name not in pages)
        yield from (*texts_of(self._html.get("additional-css")), *texts_of(self._html.get("additional-js")))

    def redirects(self, pages: Pages) -> dict[str, str]:
        """The home page is a copy of the first chapter."""
        first = next((name for name in self._chapters if name in pages), None)
        has_home = any(page.address == "index.html" for page in pages.values())
        return ({} if has_home or not first else {"index.html": "./" + urls.escape(first)}) | {
            old: urls.escape(folder_of(old)) + new if is_local(new) and new[0] != "/" else new
            for old, new in self.moved.items()
            if "#" not in old
        }

    def _read_include(self, written: str, origin: Path) -> Included:
        file, _, part = written.split()[0].partition(":")
        paths, text = self.read_included(origin.parent / file)
        return Included(paths, text and _part_of(text, part))


def _chapters(summary: str) -> dict[str, str]:
    """The title of each file that the summary lists."""
    links = re.findall(_CHAPTER, re.sub(r"(?s)<!--.*?-->", "", summary))
    return {
        posixpath.normpath(urls.composed(spaced or plain).replace("%20", " ")): re.sub("[`*]", "", title)
        for title, spaced, plain in links
    }


def _part_of(text: str, part: str) -> str | None:
    """What `file:2:10`, `file:2` or `file:anchor` includes, given what follows the file's name."""
    if lines := re.fullmatch(r"(\d{0,9})(?:(:)(\d{0,9}))?", part):
        first, last = int(lines[1] or 1), lines[3] if lines[2] else lines[1]
        return "\n".join(text.split("\n")[max(first, 1) - 1 : int(last) if last else None])
    name = re.escape(part) + r"(?![\w-])"
    found = re.search(rf"ANCHOR:\s*{name}.*\n((?:(?!.*ANCHOR_END:\s*{name}).*\n?)*)", text)
    return found and re.sub(r"(?m)^.*ANCHOR(?:_END)?:.*\n?", "", found[1])
