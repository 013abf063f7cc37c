"""A folder of Markdown with no generator that linkcbr knows, read as a code host shows it."""

import posixpath
import re
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec.structs import replace

from linkcbr import hrefs, urls
from linkcbr.formats.markdown.dialect import Dialect
from linkcbr.formats.markdown.rules.mdx import MDX
from linkcbr.formats.markdown.rules.wiki import WIKI_RULES, wikilink_around
from linkcbr.generators.base import USUAL_RULES, Generator, Pages, menu_entries
from linkcbr.generators.links import BY_ADDRESS, BY_FILE, Ending, Links, Spelling, Start, not_checked
from linkcbr.generators.macros import unwrap
from linkcbr.generators.wikilinks import Wikilinks
from linkcbr.model import Page
from linkcbr.names import DOCS_FOLDERS, FIXTURES, folder_of, is_about_the_project, is_markdown_or_mdx, published_address
from linkcbr.site import Destination, Reach, Site

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

MIN_ADDRESSES = 3  # that show a folder to be published
SURE_SHARE = 0.9

_HOSTS_FRAGMENT = r"readme(?:-ov-file)?|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?"
_README = r"(?i)(?<![^/])readme(?=\.\w+$)"


class RepositoryLinks(Links["Repository"]):
    def __init__(self, site: Site, generator: "Repository") -> None:
        super().__init__(site, generator)
        self._is_published = generator.is_published(site.pages)
        self.safe = () if self._is_published else BY_FILE

    @property
    def safe_when_built(self) -> tuple[Spelling, ...]:
        """Most generators leave `.md` as it is, and may show a page's text at more than one address."""
        return (Spelling(Start.ROOTED, Ending.FOLDER), *BY_ADDRESS)

    def resolve(self, page: Page, href: str) -> Destination:
        form, target = hrefs.split_tag(href)
        if form == hrefs.WIKI:
            found = self._wikilinks.resolve(page, target)
            return found if found.reach is not Reach.MISSING or self._wikilinks.are_used else not_checked(href)
        if (link := unwrap(href)) is None:
            return not_checked(href)
        found = self._by_path(page, link.target)
        if found.reach is Reach.PAGE:
            found = self._with_hosts_fragments(found)
            is_unsure = found.fragment and not self._has_fragment(found) and not self._are_ids_right
            return replace(found, fragment="") if is_unsure else found
        if found.reach is not Reach.MISSING:
            return found
        if urls.has_host(link.target):  # the site's own address is only inferred, and may serve more than these pages
            return not_checked(href)
        is_sure = is_markdown_or_mdx(found.target) or not self._is_published or self._are_addresses_right
        return found if is_sure and not link.wrapper.before else not_checked(href)

    def fragment(self, target: Page, name: str, spelling: Spelling) -> str | None:
        return self._wikilinks.fragment(target, name, spelling) if self._are_ids_right else None

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        found, count = super().paths(page, target, own, other), self._wikilinks.telling_parts(page, target.name)
        for spelling in [each for each in found if each.start is Start.LAST and count > 1]:
            whole = found.get(spelling._replace(start=Start.TOP), "")
            found[spelling] = "/".join(whole.split("/")[-count:]) if self.generator.finds_by_ending else whole
        return found

    def _by_path(self, page: Page, href: str) -> Destination:
        """As a file or folder of the repository, or else at the address that most generators would give it."""
        if urls.has_host(href):
            return self.site.by_address(page, href)
        found, project = self.site.by_file(page, href), self.generator
        if found.reach is not Reach.MISSING:
            return found
        if readme := self._readmes.get(found.target):
            return Destination(Reach.PAGE, readme, found.fragment)
        is_rooted = href.lstrip().startswith("/")
        if is_rooted or not is_markdown_or_mdx(found.target):
            shown = self.site.by_address_or_name(page, href)
            if shown.reach in (Reach.PAGE, Reach.FILE):
                return shown
        if project.exists((project.checkout if is_rooted else project.root) / found.target):
            return Destination(Reach.FILE, found.target)
        # Above the top lie the host's own pages, such as ../../issues.
        is_above = found.target.startswith("../") and project.root.resolve() == project.checkout
        return not_checked(href) if is_above and not is_markdown_or_mdx(found.target) else found

    def _with_hosts_fragments(self, found: Destination) -> Destination:
        ids, fragment = self.site.pages[found.target].ids, found.fragment.removeprefix("user-content-")
        if not fragment or found.fragment in ids:
            return found
        if re.fullmatch(_HOSTS_FRAGMENT, fragment):
            return replace(found, fragment="")
        return replace(found, fragment=fragment.lower() if fragment.lower() in ids else fragment)

    def _has_fragment(self, found: Destination) -> bool:
        return found.fragment in self.site.pages[found.target].ids

    @cached_property
    def _are_ids_right(self) -> bool:
        """Whether headings have GitHub's ids. Under an unknown generator only the site's own links can show that."""
        if not self._is_published or self._wikilinks.are_used:
            return True
        links = (self._by_path(page, href) for page in self.site.pages.values() for href in page.hrefs if "#" in href)
        working = [self._has_fragment(found) for found in links if found.reach is Reach.PAGE and found.fragment]
        return bool(working) and sum(working) >= SURE_SHARE * len(working)

    @cached_property
    def _are_addresses_right(self) -> bool:
        """Whether so many links work at the addresses that were guessed that the guess is the generator's rule."""
        links = [(page, href) for page in self.site.pages.values() for href in page.hrefs if _is_address(href)]
        working = sum(self._by_path(page, href).reach is not Reach.MISSING for page, href in links)
        return not self.generator.publisher and working >= SURE_SHARE * len(links)

    @cached_property
    def _readmes(self) -> dict[str, str]:
        """The page that each folder shows."""
        return {posixpath.dirname(name) or ".": name for name in self.site.pages if re.search(_README, name)}

    @cached_property
    def _wikilinks(self) -> Wikilinks:
        return Wikilinks(self.site.pages, self.site.files)


class Repository(Generator):
    name = "Markdown"
    links: ClassVar[type[Links[Any]]] = RepositoryLinks
    dialect = Dialect(
        (*WIKI_RULES, *USUAL_RULES), is_githubs=True, has_ids_in_html=True, link_forms={hrefs.WIKI: wikilink_around}
    )
    mdx: Dialect | None = MDX
    finds_by_ending = True  # `[[b/c]]` finds a/b/c.md
    _others: frozenset[str] = frozenset()  # the folders of projects that lie in it

    def configure(self) -> None:
        from linkcbr.generators import discovery  # which lists this class

        if unread := discovery.unread_generator_of(self.folder):
            kind, project = unread
            self.publisher, self.usual_output = kind.name, project / kind.output if kind.output else None
        others = discovery.projects_below(self.folder, self.sources)
        self._others = frozenset(f"{each.relative_to(self.folder).as_posix()}/" for each in others)

    def skips(self, folder: str) -> bool:
        *above, own, _ = folder.split("/")
        return folder in self._others or (own in FIXTURES and set(above).isdisjoint(DOCS_FOLDERS))

    def address_of(self, name: str) -> str:
        return published_address(re.sub(_README, "README", name), as_folder=True)

    def complete(self, pages: Pages) -> Pages:
        """A docs folder is often published by itself, so no link is proposed that would lead out of it."""
        if 2 * sum(name.startswith(("docs/", "doc/")) for name in pages) < len(pages):
            return pages
        outside = (page for name, page in pages.items() if not name.startswith(("docs/", "doc/")))
        return pages | {page.name: replace(page, meta=replace(page.meta, is_target=False)) for page in outside}

    def menu(self, pages: Pages) -> list[str] | None:
        """A wiki lists all its pages, and a code host only the few that are about the project."""
        if Wikilinks(pages, ()).are_used:
            return menu_entries(pages)
        return None if self.is_published(pages) else menu_entries(filter(_is_shown_by_host, pages))

    def is_published(self, pages: Pages) -> bool:
        """Whether some generator makes a site of this folder, as when its links name addresses rather than files."""
        links = [(page, href) for page in pages.values() for href in page.hrefs if not urls.has_host(href)]
        files = sum(is_markdown_or_mdx(href.partition("#")[0]) for _, href in links)
        paths = (posixpath.join("/", folder_of(page.name), href) for page, href in links if _is_address(href))
        enough = max(MIN_ADDRESSES, files + 1)
        addresses = (path for path in paths if self.sources.stamp(f"{self.root}{path.partition('#')[0]}") is None)
        return self.publisher is not None or len(list(islice(addresses, enough))) == enough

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


def _is_address(href: str) -> bool:
    """Whether it is a path within the site that could only be a page's address, or a folder."""
    path = href.partition("#")[0]
    return bool(path) and not urls.has_host(path) and posixpath.splitext(path)[1] in ("", ".html")


def _is_shown_by_host(name: str) -> bool:
    return "/" not in name and is_about_the_project(name)
