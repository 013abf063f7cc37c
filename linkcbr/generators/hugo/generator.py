"""The pages of a Hugo project, and what its build adds."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.config import Settings
from linkcbr.formats.base import Format
from linkcbr.formats.markdown import Markdown, slugs
from linkcbr.formats.markdown.dialect import Dialect
from linkcbr.formats.values import parse_language
from linkcbr.generators.base import Generator, Pages
from linkcbr.generators.data import Table, text_of
from linkcbr.generators.dialects import TEMPLATE, commonmark_rules
from linkcbr.generators.drafts import as_of_now, as_part, is_published, left_out
from linkcbr.generators.hugo.addresses import Addresses
from linkcbr.generators.hugo.configuration import Configuration, Mount
from linkcbr.generators.hugo.content import UNREAD_SUFFIXES, Content, Place, key_of
from linkcbr.generators.hugo.front_matter import PageSettings, build_options, cascades
from linkcbr.generators.hugo.links import HugoLinks
from linkcbr.model import Page
from linkcbr.names import HTML_SUFFIXES, file_at, folder_of
from linkcbr.site import Site
from linkcbr.sources import from_beside

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage


class Hugo(Generator):
    name = "Hugo"
    links = HugoLinks

    @classmethod
    def configuration_in(cls, folder: Path) -> Path | None:
        """Many programs have a config.toml, and a theme has a hugo.toml, so there must be content as well."""
        path = super().configuration_in(folder)
        if path is None or (folder / "content").is_dir():
            return path
        with suppress(OSError):
            files = list(path.glob("*.*")) if path.is_dir() else [path]
            texts = [each.read_bytes().lower() for each in files]
            if any(re.search(rb"""contentdir\W|target\W+content["'/\s]""", text) for text in texts):
                is_named = any(each.stem == "hugo" for each in files)
                return path if is_named or any(b"baseurl" in text for text in texts) else None
        return None

    def configure(self) -> None:
        self.configuration = configuration = Configuration(self)
        self.content, self._addresses = Content(configuration), Addresses(configuration)
        self.root, self.mounts = self.content.root, self.content.outside
        self.output = self.folder / configuration.text("publishdir", "public")
        others = (self.output, self.folder / "themes", self.folder / "layouts")
        self._skipped = {f"{each.relative_to(self.root).as_posix()}/" for each in others if self.root in each.parents}
        address = text_of(configuration.languages[configuration.default_language].get("baseurl"))
        address = "https:" + address if address.startswith("//") else address
        self.base_url = address if urls.is_url(address) and urls.join(address, "") else None
        self.prefixes_rooted_links = configuration.is_on("canonifyurls") or configuration.is_on("relativeurls")
        self.dialect = self._dialect()
        self.link_hook = configuration.hook("link")
        self.looks_up_links: bool | None = None  # whether a hook makes addresses of paths; None: it may
        if "GetPage" in self.link_hook:
            self.looks_up_links = True
        elif not self.link_hook and None not in configuration.themes:
            self.looks_up_links = configuration.has_embedded_hook("link")
        has_image_hook = bool(configuration.hook("image")) or configuration.has_embedded_hook("image")
        self.looks_up_files = has_image_hook or self.looks_up_links is not False

    def skips(self, folder: str) -> bool:
        return folder in self._skipped

    def format_of(self, name: str) -> Format | None:
        return Markdown(TEMPLATE) if name.endswith(HTML_SUFFIXES) else super().format_of(name)

    def is_built(self, name: str) -> bool:
        place = self.content.place_of(name)
        return place is not None and not self.configuration.is_disabled(place.language)

    def pages_among(self, names: list[str]) -> list[str]:
        pages = super().pages_among(names)
        bundles = self.content.bundles(pages)

        @cache
        def is_in_bundle(folder: str) -> bool:
            return bool(folder) and (folder in bundles or is_in_bundle(posixpath.dirname(folder)))

        def is_resource(name: str) -> bool:
            folder = name.rpartition("/")[0]
            is_own = "index." in name and self.content[name].stem == "index"
            return is_in_bundle(posixpath.dirname(folder) if is_own else folder)

        return [name for name in pages if not is_resource(name)] if bundles else pages

    def parse(self, name: str, data: bytes, outline: bool) -> Page:
        """Front matter in JSON is read as the YAML that it also is."""
        if found := re.match(rb'(?s)(?:\xef\xbb\xbf)?\s*(\{\s*".*?\n\})[ \t]*(?=\r?\n|\Z)', data):
            data = b"---\n" + found[1].replace(b"\t", b" ") + b"\n---" + data[found.end() :]
        page = super().parse(name, data, outline)
        return replace(page, meta=replace(page.meta, is_source=False)) if name.endswith(HTML_SUFFIXES) else page

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        place, front, configuration = self.content[source.name], source.front, self.configuration
        settings, path = PageSettings(front, place, configuration), Path(self.path_of(source.name))
        looked_at: list[Path] = []

        def is_section(key: str) -> bool:
            folder = path.parents[place.path.count("/") - key.count("/") - 1]
            looked_at.extend(indexes := [folder / "_index.md", folder / f"_index.{place.language}.md"])
            return any(map(self.sources.stamp, indexes))

        address = self._addresses.of(place, facts := settings.facts(), is_section)
        page = source.read(self.address_of(source.name) if address is None else address, facts.title, outline)
        is_elsewhere = configuration.has_hosts and place.language != configuration.default_language
        has_dimensions = "versions" in configuration.values or "roles" in configuration.values
        taxonomies = configuration.taxonomies(place.language)
        notes = [*settings.times(), *(("term", f"{kind}/{term}") for kind in taxonomies for term in front.texts(kind))]
        if options := build_options(front.values):
            notes.append(("options", json.dumps(options)))
        notes += [("cascade", json.dumps(each, default=str)) for each in cascades(front.values.get("cascade"))]
        is_declared = "languages" in configuration.values or "defaultcontentlanguage" in configuration.values
        layout = front.text("layout", "type")
        has_own_template = bool(layout) and (not page.ids or layout == place.key)
        return replace(
            page,
            meta=replace(page.meta, language=parse_language(place.language) if is_declared else page.meta.language),
            aliases=tuple(self._addresses.alias(old, place, page.address) for old in front.texts("aliases")),
            has_unseen_ids=page.has_unseen_ids or has_own_template,
            inputs=(*page.inputs, *from_beside(path, looked_at)),
            is_address_known=address is not None and not is_elsewhere and not has_dimensions,
            notes=tuple(notes),
        )

    def address_of(self, name: str) -> str:
        return self._addresses.plain(self.content[name])

    def builds(self, page: Page) -> bool:
        return is_published(page)

    def complete(self, pages: Pages) -> Pages:
        """A page's own options count first, and then those that the nearest cascade hands down."""
        own = [(self.content[name], each) for name, page in pages.items() for each in page.noted("cascade")]
        own.sort(key=lambda each: len(each[0].key))
        handed = [("", "", *each) for each in reversed(cascades(self.configuration.values.get("cascade")))]
        for place, each in own:
            matcher, options = json.loads(each)
            handed.append((place.language, place.key and place.key + "/", matcher, options))

        def completed(page: Page) -> Page:
            place = self.content[page.name]
            options: Table = {}
            for language, folder, target, more in handed:
                if language in ("", place.language) and (place.key + "/").startswith(folder) and place.matches(target):
                    options |= more
            for noted in page.noted("options"):
                options |= json.loads(noted)
            page = replace(page, is_address_known=False) if options.get("moved") else page
            if options.get("part"):
                return as_part(page)
            return left_out(page) if options.get("draft") and not self.configuration.is_on("builddrafts") else page

        return {name: as_of_now(completed(page)) for name, page in pages.items()}

    def listings(self, pages: Pages) -> dict[Place, str]:
        """The addresses of the pages that need no file: home pages, top folders, taxonomies and their terms."""
        configuration = self.configuration
        folders = {(code, name) for code in configuration.languages for name in ("", *configuration.taxonomies(code))}
        for page in pages.values():
            place = self.content[page.name]
            tops = [place.path.partition("/")[0]] if "/" in place.key else []
            folders.update((place.language, folder) for folder in (*tops, *page.noted("term")))
        taken = {(self.content[name].language, self.content[name].key) for name in pages if "index." in name}
        places = [Place(code, posixpath.join(folder, "_index.md")) for code, folder in sorted(folders)]
        return {place: self._addresses.listing(place) for place in places if (place.language, place.key) not in taken}

    def term_folders(self) -> Iterator[str]:
        """Where patterns put the pages of terms, whose titles only Hugo can work out."""
        for code in self.configuration.languages:
            for name in self.configuration.taxonomies(code):
                if pattern := self._addresses.pattern(Place(code, f"{name}/term/_index.md"), "term"):
                    yield folder_of(pattern.partition(":")[0].lstrip("/")) or name + "/"

    def generated(self, pages: Pages) -> Iterable[str]:
        yield from ("index.html", "404.html", *map(file_at, self.listings(pages).values()))
        yield from (f"{code}/index.html" for code in self.configuration.languages)
        yield from self._mounted(self.configuration.static)
        for theme in filter(None, self.configuration.themes):
            yield from (file_at(key_of(name) + "/") for name in self.files_in(theme / "content"))

    def assets(self) -> Iterator[str]:
        usual = Mount(self.folder / self.configuration.text("assetdir", "assets"), "")
        return self._mounted([usual, *self.configuration.mounts("assets")])

    def assemble(
        self, pages: Pages, files: Sequence[str], unbuilt: Sequence[str], settings: Settings, warnings: Sequence[str]
    ) -> Site:
        return super().assemble(pages, [*files, *self._published(files, pages)], unbuilt, settings, warnings)

    def _published(self, files: Sequence[str], pages: Pages) -> Iterator[str]:
        """A file goes below the address of its bundle, or else keeps its path."""
        bundles: dict[str, list[str]] = {}
        for name, page in pages.items():
            if "index." in name:
                bundles.setdefault(posixpath.dirname(self.content[name].path), []).append(page.address)
        for name in files:
            path = self.content[name].path
            if name.endswith(UNREAD_SUFFIXES):
                yield file_at(self.address_of(name))
            for folder in map(str, PurePosixPath(path).parents):
                for address in bundles.get(folder, ()):
                    yield re.sub(r"\.html$", "/", address) + path.removeprefix(folder + "/")
            top, slash, rest = path.partition("/")
            yield self.configuration.prefix_of(self.content[name].language) + key_of(top) + slash + rest

    def _mounted(self, mounts: list[Mount]) -> Iterator[str]:
        for mount in mounts:
            if mount.source.is_file():
                yield mount.target.rstrip("/")
            else:
                yield from (mount.target + name for name in self.files_in(mount.source))

    def _dialect(self) -> Dialect:
        parser = self.configuration.table("markup", "goldmark", "parser")
        extensions = self.configuration.table("markup", "goldmark", "extensions")
        typographer = self.configuration.table("markup", "goldmark", "extensions", "typographer")
        has_typographer = extensions.get("typographer") is not False and typographer.get("disable") is not True
        kind = parser.get("autoidtype", parser.get("autoheadingidtype", "github"))
        makers = {"github": slugs.hugo, "github-ascii": slugs.hugo_ascii, "blackfriday": slugs.blackfriday}
        return Dialect(
            commonmark_rules(links_urls=extensions.get("linkify") is not False),
            slug=makers.get(str(kind), slugs.unknown) if parser.get("autoheadingid", True) else slugs.unknown,
            has_term_ids=parser.get("autodefinitiontermid") is True,
            has_typography=has_typographer and "-" not in text_of(typographer.get("endash")),
        )
