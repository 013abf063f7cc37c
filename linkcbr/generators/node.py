"""What the generators that run on Node.js share: a configuration that is code, and routes that only a build knows."""

import fnmatch
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec.structs import replace

from linkcbr import hrefs, urls
from linkcbr.errors import LinkcbrError
from linkcbr.formats.markdown.dialect import Included
from linkcbr.formats.markdown.front_matter import FrontMatter, body_start, read_front_matter
from linkcbr.formats.values import parse_language
from linkcbr.generators.base import Generator, Pages, menu_entries
from linkcbr.generators.data import Table, parse_data, table_of, text_of
from linkcbr.generators.hosting import as_glob, host_redirects
from linkcbr.generators.javascript.literals import Script, parts_of
from linkcbr.generators.links import Links, Spelling, not_checked
from linkcbr.model import Kind, Page
from linkcbr.names import bare_path, folder_of
from linkcbr.site import Destination, Reach
from linkcbr.sources import beside

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

MIN_EXAMPLES = 3  # working links that show how a site is built, where its configuration does not
MAX_STRAY_LINKS = 5  # that may lead nowhere on a small site without showing anything

Own = TypeVar("Own", bound="NodeGenerator")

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
        if self.generator.dialect.are_ids_known:
            return None if heading and heading.level == 1 else name  # themes show a title without its id
        words = target.words(heading) if heading else ""
        is_plain = _PLAIN_HEADING.fullmatch(words) and name == words.lower().replace(" ", "-")
        return name if (target.name, name) in self._linked_ids or (is_plain and self._do_ids_work) else None

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        return {} if self.are_addresses_misread else super().paths(page, target, own, other)

    @cached_property
    def are_addresses_misread(self) -> bool:
        """Whether most links that name a page from the top lead to none, as when code moves all the pages."""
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


class NodeGenerator(Generator):
    makes_pages = False  # a plugin may add folders of pages
    locales: tuple[str, ...] = ()  # the first parts of addresses below which the site stands in another language

    def __init__(self, folder: Path, *rest: Any) -> None:
        self.static: list[Path] = []  # the folders whose files are published as they are
        self.computed_routes: list[str] = []  # globs of the addresses that only a build could list
        self.moved: dict[str, str] = {}  # the redirects, from paths that may have placeholders
        super().__init__(folder, *rest)
        self.moved |= host_redirects(self, self.static)

    def read_script(self, path: Path | None = None) -> Script:
        """By default the configuration."""
        return Script(
            path or self.configuration_in(self.folder) or self.folder / self.configurations[0], self.read_text
        )

    def path_to(self, value: Any, default: str) -> Path:
        """A path that the configuration gives from the project's folder."""
        return beside(self.folder / "_", text_of(value, default))

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        page = source.read(self.address_in(source.name, source.front), source.front.text("title"), outline)
        is_draft = source.front.values.get("draft") is True
        meta = replace(page.meta, language=parse_language(self.language_of(page.name)) or page.meta.language)
        if meta.state == "draft" and not is_draft:  # by some other key, so it is built
            meta = replace(meta, state=None, is_target=False, is_unlisted=True)
        return replace(page, meta=meta)

    def address_in(self, name: str, front: FrontMatter) -> str:
        """The address of a page with this front matter."""
        raise NotImplementedError

    def address_of(self, name: str) -> str:
        return self.address_in(name, FrontMatter({}))

    def names_at(self, path: str) -> Iterable[str]:
        """The names that a page would most likely have, to be published at this path."""
        return (path + ending for ending in (".md", ".mdx", "/index.md", "/index.mdx") if path)

    def language_of(self, name: str) -> str | None:
        return None

    def builds(self, page: Page) -> bool:
        return page.meta.state != "draft"

    def generated(self, pages: Pages) -> Iterable[str]:
        yield "404.html"
        yield from (route for route in self.computed_routes if "*" not in route)
        for folder in self.static:
            yield from self.files_in(folder)

    def redirects(self, pages: Pages) -> dict[str, str]:
        """Those that lead straight to a page. A link to any other is not checked."""
        names = {bare_path(page.address): name for name, page in pages.items()} if self.moved else {}
        found = super().redirects(pages)
        for old, new in self.moved.items():
            path, sign, fragment = new.partition("#")
            if "*" not in as_glob(old) and (name := names.get(bare_path(urls.unescape(path).lstrip("/")))):
                found[urls.unescape(old).lstrip("/")] = urls.escape(name) + sign + fragment
        return {old: new for old, new in found.items() if old and old not in pages}

    def menu_of(self, pages: Pages, addresses: Iterable[str], is_whole: bool) -> list[str]:
        """The menu that links to these addresses, and unless `is_whole` to others that are not known."""
        paths = {bare_path(urls.unescape(re.split("[#?]", address)[0]).lstrip("/")) for address in addresses}
        listed = menu_entries(name for name, page in pages.items() if bare_path(page.address) in paths)
        return listed if is_whole else [*listed, hrefs.UNKNOWN]

    def read_partial(self, *paths: Path) -> Included:
        """As `read_included`, without the front matter."""
        paths, text = self.read_included(*paths)
        return Included(paths, text and text[body_start(text, self.dialect) :])

    def front_matter_of(self, path: Path) -> FrontMatter:
        """Of a template that makes a page which linkcbr does not read."""
        with suppress(LinkcbrError):
            return read_front_matter(self.read_text(path), self.dialect)
        return FrontMatter({})


def manifest_in(folder: Path) -> Table:
    """What package.json holds, if anything."""
    with suppress(OSError, ValueError, RecursionError):
        return table_of(parse_data((folder / "package.json").read_text("utf-8-sig"), ".json"))
    return {}


def packages_of(manifest: Table) -> set[str]:
    return {*table_of(manifest.get("dependencies")), *table_of(manifest.get("devDependencies"))}


def values_at(value: Any, *keys: str) -> Iterator[Any]:
    """What any of these keys has, at any depth."""
    return (part[key] for part in parts_of(value) if isinstance(part, dict) for key in keys if key in part)


def list_of(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def as_folder(*parts: str) -> str:
    """The parts as one path without a first slash, and unless it is empty with a last one."""
    return "".join(f"{step}/" for part in parts for step in part.split("/") if step not in ("", "."))


def site_address(host: Any, base: Any) -> str:
    """From the literals among a configuration's URL and base path."""
    origin = re.match(r"https?://[^/\s]+(?=/|$)", text_of(host))
    path = "/" + as_folder(re.sub(r"^https?://[^/]*", "", text_of(base)))
    return origin[0] + path if origin and urls.join(origin[0], "") else path


def expanded(globs: Iterable[str]) -> list[str]:
    """Globs as Node's libraries read them, written as in .gitignore: `{a,b}` is spelt out, and all start at the top."""
    found, pending = [], list(globs)
    while pending and len(found) < 1000:
        glob = pending.pop()
        if choice := re.search(r"\{([^{}]*)\}", glob):
            pending += [glob[: choice.start()] + each + glob[choice.end() :] for each in choice[1].split(",")]
        elif not glob.startswith("!"):
            found.append("/" + glob.removeprefix("./").lstrip("/"))
    return found
