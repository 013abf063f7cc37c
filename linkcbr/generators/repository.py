"""A folder of Markdown with no generator that linkcbr knows, read as a code host shows it."""

import posixpath
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import hrefs
from linkcbr.generators.base import Generator
from linkcbr.generators.links import BY_FILE, Links, not_checked
from linkcbr.generators.macros import unwrap
from linkcbr.model import Page
from linkcbr.names import folder_of, is_markdown_name
from linkcbr.site import Destination, Reach

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage


class RepositoryLinks(Links["Repository"]):
    safe = BY_FILE

    def resolve(self, page: Page, href: str) -> Destination:
        link = unwrap(href)
        if link is None or href == hrefs.UNKNOWN:
            return not_checked(href)
        found = self.site.by_address_or_name(page, link.target)
        if found.reach is Reach.PAGE or ":" in link.target:
            return found
        if link.wrapper.before:
            return not_checked(href)
        # A repository's pages link to its code, its folders and its hidden files, none of which are pages.
        name = self.site.by_file(page, link.target).target
        is_listed = is_markdown_name(name) and "/." not in "/" + name
        return not_checked(href) if not is_listed and self.generator.exists(self.generator.root / name) else found


class Repository(Generator):
    name = "Markdown"
    links = RepositoryLinks

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        address, front = self.address_of(source.name), source.front
        if (own := front.text("permalink", "url") or "").startswith("/") and ":" not in own:
            address = own[1:]
        elif slug := front.text("slug"):
            address = posixpath.join(posixpath.dirname(address.rstrip("/")), slug).lstrip("/") + "/"
        former = (posixpath.join("/", folder_of(source.name), old) for old in front.texts("aliases", "redirect_from"))
        paths = (posixpath.normpath(old).strip("/") for old in former)
        aliases = tuple(path if path.endswith(".html") else path + "/" for path in paths)
        return replace(source.read(address, front.text("title"), outline), aliases=aliases)
