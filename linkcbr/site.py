"""A site: its pages, and where each link on them leads."""

import copy
import posixpath
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from enum import Enum
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Protocol

from msgspec import Struct

from linkcbr import hrefs, urls
from linkcbr.config import Settings
from linkcbr.model import Page
from linkcbr.names import bare_path, folder_of, is_markdown_name

MAX_REDIRECTS = 10


class Reach(Enum):
    """What a link leads to."""

    PAGE = "page"
    FILE = "file"  # a download, or a page that was excluded or unreadable
    MISSING = "missing"
    UNCHECKED = "unchecked"  # a crawl could not tell, or only a build could
    OUTSIDE = "outside"
    OTHER = "other"  # mailto:, javascript:, a placeholder


class Destination(Struct, frozen=True, gc=False):
    reach: Reach
    target: str  # a page's name, a path below the site's address, or an outside URL
    fragment: str = ""  # not escaped
    via: str | None = None  # the redirect that the link names
    why: str = ""  # it is missing, if there is more to say than that


class Resolver(Protocol):
    """A generator's way to follow the hrefs in its sources."""

    def follow(self, page: Page, href: str) -> Destination: ...

    def resolve_image(self, page: Page, href: str) -> Destination: ...


Paths = dict[str, tuple[Reach, str]]  # what each path serves


class Site:
    """The pages of a site, with all else that resolving a link needs.

    `files` are the paths of what is not a page, and `unbuilt` the names of the files that the build leaves out.
    `redirects` maps old paths or page names to hrefs from the site's root. `partial` says why a crawl stopped early,
    and `unchecked` holds what it failed to load. `served_at` is where a preview was read, if that is not the site's
    address. `resolver` is the generator's way to follow a link, for a site that was read from its sources.
    Of `settings`, `link-template` and `ignore-links` bear on links.
    """

    def __init__(
        self,
        pages: Mapping[str, Page],
        *,
        files: Collection[str] = (),
        unbuilt: Collection[str] = (),
        base_url: str | None = None,
        served_at: str | None = None,
        redirects: Mapping[str, str] | None = None,
        unchecked: Collection[str] = (),
        partial: str | None = None,
        warnings: Sequence[str] = (),
        resolver: Callable[["Site"], Resolver] | None = None,
        is_menu_known: bool = True,
        has_all_files: bool = False,
        settings: Settings | None = None,
    ) -> None:
        self.pages = dict(sorted(pages.items()))
        self.files, self.unbuilt = frozenset(files), frozenset(unbuilt)
        self.base_url = urls.site_address(base_url) if base_url else urls.infer_address(self.pages.values())
        self.redirects = dict(redirects or {})
        self.unchecked = frozenset(unchecked)
        self.partial = partial
        self.warnings = list(warnings)
        self.resolver, self.is_menu_known, self.has_all_files = resolver, is_menu_known, has_all_files
        self.settings = settings or Settings()
        self._prefixes = [urls.without_scheme(address) for address in (self.base_url, served_at) if address]
        self._found: dict[tuple[str, str, bool], Destination] = {}

    def with_pages(self, pages: Mapping[str, Page]) -> "Site":
        """The same site, with these pages in place of its own."""
        return Site(
            pages,
            files=self.files,
            unbuilt=self.unbuilt,
            base_url=self.base_url,
            redirects=self.redirects,
            resolver=self.resolver,
            is_menu_known=self.is_menu_known,
            has_all_files=self.has_all_files,
            settings=self.settings,
        )

    def with_reworded(self, page: Page) -> "Site":
        """The site after a change to one page that moves no link's target. What was worked out so far is kept."""
        site = copy.copy(self)
        site.pages = self.pages | {page.name: page}
        site.__dict__.pop("home", None)
        return site

    def changes_since(self, before: "Site | None") -> tuple[list[str], list[str]]:
        """The names of the pages that are new or different, and of those that are gone."""
        old = before.pages if before else {}
        changed = [name for name, page in self.pages.items() if old.get(name) is not page and old.get(name) != page]
        return changed, [name for name in old if name not in self.pages]

    def resolve(self, page: Page, href: str) -> Destination:
        """Where `href` on `page` ends up, after any redirects."""
        found = self.resolve_directly(page, href)
        via, fragment = found.target, found.fragment
        for _ in range(MAX_REDIRECTS):
            if found.target not in self._onward:
                break
            found = self._onward[found.target]
            found = Destination(found.reach, found.target, found.fragment or fragment, via, found.why)
        return found

    def resolve_directly(self, page: Page, href: str) -> Destination:
        """Where `href` on `page` leads first. On a page without a name it is a name or an address from the root."""
        if self.resolver is None or not page.name:
            return self.by_address_or_name(page, href)
        return self._resolver.follow(page, href)

    def resolve_image(self, page: Page, href: str) -> Destination:
        return self._resolver.resolve_image(page, href) if self.resolver else self.resolve(page, href)

    def ignores(self, href: str) -> bool:
        """Whether the settings say that this link is not to be checked."""
        return any(fnmatchcase(hrefs.as_written(href), pattern) for pattern in self.settings.ignore_links)

    def by_address(self, page: Page, href: str) -> Destination:
        """As a browser on the published page follows `href`."""
        path, _, fragment = href.strip().partition("#")
        is_own = not path or path[0] == "?"
        found = Destination(Reach.PAGE, page.name) if is_own else self._find_beside(page.address, path, False)
        return _with_fragment(found, fragment)

    def by_file(self, page: Page, href: str) -> Destination:
        """`href` as the path of a source file: from the page's own, or after a slash from the pages' folder."""
        path, _, fragment = href.strip().partition("#")
        if not (path := urls.unescape(path.partition("?")[0])):
            return _with_fragment(Destination(Reach.PAGE, page.name), fragment)
        name = posixpath.normpath(path.lstrip("/") if path[0] == "/" else folder_of(page.name) + path)
        found = Destination(*self._named.get(name, (Reach.MISSING, name)))
        if found.reach is Reach.MISSING and name in self.unbuilt:
            found = Destination(Reach.MISSING, name, why="the build leaves this page out")
        return _with_fragment(found, fragment)

    def by_ending(self, path: str) -> list[str]:
        """The pages whose names end in `path`, with any suffix or none. The shortest name comes first."""
        return self._by_ending.get(bare_path(path), [])

    def by_address_or_name(self, page: Page, href: str) -> Destination:
        """For built pages, which may go by the names of their sources."""
        path, _, fragment = href.strip().partition("#")
        base = page.meta.base
        if base is None and (not path or path[0] == "?"):
            found = Destination(Reach.PAGE, page.name)
        elif base is not None:
            found = self._find(urls.join(self.url_of(page), base) or self.url_of(page), path, self._paths)
        elif page.name == page.address:
            found = self._find_beside(page.name, path)
        else:
            # Markdown links name a source file from the source's folder, or an address from the page's address.
            is_source = is_markdown_name(path)
            found = self._find_beside(page.name if is_source else page.address, path)
            if found.reach in (Reach.MISSING, Reach.OUTSIDE) and not is_source:
                beside_source = self._find_beside(page.name, path)
                found = beside_source if beside_source.reach in (Reach.PAGE, Reach.FILE) else found
        return _with_fragment(found, fragment) if fragment else found

    def url_of(self, page: Page) -> str:
        return self.base_url + urls.escape(page.address)

    @cached_property
    def home(self) -> Page | None:
        reach, name = self._paths.get("", (Reach.MISSING, ""))
        if reach is Reach.FILE and name in self._onward:  # a server that sends / to /en/
            name = self._onward[name].target
        return self.pages.get(name)

    def _find_beside(self, neighbour: str, path: str, or_by_name: bool = True) -> Destination:
        folder = "" if path.startswith(("https://", "http://")) else neighbour[: neighbour.rfind("/") + 1]
        key = (folder, path, or_by_name)
        found = self._found.get(key)
        if found is None:
            paths = self._paths if or_by_name else self._published
            found = self._found[key] = self._find(self.base_url + urls.escape(key[0]), path, paths)
        return found

    def _find(self, base: str, href: str, paths: Paths) -> Destination:
        url = urls.join(base, href)
        if url is None or not url.startswith(("http://", "https://")):
            return Destination(Reach.OTHER, href)
        bare = urls.without_scheme(url).partition("?")[0]
        prefix = next((prefix for prefix in self._prefixes if (bare + "/").startswith(prefix)), None)
        if prefix is None:
            return Destination(Reach.OTHER if url.startswith(urls.UNKNOWN_ORIGIN) else Reach.OUTSIDE, url)
        path = urls.unescape(bare[len(prefix) :])
        unknown = Reach.UNCHECKED if path in self.unchecked else Reach.MISSING
        return Destination(*paths.get(path, (unknown, path)))

    @cached_property
    def _resolver(self) -> Resolver:
        assert self.resolver is not None
        return self.resolver(self)

    @cached_property
    def _served(self) -> list[tuple[Reach, str, str]]:
        """Each name with its address. Of two that share a path the later wins, so a page wins over a file."""
        files = [(Reach.FILE, name, name) for name in (*sorted(self.files), *self.redirects)]
        return files + [(Reach.PAGE, page.name, page.address) for page in reversed(self.pages.values())]

    @cached_property
    def _published(self) -> Paths:
        return {path: (reach, name) for reach, name, at in self._served for path in urls.spellings(urls.composed(at))}

    @cached_property
    def _named(self) -> Paths:
        return {urls.composed(name): (reach, name) for reach, name, _ in self._served}

    @cached_property
    def _paths(self) -> Paths:
        return self._published | self._named  # an exact name wins over a host's convention

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in sorted(self.pages, key=len):
            parts = bare_path(name).split("/")
            for cut in range(len(parts)):
                found.setdefault("/".join(parts[cut:]), []).append(name)
        return found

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


def _with_fragment(found: Destination, fragment: str) -> Destination:
    return Destination(found.reach, found.target, urls.unescape(fragment), None, found.why) if fragment else found


def is_error_page(page: Page) -> bool:
    return re.search(r"(?:^|/)404(?:/index)?\.\w+$", page.name) is not None
