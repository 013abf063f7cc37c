"""The pages, data files and links of an Eleventy project."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr.errors import LinkcbrError
from linkcbr.formats.markdown import slugs
from linkcbr.formats.markdown.dialect import Dialect, rule
from linkcbr.formats.markdown.front_matter import FrontMatter
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.commonmark import COMMONMARK
from linkcbr.formats.markdown.rules.extensions import attributes, bare_url, emoji, formula, inert
from linkcbr.formats.markdown.rules.indentation import without_indented_code
from linkcbr.formats.markdown.rules.mdx import container
from linkcbr.formats.markdown.rules.templates import macro
from linkcbr.generators.base import Pages
from linkcbr.generators.data import Table, merged, table_of, texts_of
from linkcbr.generators.eleventy.configuration import Configuration
from linkcbr.generators.eleventy.links import EleventyLinks
from linkcbr.generators.eleventy.permalinks import default_address, permalink_of
from linkcbr.generators.javascript.literals import Computed
from linkcbr.generators.macros import unwrap
from linkcbr.generators.node import MIN_EXAMPLES, NodeGenerator, manifest_in, packages_of
from linkcbr.model import Page
from linkcbr.names import bare_path, folder_of
from linkcbr.sources import walk

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

_OTHER_TEMPLATES = (
    ".html",
    ".njk",
    ".liquid",
    ".webc",
    ".hbs",
    ".ejs",
    ".pug",
    ".vto",
    ".mdx",
    ".11ty.js",
    ".11ty.cjs",
)
_DATA = re.compile(r"(.*?)(?:\.11tydata\.(?:json|[cm]?js|ya?ml)|\.json|\.ya?ml)")


@rule(r"\{#\s(?:(?!\{#)[\s\S]){0,5000}?#\}", "{")
def _comment(masker: Masker, found: re.Match[str]) -> int:
    """Of Nunjucks."""
    return masker.comment(found, found[0][2:-2])


class Eleventy(NodeGenerator):
    name = "Eleventy"
    configurations = (
        ".eleventy.js",
        *(f"eleventy.config.{kind}" for kind in ("js", "mjs", "cjs", "ts")),
        ".eleventy.cjs",
    )
    folders = ("_site",)
    links = EleventyLinks

    @classmethod
    def configuration_in(cls, folder: Path) -> Path | None:
        """A project needs none, if it has a script that runs Eleventy."""
        if path := super().configuration_in(folder):
            return path
        manifest = manifest_in(folder)
        is_run = any("eleventy" in script for script in texts_of(list(table_of(manifest.get("scripts")).values())))
        return folder / "package.json" if is_run and "@11ty/eleventy" in packages_of(manifest) else None

    def configure(self) -> None:
        self.configuration = configuration = Configuration(self)
        self.root, self.output, self.base_url = configuration.input, configuration.output, "/"
        self.static = [self.root, self.folder / "public"] if self.root != self.folder else [self.folder / "public"]
        self.makes_pages = configuration.has("addTemplate", "feedPlugin")
        self._unread: list[str] = []
        self._data = self._read_data()
        own_ids = configuration.has("markdown-it-attrs")
        rules = (container, *COMMONMARK, _comment, macro, attributes if own_ids else inert(attributes))
        rules += (bare_url if configuration.has("linkify") else inert(bare_url), inert(emoji), formula)
        is_standard = configuration.has_standard_ids
        self.dialect = Dialect(
            rules if configuration.has_indented_code else without_indented_code(rules),
            slug=slugs.eleventy,
            are_ids_known=is_standard,
            first_repeat=2 if configuration.has("IdAttributePlugin") else 1,
            has_definition_lists=configuration.has("markdown-it-deflist"),
            has_macros=configuration.values.get("markdownTemplateEngine") is not False,
        )

    def skips(self, folder: str) -> bool:
        return not self.configuration.takes(folder)

    def is_built(self, name: str) -> bool:
        return not name.endswith((".md", *_OTHER_TEMPLATES)) or self.configuration.takes(name)

    def pages_among(self, names: list[str]) -> list[str]:
        """Templates in other languages are not read, but links to them work."""
        self._unread = [name for name in names if name.endswith(_OTHER_TEMPLATES)]
        return [name for name in names if name.endswith(".md")]

    def address_in(self, name: str, front: FrontMatter) -> str:
        address = permalink_of(name, self._data_of(name, front)).address
        return default_address(name) if "*" in address else address

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        data = self._data_of(source.name, source.front)
        page, permalink = super().read_markdown(source, outline), permalink_of(source.name, data)
        is_left_out = not permalink.is_written or (data.get("draft") is True and self.configuration.has("draft"))
        meta = page.meta
        if is_left_out:
            meta = replace(meta, state="draft")
        elif meta.state == "draft" or data.get("draft") is True:  # which means nothing to Eleventy itself
            meta = replace(meta, state=None, is_target=False, is_unlisted=True)
        former = source.front.texts("redirect_from", "redirectfrom", "aliases")
        return replace(
            page,
            meta=meta,
            aliases=tuple(old.lstrip("/") for old in former if old.strip("/")),
            is_address_known="*" not in permalink.address,
        )

    def complete(self, pages: Pages) -> Pages:
        """A guessed address is known if a link leads there, and so are a folder's others once a few are."""
        guessed = {bare_path(page.address): page for page in pages.values() if not page.is_address_known}
        links = (unwrap(href) for page in pages.values() for href in page.hrefs) if guessed else ()
        paths = {bare_path(link.target.partition("#")[0])[1:] for link in links if link and link.target[:1] == "/"}
        linked = Counter(folder_of(guessed[path].name) for path in paths & guessed.keys())
        return pages | {
            page.name: replace(page, is_address_known=True)
            for path, page in guessed.items()
            if path in paths or linked[folder_of(page.name)] >= MIN_EXAMPLES
        }

    def generated(self, pages: Pages) -> Iterable[str]:
        routes = []
        for name in self._unread:
            is_script = name.endswith("js")
            front = FrontMatter({"permalink": Computed()}) if is_script else self.front_matter_of(self.root / name)
            data = self._data_of(name, front)
            address, is_written = permalink_of(name, data)
            if is_script or ("redirect" in name and not address.strip("*/")):  # whose addresses are the `aliases`
                self.makes_pages |= is_script
                address = default_address(name)
            if is_written and "*" not in address:
                yield address
            routes += [address + "*"] if is_written and "*" in address else []
            routes += [f"{address}{digit}*" for digit in range(1, 10)] if "pagination" in data else []
        self.computed_routes = list(dict.fromkeys([*self.computed_routes, *routes]))

    def _data_of(self, name: str, front: FrontMatter) -> Table:
        """Eleventy's cascade: the global data, each folder's, the template's own file, and its front matter."""
        parts = posixpath.splitext(name)[0].split("/")
        keys = [
            "",
            *("/".join([*parts[: depth + 1], parts[depth]]) for depth in range(len(parts) - 1)),
            "/".join(parts),
        ]
        data: Table = {}
        for layer in (*(self._data.get(key, {}) for key in keys), front.values):
            data = merged(data, layer)
        return data

    def _read_data(self) -> dict[str, Table]:
        """Of each data file that may bear on an address, by its name without suffixes. The global data has none."""
        found: dict[str, Table] = {"": self.configuration.global_data()}
        names = [name for name, _ in walk(self.root, [], self.skips)] if self.exists(self.root) else []
        stems = {posixpath.splitext(name)[0] for name in names if name.endswith((".md", *_OTHER_TEMPLATES))}
        for folder in {folder_of(name) for name in stems}:
            self.exists(self.root / folder)  # so that a new data file is noticed
        for name in names:
            stem = data[1] if (data := _DATA.fullmatch(name)) else None
            if stem and (stem in stems or posixpath.basename(stem) == posixpath.basename(posixpath.dirname(stem))):
                path = self.root / name
                with suppress(LinkcbrError):
                    values = self.read_script(path).exported() if name.endswith("js") else self.read_table(path)
                    found[stem] = merged(found.get(stem, {}), {str(key).lower(): each for key, each in values.items()})
        return found
