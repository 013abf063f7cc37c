"""The links of a site whose theme and plugins add files, and may rewrite links, in ways that no source tells."""

import os
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.generators.hosting import as_glob, host_redirects
from linkcbr.generators.links import Links, Own, not_checked
from linkcbr.generators.macros import has_macro
from linkcbr.model import Page
from linkcbr.names import bare_path
from linkcbr.site import Destination, Reach

MIN_HABIT = 3  # links

_OF_TEMPLATES = r"\.(?:xml|atom|rss|json|txt|ics|css|js|webmanifest)$|(?:^|/)page/?\d+(?:/|$)"  # such as feeds


class ThemedLinks(Links[Own]):
    def follow(self, page: Page, href: str) -> Destination:
        """An id that stands in a template, such as `comments`, may be on any page."""
        found = super().follow(page, href)
        target = self.site.pages.get(found.target) if found.reach is Reach.PAGE and found.fragment else None
        is_of_template = target and found.fragment not in target.ids and found.fragment in self._template_ids
        return replace(found, fragment="") if is_of_template else found

    def template_folders(self) -> list[Path]:
        return []

    def published_folders(self) -> list[Path]:
        """Those whose subfolders become the site's own. The first holds the pages."""
        return [self.generator.root]

    def by_address(self, page: Page, href: str) -> Destination:
        """As a browser follows it, but not checked if it leads to what only a build could show."""
        found = self.site.by_address(page, href)
        if found.reach is not Reach.MISSING:
            return found
        path = found.target
        is_unsure = (
            (not page.is_address_known and is_local(href) and href[0] != "/")
            or bare_path(path).rpartition("/")[2] in self._guessed
            or (urls.has_host(href) and path.partition("/")[0] not in self._tops)  # other sites share hosts
            or "//" in path  # most hosts take it for one slash
            or re.search(_OF_TEMPLATES, path)
            or self.may_exist(path)
            or self.is_supplied(path)
            or self._is_served_by_host(path)
        )
        return not_checked(href) if is_unsure else found

    def is_supplied(self, path: str) -> bool:
        """Whether something supplies it before the build: it lies in a submodule, or git ignores its source."""
        folders, parts = self.published_folders(), path.split("/")[:-1]
        name = os.path.relpath(folders[0] / f"{bare_path(path)}.md", self.generator.root)
        is_in_folder = any(self._is_yet_to_be_filled(folder, parts) for folder in folders)
        return is_in_folder or self.generator.is_made_before_build(name)

    def may_exist(self, path: str) -> bool:
        """Whether a theme or a plugin may put something at this path."""
        return False

    def is_habit(self, needs_it: Callable[[Page, str], bool]) -> bool:
        """Whether so many of the site's links work only if the build does something, that it must be doing it."""
        links = [(page, href) for page in self.site.pages.values() for href in page.hrefs if is_local(href)]
        needing = sum(needs_it(page, href) for page, href in links)
        working = sum(self.site.by_address(page, href).reach is Reach.PAGE for page, href in links)
        return needing >= MIN_HABIT and 3 * needing >= working

    def _is_yet_to_be_filled(self, folder: Path, parts: list[str]) -> bool:
        for part in parts:
            if (folder := folder / part) not in self._to_be_filled:
                try:
                    self._to_be_filled[folder] = None if any(folder.iterdir()) else True
                except (OSError, ValueError):
                    name = os.path.relpath(folder / "any.md", self.generator.root)
                    self._to_be_filled[folder] = self.generator.is_made_before_build(name)
            if (answer := self._to_be_filled[folder]) is not None:
                return answer
        return False

    @cached_property
    def _to_be_filled(self) -> dict[Path, bool | None]:
        """The answers so far. None for a folder that holds files, so that its subfolders decide."""
        return {}

    def _is_served_by_host(self, path: str) -> bool:
        """By a redirect, or as Netlify serves `a.html` at `a/`."""
        bare = path.rstrip("/")
        is_file = self.site.by_address(Page("", ""), "./" + urls.escape(bare)).reach is not Reach.MISSING
        if is_file and self.generator.exists(self.generator.folder / "netlify.toml"):
            return True
        return any(fnmatchcase(each, glob) for glob in self._moved for each in (bare, bare + "/"))

    @cached_property
    def _moved(self) -> set[str]:
        globs = (as_glob(old).lstrip("/") for old, _ in host_redirects(self.generator, self.published_folders()))
        return {glob for glob in globs if glob.strip("*/")}  # "/*" catches only errors

    @cached_property
    def _tops(self) -> set[str]:
        return {page.address.partition("/")[0] for page in self.site.pages.values()}

    @cached_property
    def _template_ids(self) -> set[str]:
        project = self.generator
        paths = (folder / name for folder in self.template_folders() for name in project.files_in(folder))
        texts = (project.read_included(path).text or "" for path in paths if path.suffix in (".html", ".hbs"))
        return {name for text in texts for name in re.findall(r"""\sid=["']([\w:.-]+)["']""", text)}

    @cached_property
    def _guessed(self) -> set[str]:
        """The last parts of the addresses that are guesses, as those parts are the likeliest to be right."""
        pages = (page for page in self.site.pages.values() if not page.is_address_known)
        return {bare_path(page.address).rpartition("/")[2] for page in pages if self.generator.builds(page)}


def is_local(href: str) -> bool:
    """Whether it is a plain path, which names neither a host nor only a fragment."""
    return re.match(r"$|[#?]|//|[a-zA-Z][\w+.-]*:", href) is None and not has_macro(href)
