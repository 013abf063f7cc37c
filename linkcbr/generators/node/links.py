"""Following a link on a site whose code may add routes or change ids."""

import fnmatch
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TypeVar

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.generators.hosting import as_glob
from linkcbr.generators.links import Links, Spelling, Start, not_checked
from linkcbr.generators.node.generator import NodeGenerator
from linkcbr.model import Kind, Page
from linkcbr.names import bare_path, folder_of
from linkcbr.site import Destination, Reach

MIN_EXAMPLES = 3  # working links that show how a site is built, where its configuration does not
MAX_STRAY_LINKS = 5  # that may lead nowhere on a small site without showing anything

Own = TypeVar("Own", bound=NodeGenerator)

_PLAIN_HEADING = re.compile(r"[A-Z]?[a-z]+(?: [A-Z]?[a-z]+)*")  # of which every usual rule makes the same id


class NodeLinks(Links[Own]):
    def by_route(self, page: Page, href: str) -> Destination:
        """As `Site.by_address`, but a link is missing only if no code or host could serve it."""
        found = self.served(page, href)
        if found.reach is not Reach.MISSING:
            return found
        locale, _, plain = found.target.partition("/")
        if locale in self.generator.locales and self.at(plain).reach is not Reach.MISSING:
            return Destination(Reach.FILE, found.target)  # an untranslated page is shown in the default language
        # Authors write the site's own host for what lies beside the generator's pages.
        is_unsure = urls.has_host(href) or not (page.is_address_known or href.startswith("/"))
        paths = (found.target, plain) if locale in self.generator.locales else (found.target,)
        return not_checked(href) if is_unsure or any(map(self._may_be_computed, paths)) else found

    def served(self, page: Page, href: str) -> Destination:
        """Hosts add a last slash to an address, or take it away."""
        found = self.site.by_address(page, href)
        if found.reach is Reach.MISSING and (path := found.target):
            other = self.at(path[:-1] if path[-1] == "/" else path + "/")
            return found if other.reach is Reach.MISSING else replace(other, fragment=found.fragment)
        return found

    def at(self, address: str) -> Destination:
        return self.site.by_address(Page("", ""), "./" + urls.escape(address))

    def fragment(self, target: Page, name: str, spelling: Spelling) -> str | None:
        """Where ids are guessed, only one that a link has already, or one on which all the usual rules agree."""
        blocks = [target.blocks[anchor.block] for anchor in target.anchors if anchor.id == name and anchor.block >= 0]
        heading = next((block for block in blocks if block.kind is Kind.HEADING), None)
        if self.generator.dialect.are_ids_known or self.is_built:
            return None if heading and heading.level == 1 else name  # themes show a title without its id
        words = target.words(heading) if heading else ""
        is_plain = _PLAIN_HEADING.fullmatch(words) and name == words.lower().replace(" ", "-")
        return name if (target.name, name) in self._linked_ids or (is_plain and self._do_ids_work) else None

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        """A full URL would lead away from a preview, and from a copy of the site in another language or version."""
        found = {} if self.are_addresses_misread else super().paths(page, target, own, other)
        return {spelling: path for spelling, path in found.items() if spelling.start is not Start.FULL}

    @property
    def is_built(self) -> bool:
        """Whether the built site was read, so that every address and id is known."""
        return self.site.resolver is None

    @cached_property
    def are_addresses_misread(self) -> bool:
        """Whether most links that name a page from the top lead to none, as when code moves all the pages."""
        if self.is_built:
            return False
        rooted = {href: page for page, href in self.written() if re.fullmatch(r"/[^.#]+(?:\.html)?(?:#.*)?", href)}
        places = {(found.reach, found.target) for found in (self.follow(page, href) for href, page in rooted.items())}
        failing = sum(reach not in (Reach.PAGE, Reach.FILE) for reach, _ in places)
        return failing > max(MAX_STRAY_LINKS, len(places) // 2)

    def written(self) -> Iterator[tuple[Page, str]]:
        """Each link of the site that has no host."""
        pages = self.site.pages.values()
        return ((page, href) for page in pages for href in page.hrefs if not urls.has_host(href))

    @cached_property
    def _linked_ids(self) -> set[tuple[str, str]]:
        places = (self.follow(page, href) for page, href in self.written() if "#" in href)
        return {(place.target, place.fragment) for place in places if place.reach is Reach.PAGE and place.fragment}

    @cached_property
    def _do_ids_work(self) -> bool:
        """Whether the site's links show that headings have ids of the usual kind."""
        found = sum(name in self.site.pages[target].ids for target, name in self._linked_ids)
        return found >= MIN_EXAMPLES and 2 * found > len(self._linked_ids)

    def _may_be_computed(self, path: str) -> bool:
        folder, (known, guessed) = folder_of(path.rstrip("/")), self._folders
        if guessed and (not folder or folder in guessed or folder not in known):
            return True
        if self.generator.makes_pages and folder and folder not in known:
            return True
        if any(self._computed_routes.match(each) for each in (path.rstrip("/"), path.rstrip("/") + "/")):
            return True
        return any(map(self.generator.is_made_before_build, self.generator.names_at(bare_path(path))))

    @cached_property
    def _folders(self) -> tuple[set[str], set[str]]:
        """Those that hold a page whose address is known, and those that hold one whose address is guessed."""
        folders: dict[bool, set[str]] = {True: set(), False: set()}
        for page in self.site.pages.values():
            folders[page.is_address_known].add(folder_of(page.address.rstrip("/")))
        return folders[True], folders[False]

    @cached_property
    def _computed_routes(self) -> re.Pattern[str]:
        project = self.generator
        moved = (as_glob(old).lstrip("/") for old in project.moved)
        globs = [*project.computed_routes, *(glob for glob in moved if glob.strip("*/"))]  # "/*" catches only errors
        return re.compile("|".join(fnmatch.translate(glob.replace("[", "[[]")) for glob in globs) or "(?!)")
