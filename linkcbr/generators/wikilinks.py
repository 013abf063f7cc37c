"""Following `[[wikilinks]]`, which name a page by the end of its path, in any case."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache
from itertools import islice

from linkcbr import hrefs, urls
from linkcbr.generators.links import Spelling
from linkcbr.model import Kind, Page
from linkcbr.names import folder_of, is_markdown_name
from linkcbr.site import Destination, Reach
from linkcbr.text.languages import is_language

SAMPLED_LINKS = 500


class Wikilinks:
    def __init__(self, pages: Mapping[str, Page], files: Iterable[str]) -> None:
        self._pages, self._files = pages, files
        self._named = cache(self._look_up)  # the pages of a folder link to the same few

    @cached_property
    def are_used(self) -> bool:
        """Whether enough double brackets name a page to show that they are links here."""
        links = ((page, *hrefs.split_tag(href)) for page in self._pages.values() for href in page.hrefs)
        sample = islice(((page, target) for page, form, target in links if form == hrefs.WIKI), SAMPLED_LINKS)
        found = [self.resolve(page, target.partition("#")[0]).reach for page, target in sample]
        return bool(found) and 2 * found.count(Reach.MISSING) <= len(found)

    def resolve(self, page: Page, target: str) -> Destination:
        """Of several pages that fit, the one beside `page` wins, and then the one with the shortest name."""
        path, *sections = map(str.strip, target.split("#"))
        name = self._named(folder_of(page.name), path) if path else page.name
        if name is None:
            return Destination(Reach.MISSING, path)
        if name not in self._pages:
            return Destination(Reach.FILE, name)
        return Destination(Reach.PAGE, name, self.id_of(self._pages[name], sections[-1]) if sections else "")

    def telling_parts(self, page: Page, name: str) -> int:
        """How many of its last parts tell the file from all others, in a link on `page`."""
        parts = _key(name).split("/")
        folder, counts = folder_of(page.name), range(1, len(parts))
        return next((n for n in counts if len(self._ending_in(folder, "/".join(parts[-n:]))) < 2), len(parts))

    @staticmethod
    def id_of(page: Page, heading: str) -> str:
        """The id of the section that a link names by its heading's words."""
        letters = _letters(heading)
        return next((name for name in page.ids if _letters(name) == letters), heading)

    def fragment(self, target: Page, name: str, spelling: Spelling) -> str | None:
        """See `Links.fragment`."""
        return self.heading(target, name) if hrefs.split_tag(spelling.wrapper.before)[0] == hrefs.WIKI else name

    def heading(self, page: Page, fragment: str) -> str | None:
        """The reverse of `id_of`, without the signs that a wikilink cannot hold."""
        blocks = (page.blocks[anchor.block] for anchor in page.anchors if anchor.id == fragment)
        words = next((page.words(block) for block in blocks if block.kind is Kind.HEADING), "")
        words = " ".join(re.sub(r"[#|^:\\\[\]]|%%", " ", words).split())
        return words if words and self.id_of(page, words) == fragment else None

    def _look_up(self, folder: str, path: str) -> str | None:
        beside = _key(posixpath.normpath(folder + path))
        exact = [beside] if path.startswith(".") else [_key(path.lstrip("/")), beside]
        for key in exact:
            if (named := self._by_ending.get(key)) and _key(named[0]) == key:
                return named[0]
        return next(iter(self._ending_in(folder, exact[0])), None)

    def _ending_in(self, folder: str, key: str) -> list[str]:
        """A translation in a folder of its own is a wiki of its own."""
        named, (top, slash, _) = self._by_ending.get(key, []), folder.partition("/")
        if len(named) > 1 and slash and is_language(re.split("[-_]", top)[0]):
            return [name for name in named if name.startswith(top + slash)] or named
        return named

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in sorted([*self._pages, *self._files], key=lambda name: (name.count("/"), len(name), name)):
            parts = _key(name).split("/")
            for cut in range(len(parts)):
                found.setdefault("/".join(parts[cut:]), []).append(name)
        return found


@lru_cache(maxsize=50_000)
def _key(path: str) -> str:
    """Some wikis store a name's spaces as hyphens."""
    stem = posixpath.splitext(path)[0] if is_markdown_name(path) else path
    return urls.composed(stem).casefold().replace(" ", "-")


@lru_cache(maxsize=50_000)
def _letters(text: str) -> str:
    return re.sub(r"[^\w^]|_", "", urls.composed(text).casefold())
