"""How Docusaurus follows a link: by file within one plugin, and otherwise by address."""

import posixpath
import re
from collections.abc import Hashable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.generators.links import Ending, Spelling, Start, not_checked, relative_path
from linkcbr.generators.node.links import NodeLinks
from linkcbr.model import Page
from linkcbr.names import folder_of
from linkcbr.site import Destination, Reach
from linkcbr.sources import beside

if TYPE_CHECKING:
    from linkcbr.generators.docusaurus.generator import Docusaurus  # noqa: F401

_ASSET = re.compile(r"\.(?!html?$)[a-zA-Z]\w{0,7}$")


class DocusaurusLinks(NodeLinks["Docusaurus"]):
    safe = (
        Spelling(Start.DOTTED, Ending.SOURCE),
        Spelling(Start.SLASH, Ending.SOURCE),
        Spelling(Start.SLASH, Ending.FILE),
    )

    def resolve(self, page: Page, href: str) -> Destination:
        path = urls.unescape(re.split("[#?]", href)[0])
        if urls.has_host(href) or not path:
            return self.by_route(page, href)
        if path.endswith((".md", ".mdx")):
            key = (self.generator.place_of(page.name)[0], folder_of(page.name), page.includes, path)
            found = self._files.get(key) or self._files.setdefault(key, self._by_file(page, path))
            return replace(found, fragment=urls.unescape(href.partition("#")[2]))
        if (
            _ASSET.search(path)
            and not path.startswith("/")
            and any(map(self.generator.exists, self._files_meant(page, path)))
        ):
            return Destination(Reach.FILE, path)
        return self.resolve_html(page, href)

    def resolve_html(self, page: Page, href: str) -> Destination:
        project, locale = self.generator, self.generator.place_of(page.name)[0].locale
        base = project.base + f"{locale}/" * bool(locale)
        if href.startswith("/") and not href.startswith(("//", base)):
            href = base + href[1:]
        return self.by_route(page, href)

    def served(self, page: Page, href: str) -> Destination:
        """A link into the released version counts as one to the same page of the docs that are being written."""
        project, found = self.generator, super().served(page, href)
        locale, _, plain = found.target.partition("/")
        is_translated = locale in project.locales
        released = found.reach is Reach.MISSING and project.released_at(plain if is_translated else found.target)
        if not released:
            return found
        living, fragment = self.site.pages.get(released.living), found.fragment
        outline = project.outline_of(released) if fragment and not is_translated else None
        if outline and fragment not in outline.ids and not outline.has_unseen_ids:
            return replace(found, why="no such fragment in the released version")
        if is_translated or not (living and project.builds(living)) or (fragment and fragment not in living.ids):
            return Destination(Reach.FILE, found.target)
        return Destination(Reach.PAGE, living.name, fragment)

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        project = self.generator
        if own is None or other is None:
            return super().paths(page, target, own, other)
        (here, own_name), (there, name) = project.place_of(own), project.place_of(other)
        is_near = here.options is there.options and here.locale == there.locale
        if not (is_near or self.is_built) and (
            release := project.release_of(other)
        ):  # a post or a page sends its readers to the release
            target = replace(target, address=release.address)
        found = super().paths(page, target, None, None)
        address = urls.composed(target.address).removeprefix(f"{there.locale}/" * bool(there.locale))
        for ending, path in ((Ending.FILE, address), (Ending.BARE, address.rstrip("/"))):
            found[Spelling(Start.SLASH, ending)] = "/" + path
        found[Spelling(Start.SLASH, Ending.FOLDER)] = posixpath.join("/", address, "")
        found = {} if self.are_addresses_misread else found
        if is_near and here.kind != "pages":  # whose links by file only the latest releases follow
            name = urls.composed(name)
            found = self._starts(Ending.SOURCE, name, urls.composed(own_name)) | found
            found.pop(Spelling(Start.FULL, Ending.SOURCE), None)
            from_site = relative_path(f"{there.folder.as_posix()}/{name}", f"{project.folder.as_posix()}/_")
            found[Spelling(Start.ROOTED, Ending.SOURCE)] = "/" + from_site
            if project.are_parted_by_translation(own, other):
                found = {spelling: path for spelling, path in found.items() if not re.match(r"\..*\.mdx?$", path)}
        return found

    @cached_property
    def _files(self) -> dict[Hashable, Destination]:
        """Where each path has led, from a folder and with a page's includes."""
        return {}

    def _by_file(self, page: Page, path: str) -> Destination:
        project, files, href = self.generator, self._files_meant(page, path), urls.escape(path)
        names = []
        for name in filter(None, map(project.name_of, files)):
            names.append(name)
            found = self.site.by_file(page, "/" + urls.escape(name))
            if found.reach is Reach.MISSING:
                continue
            if project.place_of(name)[0].options is project.place_of(page.name)[0].options:
                return found
            return Destination(Reach.MISSING, name, why="a link by file cannot leave its plugin; write the address")
        static = self.served(page, project.base + href.lstrip("/"))
        if static.reach is Reach.FILE and static.target not in self.site.unbuilt:
            return static
        if project.makes_pages and not any(project.exists(file.parent) for file in files):
            return not_checked(href)
        left_out = (self.site.by_file(page, "/" + urls.escape(name)) for name in names if name in self.site.unbuilt)
        return next(left_out, Destination(Reach.MISSING, names[0] if names else path))

    def _files_meant(self, page: Page, path: str) -> list[Path]:
        """In the order in which Docusaurus looks. A link in an imported file starts from that file."""
        project = self.generator
        section, own = project.place_of(page.name)[0], Path(project.path_of(page.name))
        near = [file.parent for file in (own, *(beside(own, included) for included in page.includes))]
        if path.startswith("@site/"):
            folders, path = [project.folder], path.removeprefix("@site/")
        elif path.startswith(("./", "../")):
            folders = near
        else:
            tops = [section.folder, project.original_of(section).folder, project.folder]
            folders = tops if path.startswith("/") else near + tops
        return [beside(folder / "_", path.lstrip("/")) for folder in dict.fromkeys(folders)]
