"""A site: its pages, and where each link on them leads."""

import re
from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from functools import cached_property

from msgspec import Struct

from linkcbr import urls
from linkcbr.model import Page

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
MAX_REDIRECTS = 10


class Reach(Enum):
    """What a link leads to."""

    PAGE = "page"
    FILE = "file"  # a download, or a page that was excluded or unreadable
    MISSING = "missing"
    UNCHECKED = "unchecked"  # a crawl could not tell
    OUTSIDE = "outside"
    OTHER = "other"  # mailto:, javascript:, a placeholder


class Destination(Struct, frozen=True, gc=False):
    reach: Reach
    target: str  # a page's name, a path below the site's address, or an outside URL
    fragment: str = ""  # not escaped
    via: str | None = None  # the redirect that the link names


class Site:
    """The pages of a site, with all else that resolving a link needs.

    `files` are the paths of what is not a page. `redirects` maps old paths or page names to hrefs from
    the site's root. `partial` says why a crawl stopped early, and `unchecked` holds what it failed to load.
    `served_at` is where a preview was read, if that is not the site's address.
    """

    def __init__(
        self,
        pages: Mapping[str, Page],
        *,
        files: Collection[str] = (),
        base_url: str | None = None,
        served_at: str | None = None,
        redirects: Mapping[str, str] | None = None,
        unchecked: Collection[str] = (),
        partial: str | None = None,
        warnings: Sequence[str] = (),
    ) -> None:
        self.pages = dict(sorted(pages.items()))
        self.files = frozenset(files)
        self.base_url = urls.site_address(base_url) if base_url else urls.infer_address(self.pages.values())
        self.redirects = dict(redirects or {})
        self.unchecked = frozenset(unchecked)
        self.partial = partial
        self.warnings = list(warnings)
        self._prefixes = [urls.without_scheme(address) for address in (self.base_url, served_at) if address]
        self._found: dict[tuple[str, str], Destination] = {}

    def resolve(self, page: Page, href: str) -> Destination:
        """Where `href` on `page` ends up, after any redirects."""
        found = self.resolve_directly(page, href)
        via, fragment = found.target, found.fragment
        for _ in range(MAX_REDIRECTS):
            if found.target not in self._onward:
                break
            found = self._onward[found.target]
            found = Destination(found.reach, found.target, found.fragment or fragment, via)
        return found

    def resolve_directly(self, page: Page, href: str) -> Destination:
        """Where `href` on `page` leads first."""
        path, _, fragment = href.strip().partition("#")
        base = page.meta.base
        if base is None and (not path or path[0] == "?"):
            found = Destination(Reach.PAGE, page.name)
        elif base is not None:
            found = self._find(urls.join(self.url_of(page), base) or self.url_of(page), path)
        elif page.name == page.address:
            found = self._find_beside(page.name, path)
        else:
            # Markdown links name a source file from the source's folder, or an address from the page's address.
            is_source = is_markdown_name(path)
            found = self._find_beside(page.name if is_source else page.address, path)
            if found.reach in (Reach.MISSING, Reach.OUTSIDE) and not is_source:
                beside_source = self._find_beside(page.name, path)
                found = beside_source if beside_source.reach in (Reach.PAGE, Reach.FILE) else found
        return Destination(found.reach, found.target, urls.unescape(fragment)) if fragment else found

    def url_of(self, page: Page) -> str:
        return self.base_url + urls.escape(page.address)

    @cached_property
    def home(self) -> Page | None:
        reach, name = self._paths.get("", (Reach.MISSING, ""))
        if reach is Reach.FILE and name in self._onward:  # a server that sends / to /en/
            name = self._onward[name].target
        return self.pages.get(name)

    def _find_beside(self, neighbour: str, path: str) -> Destination:
        key = (neighbour[: neighbour.rfind("/") + 1], path)
        found = self._found.get(key)
        if found is None:
            found = self._found[key] = self._find(self.base_url + urls.escape(key[0]), path)
        return found

    def _find(self, base: str, href: str) -> Destination:
        url = urls.join(base, href)
        if url is None or not url.startswith(("http://", "https://")):
            return Destination(Reach.OTHER, href)
        bare = urls.without_scheme(url).partition("?")[0]
        prefix = next((prefix for prefix in self._prefixes if (bare + "/").startswith(prefix)), None)
        if prefix is None:
            return Destination(Reach.OTHER if url.startswith(urls.UNKNOWN_ORIGIN) else Reach.OUTSIDE, url)
        path = urls.unescape(bare[len(prefix) :])
        unknown = Reach.UNCHECKED if path in self.unchecked else Reach.MISSING
        return Destination(*self._paths.get(path, (unknown, path)))

    @cached_property
    def _paths(self) -> dict[str, tuple[Reach, str]]:
        """What each path serves. An exact name wins over a host's convention, and a page over a file."""
        served = [(Reach.FILE, name, name) for name in (*sorted(self.files), *self.redirects)]
        served += [(Reach.PAGE, page.name, page.address) for page in reversed(self.pages.values())]
        paths = {path: (reach, name) for reach, name, at in served for path in urls.spellings(urls.composed(at))}
        return paths | {urls.composed(name): (reach, name) for reach, name, _ in served}

    @cached_property
    def _onward(self) -> dict[str, Destination]:
        root = Page("", "")
        onward = {old: self.resolve_directly(root, new) for old, new in self.redirects.items()}
        for page in self.pages.values():
            if page.meta.redirect is not None:
                onward[page.name] = self.resolve_directly(page, page.meta.redirect)
        return {old: new for old, new in onward.items() if new.target != old}

    def is_redirect(self, name: str) -> bool:
        return name in self._onward


def is_markdown_name(name: str) -> bool:
    return name.lower().endswith(MARKDOWN_SUFFIXES)


def is_error_page(page: Page) -> bool:
    return re.search(r"(?:^|/)404(?:/index)?\.\w+$", page.name) is not None
