"""The links of a site whose theme and plugins add files, and may rewrite links, in ways that no source tells."""

import re
from collections.abc import Callable
from functools import cached_property

from linkcbr.generators.links import Links, Own, not_checked
from linkcbr.generators.macros import has_macro
from linkcbr.model import Page
from linkcbr.names import bare_path
from linkcbr.site import Destination, Reach

MIN_HABIT = 3  # links

_OF_TEMPLATES = r"\.(?:xml|atom|rss|json|txt|ics|css|js|webmanifest)$|(?:^|/)page/?\d+(?:/|$)"  # such as feeds


class ThemedLinks(Links[Own]):
    def by_address(self, page: Page, href: str) -> Destination:
        """As a browser follows it, but not checked if it leads to what only a build could show."""
        found = self.site.by_address(page, href)
        if found.reach is not Reach.MISSING:
            return found
        is_unsure = not page.is_address_known and is_local(href) and href[0] != "/"
        is_guessed = bare_path(found.target).rpartition("/")[2] in self._guessed
        is_made = re.search(_OF_TEMPLATES, found.target) or self.may_exist(found.target)
        return not_checked(href) if is_unsure or is_guessed or is_made else found

    def may_exist(self, path: str) -> bool:
        """Whether a theme or a plugin may put something at this path."""
        return False

    def is_habit(self, needs_it: Callable[[Page, str], bool]) -> bool:
        """Whether so many of the site's links work only if the build does something, that it must be doing it."""
        links = [(page, href) for page in self.site.pages.values() for href in page.hrefs if is_local(href)]
        needing = sum(needs_it(page, href) for page, href in links)
        working = sum(self.site.by_address(page, href).reach is Reach.PAGE for page, href in links)
        return needing >= MIN_HABIT and 3 * needing >= working

    @cached_property
    def _guessed(self) -> set[str]:
        """The last parts of the addresses that are guesses, as those parts are the likeliest to be right."""
        pages = (page for page in self.site.pages.values() if not page.is_address_known)
        return {bare_path(page.address).rpartition("/")[2] for page in pages if self.generator.builds(page)}


def is_local(href: str) -> bool:
    """Whether it is a plain path, which names neither a host nor only a fragment."""
    return re.match(r"$|[#?]|//|[a-zA-Z][\w+.-]*:", href) is None and not has_macro(href)
