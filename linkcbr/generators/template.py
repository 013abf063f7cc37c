"""The setting `link-template`: the author's own word on how a link to a page is spelt."""

import re
from collections.abc import Callable
from functools import cached_property

from linkcbr import urls
from linkcbr.model import Page
from linkcbr.names import bare_path
from linkcbr.site import Destination, Reach, Site

_VALUES: dict[str, Callable[[Page], str]] = {
    "{name}": lambda page: page.name,
    "{path}": lambda page: bare_path(page.name),
    "{address}": lambda page: page.address,
}
_FRAGMENT = "{fragment}"


class LinkTemplate:
    def __init__(self, written: str, site: Site) -> None:
        """`Settings` has checked what is `written`."""
        self._site, self._key = site, next(key for key in _VALUES if key in written)
        self._written = written if _FRAGMENT in written else written + _FRAGMENT

    def href(self, target: Page, fragment: str | None, escape: Callable[[str], str]) -> str:
        value, written = escape(_VALUES[self._key](target)), self._written
        if not value:  # the home page, which must not get two slashes
            written = written.replace(f"/{self._key}/", "/")
        return written.replace(self._key, value).replace(_FRAGMENT, f"#{escape(fragment)}" if fragment else "")

    def resolve(self, href: str) -> Destination | None:
        """None for an href that the template did not make."""
        fragment = self._fragment.search(href)
        name = self._targets.get(urls.unescape(href.replace(fragment[0], "", 1) if fragment else href))
        return None if name is None else Destination(Reach.PAGE, name, urls.unescape(fragment[1]) if fragment else "")

    @cached_property
    def _targets(self) -> dict[str, str]:
        """The name of the page that each href without a fragment stands for."""
        return {self.href(page, None, str): name for name, page in self._site.pages.items()}

    @cached_property
    def _fragment(self) -> re.Pattern[str]:
        return re.compile(rf"#(.*?)(?={re.escape(self._written.partition(_FRAGMENT)[2])}$)")
