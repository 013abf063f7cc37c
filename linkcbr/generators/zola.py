"""Zola."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.config import Settings
from linkcbr.formats.markdown.dialect import Dialect
from linkcbr.formats.values import parse_language
from linkcbr.generators.base import Generator, Pages
from linkcbr.generators.data import table_of, tables_of, text_of, texts_of
from linkcbr.generators.dialects import commonmark_rules
from linkcbr.generators.drafts import as_part, is_published, left_out
from linkcbr.generators.links import Ending, Spelling, Start, not_checked
from linkcbr.generators.macros import Wrapper, has_macro
from linkcbr.generators.themed import ThemedLinks, is_local
from linkcbr.model import Page
from linkcbr.names import file_at, folder_of, is_page_name
from linkcbr.site import Destination, Reach, Site

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

_DATE = r"\A\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d))?\s?[_-](?=.)"
_SORTED_BY = {"date": "date", "update_date": "date", "weight": "weight"}  # what a page needs to be sorted so


class _Links(ThemedLinks["Zola"]):
    safe = (Spelling(Start.SLASH, Ending.SOURCE, Wrapper("@")),)

    def resolve(self, page: Page, href: str) -> Destination:
        if not href.startswith("@/") or has_macro(href):
            return self.resolve_html(page, href)
        found = self.site.by_file(page, href[1:])
        return not_checked(href) if found.reach is Reach.MISSING and found.target == "_index.md" else found

    def resolve_html(self, page: Page, href: str) -> Destination:
        if has_macro(href):
            return not_checked(href)
        found = self.by_address(page, href)
        is_file = re.search(r"\.[a-z]\w+$", found.target) and not is_page_name(found.target)
        may_be_of_theme = self.generator.lacks_theme and is_file and href.startswith("/")
        return not_checked(href) if found.reach is Reach.MISSING and may_be_of_theme else found

    def may_exist(self, path: str) -> bool:
        return path.startswith("processed_images/") or re.search(r"(?:^|/)\d{1,3}/?$", path) is not None  # pagination

    def template_folders(self) -> list[Path]:
        return [home / "templates" for home in (self.generator.folder, self.generator.theme) if home]

    def published_folders(self) -> list[Path]:
        return [self.generator.root, self.generator.folder / "static"]


class Zola(Generator):
    name = "Zola"
    links = _Links

    @classmethod
    def configuration_in(cls, folder: Path) -> Path | None:
        """Hugo's config.toml says `baseURL`."""
        path = super().configuration_in(folder)
        with suppress(OSError):
            if (
                path
                and (folder / "content").is_dir()
                and re.search(rb"(?m)^\W*base_url\W", path.read_bytes().split(b"\n[")[0])
            ):
                return path
        return path if path and path.name == "zola.toml" else None

    def configure(self) -> None:
        self._values = values = self.read_table(super().configuration_in(self.folder) or self.folder / "zola.toml")
        self.root, self.output = self.folder / "content", self.folder / text_of(values.get("output_dir"), "public")
        address, self._slugify = text_of(values.get("base_url")), table_of(values.get("slugify"))
        self.base_url = address if urls.is_url(address) and urls.join(address, "") else None
        self._language = text_of(values.get("default_language"), "en")
        self._languages = table_of(values.get("languages")) | {self._language: values}
        self.theme = self.folder / "themes" / text_of(values["theme"]) if "theme" in values else None
        self.lacks_theme = self.theme is not None and not self.exists(self.theme / "theme.toml")
        self.dialect = Dialect(
            commonmark_rules(),
            slug=_ascii_slug if self._slugify.get("anchors", "on") == "on" else partial(re.sub, r"[ \t]", "_"),
            has_definition_lists=table_of(values.get("markdown")).get("definition_list") is True,
        )

    def is_built(self, name: str) -> bool:
        globs = texts_of(self._values.get("ignored_content"))
        return not any(fnmatchcase(f"{self.root}/{name}", glob) for glob in globs)

    def pages_among(self, names: list[str]) -> list[str]:
        return [name for name in names if name.endswith(".md")]

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        name, front = source.name, source.front
        stem, language = self._split(name)
        is_section, own = stem == "_index", front.text("path")
        address = (
            (own.strip("/") + "/").lstrip("/") if own and not is_section else self._address(name, front.text("slug"))
        )
        page = source.read(self.address_of(name) if address is None else address, front.text("title"), outline)
        terms = table_of(front.values.get("taxonomies")).items()
        notes = [("term", f"{kind}/{term}") for kind, written in terms for term in texts_of(written)]
        if is_section:
            notes += [("needs", key) for key in [_SORTED_BY.get(front.text("sort_by") or "")] if key]
        else:
            is_dated = front.text("date", "updated") or re.search(r"(?:^|/)\d{4}-\d\d-\d\d", name)
            notes += [("has", key) for key, has in (("date", is_dated), ("weight", front.text("weight"))) if has]
        redirect = front.text("redirect_to") if is_section else None
        if redirect and is_local(redirect):
            redirect = "../" * page.address.count("/") + redirect.lstrip("/") or "./"
        is_declared = "default_language" in self._values or len(self._languages) > 1
        paths = (old.strip("/") for old in front.texts("aliases"))
        page = replace(
            page,
            meta=replace(page.meta, language=parse_language(language) if is_declared else None, redirect=redirect),
            aliases=tuple(path if path.endswith(".html") else path + "/" for path in paths),
            ids=(*page.ids, "continue-reading"),
            is_address_known=address is not None,
            notes=tuple(notes),
        )
        if front.values.get("draft") is True:
            return left_out(replace(page, notes=(("draft", ""),)))
        return as_part(page) if front.values.get("render") is False else page

    def address_of(self, name: str) -> str:
        address = self._address(name, None)
        return super().address_of(name) if address is None else address

    def builds(self, page: Page) -> bool:
        return is_published(page)

    def complete(self, pages: Pages) -> Pages:
        """A draft section takes all below it along. A page that its section cannot sort may not be built."""
        sections = {(folder_of(name), self._split(name)[1]): page for name, page in pages.items() if "_index." in name}
        drafts = tuple(folder for (folder, _), page in sections.items() if page.noted("draft"))

        def completed(page: Page) -> Page:
            if page.name.startswith(drafts):
                return left_out(page)
            stem, language = self._split(page.name)
            folder = folder_of(folder_of(page.name)[:-1] if stem == "index" else page.name)
            section = sections.get((folder, language)) if stem != "_index" else None
            is_unsorted = section and not set(section.noted("needs")) <= set(page.noted("has"))
            return replace(page, meta=replace(page.meta, is_target=False)) if is_unsorted else page

        return {name: completed(page) for name, page in pages.items()}

    def generated(self, pages: Pages) -> Iterable[str]:
        yield "404.html"
        for home in filter(None, (self.folder, self.theme)):
            yield from self.files_in(home / "static")
        root = (text_of(self._values.get("taxonomy_root")).strip("/") + "/").lstrip("/")
        for language, options in self._languages.items():
            yield self._prefix(language) + "index.html"
            for kind in tables_of(table_of(options).get("taxonomies")):
                yield f"{self._prefix(language)}{root}{self._slug(text_of(kind.get('name')), 'taxonomies')}/index.html"
        for name, term in ((name, term) for name, page in pages.items() for term in page.noted("term")):
            path = "/".join(self._slug(part, "taxonomies") or "" for part in term.split("/", 1))
            yield f"{self._prefix(self._split(name)[1])}{root}{path}/index.html"

    def assemble(
        self, pages: Pages, files: Sequence[str], unbuilt: Sequence[str], settings: Settings, warnings: Sequence[str]
    ) -> Site:
        return super().assemble(pages, [*files, *_colocated(files, pages)], unbuilt, settings, warnings)

    def _split(self, name: str) -> tuple[str, str]:
        """The file's stem without its language, and that."""
        stem = posixpath.basename(name).removesuffix(".md")
        plain, _, code = stem.partition(".")
        return (plain, code) if code in self._languages else (stem, self._language)

    def _prefix(self, language: str) -> str:
        return "" if language == self._language else language + "/"

    def _address(self, name: str, slug: str | None) -> str | None:
        (stem, language), folder = self._split(name), folder_of(name)
        if stem == "_index" or (stem == "index" and not folder):
            return self._prefix(language) + folder
        if stem == "index":
            folder, stem = folder_of(folder[:-1]), posixpath.basename(folder[:-1])
        stem = stem if self._slugify.get("paths_keep_dates") is True else re.sub(_DATE, "", stem)
        last = self._slug(slug or stem, "paths")
        return None if last is None else f"{self._prefix(language)}{folder}{last}/"

    def _slug(self, text: str, kind: str) -> str | None:
        strategy = self._slugify.get(kind, "on")
        if strategy == "on":
            return _ascii_slug(text)
        return re.sub(r'[<>:"/\\|?*]', "", text.rstrip(" .")) if strategy == "safe" else text


def _ascii_slug(text: str) -> str | None:
    """None for emoji and other symbols, which Zola spells out by a table of its own."""
    if not text.isascii():
        from text_unidecode import unidecode

        if any(not sign.isascii() and unicodedata.category(sign)[0] in "SN" for sign in text):
            return None
        text = unidecode(text.replace("\N{KATAKANA MIDDLE DOT}", " "))
    return "-".join(re.findall("[a-z0-9]+", text.lower()))


def _colocated(files: Sequence[str], pages: Pages) -> Iterator[str]:
    """The files beside and below an index.md or _index.md are published below that page's address."""
    owners: dict[str, list[str]] = {}
    for name, page in pages.items():
        if re.search(r"(?:^|/)_?index\.", name):
            owners.setdefault(posixpath.dirname(name) or ".", []).append(page.address)
    for name in files:
        for folder in map(str, PurePosixPath(name).parents):
            yield from (file_at(address + name.removeprefix(folder + "/")) for address in owners.get(folder, ()))
