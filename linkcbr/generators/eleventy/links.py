"""How links work in an Eleventy site: as they are written, or through a filter or shortcode that takes an address."""

import re
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from linkcbr import urls
from linkcbr.generators.data import text_of
from linkcbr.generators.links import Ending, Spelling, Start, not_checked
from linkcbr.generators.macros import Wrapper, unwrap
from linkcbr.generators.node.links import NodeLinks
from linkcbr.generators.node.values import as_folder
from linkcbr.model import Page
from linkcbr.site import Destination, Reach

if TYPE_CHECKING:
    from linkcbr.generators.eleventy.generator import Eleventy  # noqa: F401

_FILE = re.compile(r"\.(?!html?$|md$)[a-zA-Z]\w{0,10}$")


class EleventyLinks(NodeLinks["Eleventy"]):
    safe = (Spelling(Start.ROOTED, Ending.FOLDER), Spelling(Start.RELATIVE, Ending.FOLDER))

    def resolve(self, page: Page, href: str) -> Destination:
        link = unwrap(href)
        if link is None or (link.wrapper != Wrapper() and link.wrapper not in self._wrappers):
            return not_checked(href)
        is_tidied = link.wrapper.before and not urls.has_host(link.target)
        return self._by_path(page, link.target.replace("//", "/") if is_tidied else link.target, link.wrapper)

    def resolve_image(self, page: Page, href: str) -> Destination:
        """Any code may copy or make an image."""
        return not_checked(href)

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        """Under a prefix a rooted link works only where the site shows it to, or a plugin adds the prefix."""
        configuration, found = self.generator.configuration, super().paths(page, target, own, other)
        is_rooted_safe = configuration.prefix == "/" or configuration.has("HtmlBasePlugin")
        return {
            spelling: path
            for spelling, path in found.items()
            if spelling.ending is not Ending.STEM and (is_rooted_safe or spelling.start is not Start.ROOTED)
        }

    def _by_path(self, page: Page, href: str, wrapper: Wrapper) -> Destination:
        configuration, path = self.generator.configuration, re.split("[#?]", href)[0]
        takes_files = "inputPathToUrl" in wrapper.after or configuration.has("InputPathToUrlTransformPlugin")
        if takes_files and path.endswith((".md", ".njk", ".html", ".liquid")) and not urls.has_host(href):
            meant = (href, "/" + href, "/" + href.lstrip("./").removeprefix(configuration.start))
            found = [self.site.by_file(page, each) for each in meant]
            if named := next((each for each in found if each.reach is not Reach.MISSING), None):
                return named
        if wrapper.before and not _is_url_filter(wrapper) and path[:1] not in "/" and not urls.has_host(href):
            from_top = self._by_path(page, "/" + href, wrapper)  # a shortcode seldom knows the page that it is on
            is_unsure = from_top.reach is Reach.MISSING and self.by_route(page, href).reach is not Reach.MISSING
            return not_checked(href) if is_unsure else from_top
        if (prefix := "/" + as_folder(text_of(configuration.prefix))) != "/" and href.startswith(prefix):
            href, is_beside = href[len(prefix) - 1 :], False
        else:  # under a prefix, a rooted link may mean another site on the same host
            is_bare = href.startswith("/") and not wrapper.before and not configuration.has("HtmlBasePlugin")
            is_beside = is_bare and configuration.prefix != "/"
        reached = self.by_route(page, href)
        is_file = _FILE.search(path) is not None  # which any code may copy or make
        is_unsure = is_file or (is_beside and reached.target.partition("/")[0] not in self._top_folders)
        return not_checked(href) if reached.reach is Reach.MISSING and is_unsure else reached

    @cached_property
    def _top_folders(self) -> set[str]:
        return {page.address.partition("/")[0] for page in self.site.pages.values()}

    @cached_property
    def _wrappers(self) -> set[Wrapper]:
        """Those whose argument is an address, as most of their uses lead to a page."""
        uses: Counter[Wrapper] = Counter()
        for page, href in self.written():
            if "{" in href and (link := unwrap(href)) and not urls.has_host(link.target):
                reach = self._by_path(page, link.target, link.wrapper).reach
                uses[link.wrapper] += (reach is Reach.PAGE) - (reach is Reach.MISSING)
        return {wrapper for wrapper, count in uses.items() if count > 0 or _is_url_filter(wrapper)}


def _is_url_filter(wrapper: Wrapper) -> bool:
    return re.search(r"\|\s*url\s*\}", wrapper.after) is not None
