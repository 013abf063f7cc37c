"""The pages, data files and links of an Eleventy project."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr.formats.markdown import slugs
from linkcbr.formats.markdown.dialect import Dialect, Rule, rule
from linkcbr.formats.markdown.front_matter import FrontMatter
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.commonmark import COMMONMARK
from linkcbr.formats.markdown.rules.extensions import attributes, bare_url, emoji, formula, inert
from linkcbr.formats.markdown.rules.indentation import without_indented_code
from linkcbr.formats.markdown.rules.mdx import container
from linkcbr.formats.markdown.rules.templates import macro
from linkcbr.generators.base import Pages
from linkcbr.generators.data import table_of, texts_of
from linkcbr.generators.eleventy.cascade import Cascade
from linkcbr.generators.eleventy.configuration import TEMPLATES, Configuration
from linkcbr.generators.eleventy.links import EleventyLinks
from linkcbr.generators.eleventy.permalinks import default_address, permalink_of, with_learnt_addresses
from linkcbr.generators.hosting import host_redirects
from linkcbr.generators.javascript.computed import Computed
from linkcbr.generators.node.generator import NodeGenerator
from linkcbr.generators.node.values import manifest_in, packages_of
from linkcbr.model import Page

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage


@rule(r"\{#\s(?:(?!\{#)[\s\S]){0,5000}?#\}")
def _comment(masker: Masker, found: re.Match[str]) -> int:
    """Of Nunjucks."""
    return masker.comment(found, found[0][2:-2])


class Eleventy(NodeGenerator):
    name = "Eleventy"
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
        self.moved |= host_redirects(self, [self.root, self.folder / "public"])
        self.makes_pages = configuration.has("addTemplate", "feedPlugin")
        self._unread: list[str] = []
        self._cascade = Cascade(self, configuration)
        own_ids = configuration.has("markdown-it-attrs")
        rules: tuple[Rule, ...] = (
            container,
            *COMMONMARK,
            _comment,
            macro,
            attributes if own_ids else inert(attributes),
        )
        rules += (bare_url if configuration.has("linkify") else inert(bare_url), inert(emoji), formula)
        is_standard = configuration.has_standard_ids
        self.dialect = Dialect(
            rules if configuration.has_indented_code else without_indented_code(rules),
            slug=slugs.eleventy,
            are_ids_known=is_standard,
            has_ids_in_html=is_standard,
            first_repeat=2 if configuration.has("IdAttributePlugin") else 1,
            has_definition_lists=configuration.has("markdown-it-deflist"),
            has_macros=configuration.values.get("markdownTemplateEngine") is not False,
        )

    def skips(self, folder: str) -> bool:
        return not self.configuration.takes(folder)

    def is_built(self, name: str) -> bool:
        return not name.endswith(TEMPLATES) or self.configuration.takes(name)

    def pages_among(self, names: list[str]) -> list[str]:
        """Templates in other languages are not read, but links to them work."""
        self._unread = [name for name in names if name.endswith(TEMPLATES) and not name.endswith(".md")]
        return [name for name in names if name.endswith(".md")]

    def address_in(self, name: str, front: FrontMatter) -> str:
        """With a star for each part that code decides, which `complete` replaces."""
        address = permalink_of(name, self._cascade.data_of(name, front)).address
        return address if self.configuration.is_input_known else "*"

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        data = self._cascade.data_of(source.name, source.front)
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
            is_address_known="*" not in page.address,
        )

    def complete(self, pages: Pages) -> Pages:
        return pages | with_learnt_addresses(pages)

    def generated(self, pages: Pages) -> Iterable[str]:
        for source, target in self.configuration.copied():
            if (folder := self.path_to(source, ".")).is_dir() and "node_modules" not in source:
                yield from (target + name for name in self.files_in(folder) if name.endswith(".html"))
        routes = []
        for name in self._unread:
            is_script = name.endswith("js")
            front = FrontMatter({"permalink": Computed()}) if is_script else self.front_matter_of(self.root / name)
            data = self._cascade.data_of(name, front)
            address, is_written = permalink_of(name, data)
            if is_script or ("redirect" in name and not address.strip("*/")):  # whose addresses are the `aliases`
                self.makes_pages |= is_script
                address = default_address(name)
            if is_written and "*" not in address:
                yield address
            routes += [address + "*"] if is_written and "*" in address else []
            routes += [f"{address}{digit}*" for digit in range(1, 10)] if "pagination" in data else []
        self.computed_routes = list(dict.fromkeys([*self.computed_routes, *routes]))
