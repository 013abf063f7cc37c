"""Following Jekyll's links: addresses, Liquid's tags and filters, and the paths that a plugin rewrites."""

import posixpath
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.generators.links import Ending, Spelling, Start, not_checked
from linkcbr.generators.macros import Wrapper, has_macro
from linkcbr.generators.themed import ThemedLinks, is_local
from linkcbr.model import Page
from linkcbr.names import is_markdown_name
from linkcbr.site import Destination, Reach

if TYPE_CHECKING:
    from linkcbr.generators.jekyll.generator import Jekyll  # noqa: F401 - named in the base class

NO_LIQUID = ("liquid", "off")  # a page's note

_OUTPUT = re.compile(r"\{\{-?\s*(.*?)\s*-?\}\}")
_TAG = re.compile(r"""((?:\{\{[^{}]*\}\}/?)*)\{%-?\s*(link|post_url)\s+([^{}]*?)\s*-?%\}(#[^{}]*)?""")


class JekyllLinks(ThemedLinks["Jekyll"]):
    # `{% link %}` adds the site's prefix only from Jekyll 4 on, and GitHub Pages runs Jekyll 3.
    safe = (Spelling(Start.SLASH, Ending.FOLDER, Wrapper("{{ '", "' | relative_url }}")),)

    def resolve(self, page: Page, href: str) -> Destination:
        if (
            is_local(href)
            and self._rewrites(page)
            and (found := self.site.by_file(page, href)).reach is not Reach.MISSING
        ):
            return found
        return self.resolve_html(page, href)

    def resolve_html(self, page: Page, href: str) -> Destination:
        if has_macro(href) and NO_LIQUID in page.notes:
            return not_checked(href)
        if tag := _TAG.fullmatch(href):
            return self._by_tag(page, tag[2], tag[3], tag[4] or "")
        if has_macro(href):
            url = self._evaluated(href)
            return not_checked(href) if url is None else self.by_address(page, url or "/")
        found = self.by_address(page, href)
        if found.reach is Reach.MISSING and is_local(href) and self.site.by_file(page, href).reach is Reach.PAGE:
            return replace(found, why="Jekyll does not rewrite this link to the page's address")
        return found

    def may_exist(self, path: str) -> bool:
        """A theme brings assets. A plugin may make any page, but hardly one among those that have files."""
        configuration = self.generator.configuration
        if path.startswith("assets/") and ("theme" in configuration.values or "remote_theme" in configuration.values):
            return True
        return configuration.makes_pages and posixpath.dirname(path.rstrip("/")) not in self._folders

    def template_folders(self) -> list[Path]:
        return [self.generator.root / "_layouts", self.generator.root / "_includes"]

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        found = super().paths(page, target, own, other)
        if other and (post := self._post_name(other)):
            found[Spelling(Start.TOP, Ending.STEM)] = post
        return found

    def _by_tag(self, page: Page, tag: str, path: str, fragment: str) -> Destination:
        name = self._posts.get(path.lstrip("/")) if tag == "post_url" else self._name_of(path.lstrip("/"))
        if name is None and tag == "post_url" and "/" not in path:  # Jekyll still finds it, with a warning
            name = next((name for post, name in self._posts.items() if post.endswith("/" + path)), None)
        found = self.site.by_file(page, "/" + urls.escape(name or path) + fragment)
        is_made = found.reach is Reach.MISSING and tag == "link" and path.lstrip("/").startswith("assets/")
        return not_checked(path) if is_made and self.may_exist(found.target) else found

    def _name_of(self, path: str) -> str:
        """`link` names a collection's file without `collections_dir`."""
        inside = posixpath.join(self.generator.configuration.text("collections_dir"), path)
        return inside if inside in self.site.pages or inside in self.site.files else path

    def _post_name(self, name: str) -> str | None:
        document = self.generator.configuration.document(name)
        is_post = document and document.collection == "posts"
        return document.above + posixpath.splitext(document.path)[0] if document and is_post else None

    @cached_property
    def _posts(self) -> dict[str, str]:
        names = (*self.site.files, *self.site.pages)
        return {post: name for name in names if "_posts/" in name and (post := self._post_name(name))}

    @cached_property
    def _folders(self) -> set[str]:
        return {posixpath.dirname(page.address.rstrip("/")) for page in self.site.pages.values()} - {""}

    def _rewrites(self, page: Page) -> bool:
        """Whether jekyll-relative-links works on this page."""
        configuration = self.generator.configuration
        is_reached = configuration.table("relative_links").get("collections") or not configuration.document(page.name)
        return bool(is_reached) and is_markdown_name(page.name) and self._has_relative_links

    @cached_property
    def _has_relative_links(self) -> bool:
        """GitHub Pages turns the plugin on whatever the Gemfile says, so the site's own links have a say."""
        configuration = self.generator.configuration
        if configuration.has_plugin("relative_links") or configuration.table("relative_links").get("enabled") is False:
            return configuration.has_plugin("relative_links")
        return self.is_habit(lambda page, href: ".md" in href and self.site.by_file(page, href).reach is Reach.PAGE)

    def _evaluated(self, href: str) -> str | None:
        """With each `{{ }}` replaced. None if one needs more than the configuration."""
        try:
            url = _OUTPUT.sub(lambda output: self._output(output[1]), href)
        except KeyError:
            return None
        return None if has_macro(url) else url

    def _output(self, expression: str) -> str:
        first, *filters = (part.strip() for part in expression.split("|"))
        value = self._value(first)
        for name, _, argument in (each.partition(":") for each in filters):
            if name in ("relative_url", "absolute_url"):
                value = value if urls.is_url(value) else self._value("site.baseurl") + "/" + value.removeprefix("/")
            else:
                more = self._value(argument.strip())
                value = {"prepend": more + value, "append": value + more}[name.strip()]
        return value

    def _value(self, term: str) -> str:
        """Raises `KeyError` if it is not known."""
        if re.fullmatch(r""""[^"]*"|'[^']*'""", term):
            return term[1:-1]
        configuration, prefix = self.generator.configuration, f"/{self.site.base_url.split('/', 3)[3]}".rstrip("/")
        if term == "site.baseurl":
            return prefix + "/" * configuration.text("baseurl").endswith("/")
        if term in ("site.url", "site.github.url"):
            return prefix * (term != "site.url" or not configuration.text("baseurl").strip("/"))  # the host is this one
        value = configuration.values.get(term.removeprefix("site.")) if term.startswith("site.") else None
        if not isinstance(value, str):
            raise KeyError(term)
        return value
