"""How links work in a Starlight site."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from linkcbr import urls
from linkcbr.generators.links import Ending, Spelling, Start, not_checked
from linkcbr.generators.node.links import MIN_EXAMPLES, NodeLinks
from linkcbr.model import Page
from linkcbr.names import bare_path, is_markdown_or_mdx
from linkcbr.site import Destination, Reach, Site

if TYPE_CHECKING:
    from linkcbr.generators.starlight.generator import Starlight


class StarlightLinks(NodeLinks["Starlight"]):
    """Astro leaves links as they are written. Plugins that rewrite them show in the site's own links."""

    def __init__(self, site: Site, generator: "Starlight") -> None:
        super().__init__(site, generator)
        self.safe = (Spelling(Start.ROOTED, Ending.FOLDER if self.generator.has_last_slash else Ending.BARE),)

    def resolve(self, page: Page, href: str) -> Destination:
        if _is_file_link(href) and self._rewrites_file_links:
            found = self.site.by_file(page, href)
            is_unsure = found.reach is Reach.MISSING and bare_path(found.target) in self._stems
            return not_checked(href) if is_unsure else found  # the plugin may only drop the suffix
        if not href.startswith("/") or href.startswith("//"):
            return self.by_route(page, href)
        if (href + "/").startswith(self._prefix) or href.startswith(self._prefix[:-1] + "#"):
            return self.by_route(page, self.generator.base + href[len(self._prefix) :])
        if self.served(page, self.generator.base + href[1:]).reach is Reach.PAGE:
            return Destination(Reach.MISSING, href, why=f"it lacks the site's base, {self._prefix}")
        return self.by_route(page, href)

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        found = super().paths(page, target, own, other)
        if self.is_built or not found:
            return found
        for ending in (Ending.FILE, Ending.FOLDER, Ending.BARE):
            found[Spelling(Start.ROOTED, ending)] = self._prefix + found[Spelling(Start.SLASH, ending)][1:]
        is_prefix_known = self.generator.is_base_known or self._prefixes.total() >= MIN_EXAMPLES
        return {
            spelling: path
            for spelling, path in found.items()
            if spelling.ending is not Ending.STEM and (is_prefix_known or not path.startswith("/"))
        }

    @cached_property
    def _stems(self) -> set[str]:
        return set(map(bare_path, self.site.pages))

    @cached_property
    def _prefix(self) -> str:
        """What stands before an address in the site's rooted links."""
        project, counted = self.generator, self._prefixes
        usual = max(counted, key=lambda prefix: (counted[prefix], prefix == project.base), default=project.base)
        may_differ = not project.is_base_known or (project.has_plugins and usual == "/")
        return usual if may_differ and counted[usual] >= MIN_EXAMPLES else project.base

    @cached_property
    def _prefixes(self) -> Counter[str]:
        """For each rooted link that ends in a page's address, the shortest start that it leaves."""
        if self.generator.is_base_known and self.generator.base == "/":
            return Counter()
        addresses = {bare_path(page.address) for page in self.site.pages.values()} - {""}
        paths = (bare_path(re.split("[#?]", href)[0]) for _, href in self.written() if href.startswith("/"))
        counted: Counter[str] = Counter()
        for path in paths:
            cuts = (slash.end() for slash in re.finditer("/", path))
            counted.update(islice((path[:cut] for cut in cuts if path[cut:] in addresses), 1))
        return counted

    @cached_property
    def _rewrites_file_links(self) -> bool:
        if not self.generator.has_plugins:
            return False
        found = (self.site.by_file(page, href) for page, href in self.written() if _is_file_link(href))
        others = sum(href[:1] in "/." and not _is_file_link(href) for _, href in self.written())
        return sum(each.reach is Reach.PAGE for each in found) >= max(MIN_EXAMPLES, others // 20)


def _is_file_link(href: str) -> bool:
    return is_markdown_or_mdx(href.partition("#")[0]) and not urls.has_host(href)
