"""The setting `link-template`: the author's own word on how a link to a page is spelt."""

import re
from collections.abc import Callable
from functools import cached_property

from linkcbr import urls
from linkcbr.errors import LinkcbrError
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
    def __init__(self, written: str) -> None:
        named = [key for key in _VALUES for _ in range(written.count(key))]
        if len(named) != 1 or written.count(_FRAGMENT) > 1:
            raise LinkcbrError(f"correct the setting `link-template`: it must hold one of {', '.join(_VALUES)}.")
        self._key = named[0]
        self._written = written if _FRAGMENT in written else written + _FRAGMENT

    def href(self, target: Page, fragment: str | None, escape: Callable[[str], str]) -> str:
        value, written = escape(_VALUES[self._key](target)), self._written
        if not value:  # the home page, which must not get two slashes
            written = written.replace(f"/{self._key}/", "/")
        return written.replace(self._key, value).replace(_FRAGMENT, f"#{escape(fragment)}" if fragment else "")

    def targets_in(self, site: Site) -> dict[str, str]:
        """The name of the page that each href without a fragment stands for."""
        return {self.href(page, None, str): name for name, page in site.pages.items()}

    def resolve(self, href: str, targets: dict[str, str]) -> Destination | None:
        """None for an href that the template did not make."""
        fragment = self._fragment.search(href)
        name = targets.get(urls.unescape(href.replace(fragment[0], "", 1) if fragment else href))
        return None if name is None else Destination(Reach.PAGE, name, urls.unescape(fragment[1]) if fragment else "")

    @cached_property
    def _fragment(self) -> re.Pattern[str]:
        return re.compile(rf"#(.*?)(?={re.escape(self._written.partition(_FRAGMENT)[2])}$)")
