"""Following Hugo's links: addresses, `ref` and `relref`, and the paths that a render hook looks up."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.generators.hugo.content import UNREAD_SUFFIXES, key_of
from linkcbr.generators.links import Ending, Spelling, Start, not_checked
from linkcbr.generators.macros import Wrapper, has_macro, unwrap
from linkcbr.generators.themed import ThemedLinks, is_local
from linkcbr.model import Page
from linkcbr.names import bare_path, folder_of, is_markdown_name, is_page_name
from linkcbr.site import Destination, Reach

if TYPE_CHECKING:
    from linkcbr.generators.hugo.generator import Hugo  # noqa: F401 - named in the base class

_REF = r"""(?i)\{\{[<%]\s*(?:rel)?ref\s+(?:path\s*=\s*)?["`]?"""
_AMBIGUOUS = Destination(Reach.MISSING, "", why="several pages have this name")


class HugoLinks(ThemedLinks["Hugo"]):
    safe = (Spelling(Start.SLASH, Ending.SOURCE, Wrapper('{{% relref "', '" %}}')),)

    def resolve(self, page: Page, href: str) -> Destination:
        return (is_local(href) and self._by_hook(page, href)) or self.resolve_html(page, href)

    def resolve_html(self, page: Page, href: str) -> Destination:
        if has_macro(href):
            return self._by_shortcode(page, href)
        if not is_local(href):
            return self.by_address(page, href)
        project = self.generator
        if project.configuration.has_hosts and not page.is_address_known:
            return not_checked(href)
        is_prefixed = href[0] == "/" and project.prefixes_rooted_links
        found = self.by_address(page, self.site.base_url + href[1:] if is_prefixed else href)
        return not_checked(href) if found.reach is Reach.MISSING and self._may_be_resource(page, href) else found

    def may_exist(self, path: str) -> bool:
        project = self.generator
        language = next((code for code in project.configuration.languages if path.startswith(code + "/")), "")
        return language in project.content.borrowing or self._is_unseen(path.removeprefix(language + "/"))

    def template_folders(self) -> list[Path]:
        return [home / "layouts" for home in (self.generator.folder, *self.generator.configuration.themes) if home]

    def published_folders(self) -> list[Path]:
        configuration = self.generator.configuration
        return [mount.source for mount in (*configuration.content[:1], *configuration.static) if not mount.target]

    def name_in_links(self, name: str) -> str:
        return self.generator.content[name].path

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        found = super().paths(page, target, own, other)
        if own is None or other is None:
            return found
        own, path = urls.composed(self.name_in_links(own)), bare_path(self.name_in_links(other))
        return found | self._starts(Ending.STEM, path, own) | self._starts(Ending.STEM_FOLDER, path + "/", own)

    def _by_shortcode(self, page: Page, href: str) -> Destination:
        link = unwrap(href)
        if link is None or not re.fullmatch(_REF, link.wrapper.before) or "=" in link.wrapper.after:
            return not_checked(href)
        if found := self._page_named(page, link.target):
            return found
        path = link.target.partition("#")[0]
        return not_checked(href) if self._may_name_page(page, path) else Destination(Reach.MISSING, path)

    def _may_name_page(self, page: Page, path: str) -> bool:
        """Whether a path that names no page here could name one in a build."""
        content, keys = self.generator.content, self._keys(page, path)
        is_unseen = any(self._is_unseen(key) or self.is_supplied(key + "/") for key in keys)
        return is_unseen or content[page.name].language in content.borrowing

    def _by_hook(self, page: Page, href: str) -> Destination | None:
        """None if the link is published as it is written."""
        project = self.generator
        if f'"{href}"' in project.link_hook:  # it gives this word a meaning of its own
            return not_checked(href)
        if project.looks_up_links is False:
            return None
        found = self._page_named(page, href.removeprefix("./"))
        if found is None or found.reach is Reach.MISSING:
            path = href.partition("#")[0]
            return not_checked(href) if is_markdown_name(path) and self._may_name_page(page, path) else None
        if project.looks_up_links or self._relies_on_hook:
            return found
        return not_checked(href) if self.site.by_address(page, href).reach is not Reach.PAGE else None

    @cached_property
    def _relies_on_hook(self) -> bool:
        def needs_hook(page: Page, href: str) -> bool:
            return self.site.by_address(page, href).reach is not Reach.PAGE and bool(self._page_named(page, href))

        return self.is_habit(needs_hook)

    def _page_named(self, page: Page, reference: str) -> Destination | None:
        """As `GetPage` finds it: beside the page, then from the top, and then by its name alone."""
        path, _, fragment = reference.partition("#")
        path, language = urls.unescape(path.partition("?")[0]), self.generator.content[page.name].language
        stem, suffix = posixpath.splitext(path)
        if stem.lower().endswith(f".{language}"):
            path = stem[: -len(language) - 1] + suffix
        tree = self._trees[language]
        found = next((tree[key] for key in self._keys(page, path) if key in tree), None)
        if not path:
            found = Destination(Reach.PAGE, page.name)
        elif found is None and "/" not in path.rstrip("/"):
            found = self._by_last_part.get((language, key_of(path)))
        return found and replace(found, fragment=urls.unescape(fragment))

    def _keys(self, page: Page, path: str) -> list[str]:
        place = self.generator.content[page.name]
        folder = posixpath.dirname(place.path)
        beside = (
            [folder, posixpath.dirname(folder)] if place.stem == "index" and not path.startswith("..") else [folder]
        )
        starts = [""] if path.startswith("/") else beside if path.startswith(".") else [*beside, ""]
        return [key_of(posixpath.normpath(f"/{start}/{path}")) for start in starts]

    @cached_property
    def _trees(self) -> dict[str, dict[str, Destination]]:
        """For each language, what each key leads to."""
        project = self.generator
        trees: dict[str, dict[str, Destination]] = defaultdict(dict)
        for place, address in project.listings(self.site.pages).items():
            trees[place.language][place.key] = Destination(Reach.FILE, address)
        for name in self.site.files:
            if (is_page_name(name) or name.endswith(UNREAD_SUFFIXES)) and (own := project.content.place_of(name)):
                trees[own.language].setdefault(own.key, Destination(Reach.FILE, name))
        for page in sorted(self.site.pages.values(), key=project.builds):
            place = project.content[page.name]
            trees[place.language][place.key] = Destination(Reach.PAGE, page.name)
        return trees

    @cached_property
    def _by_last_part(self) -> dict[tuple[str, str], Destination]:
        found: dict[tuple[str, str], Destination] = {}
        for language, tree in self._trees.items():
            for key, place in tree.items():
                is_page = place.reach is Reach.PAGE and self.generator.builds(self.site.pages[place.target])
                if is_page and found.setdefault(at := (language, key.rpartition("/")[2]), place) is not place:
                    found[at] = _AMBIGUOUS
        return found

    def _is_unseen(self, key: str) -> bool:
        """What fills a folder hardly adds to a subfolder that has pages of its own."""
        folder, path = folder_of(key.rstrip("/")), key.rstrip("/") + "/"
        is_among_own = folder in self._folders and folder not in self._unseen
        return path in self._unseen or (path.startswith(self._unseen) and not is_among_own)

    @cached_property
    def _folders(self) -> set[str]:
        pages = self.site.pages.values()
        paths = (path for page in pages for path in (page.address.rstrip("/"), self.generator.content[page.name].key))
        return set(map(folder_of, paths))

    @cached_property
    def _unseen(self) -> tuple[str, ...]:
        """The folders whose pages come from a module, a content adapter or a taxonomy's pattern."""
        project = self.generator
        adapters = [project.content[name].path for name in self.site.files if name.endswith("_content.gotmpl")]
        folders = [*project.content.unseen, *(path.removesuffix("_content.gotmpl") for path in adapters)]
        mounted = (key_of(folder) for folder in folders)
        return (*(key and key + "/" for key in mounted), *project.term_folders())

    def _may_be_resource(self, page: Page, href: str) -> bool:
        """Whether it names a file that a theme may bring, or that a hook may find beside the page or in assets/."""
        project, path = self.generator, urls.unescape(re.split("[#?]", href)[0])
        if is_page_name(path) or not re.search(r"\.[a-zA-Z]\w{1,4}$", path):
            return False
        is_beside = self.site.by_file(page, href).reach is Reach.FILE
        if None in project.configuration.themes:
            return is_beside or (not path.startswith(".") and "/" in path)
        return project.looks_up_files and (is_beside or path.removeprefix("./").lstrip("/") in self._resources)

    @cached_property
    def _resources(self) -> set[str]:
        project = self.generator
        return {*project.assets(), *self.site.files, *(project.content[name].path for name in self.site.files)}
