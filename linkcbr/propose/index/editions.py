"""A site in several languages or versions is several editions, each learnt and linked by itself."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from msgspec import Struct

from linkcbr.model import Kind, Page
from linkcbr.site import Reach, Site, is_error_page
from linkcbr.text.languages import guess_language, is_language

_VERSION = re.compile(r"v?\d+(?:\.(?:\d+|x))*|latest|stable|current|dev|devel|next|nightly|main|master")
_NEWEST = ("stable", "latest", "current")
_LISTING = re.compile(r"(?:^|/)(?:archives?|categor(?:y|ies)|tags?|page(?=/\d))/")  # as blogs generate them
_YEAR = re.compile(r"(?:19|20)\d\d")


class Edition(Struct, frozen=True):
    language: str | None
    versions_behind: int = 0


class Editions:
    def __init__(self, site: Site, language: str | None) -> None:
        pages = [page for page in site.pages.values() if is_learnt(site, page)]
        self._language_folders = _parallel_folders(pages, lambda name: is_language(re.split("[-_]", name)[0]))
        self._version_folders = _parallel_folders(pages, _is_version)
        declared = Counter(page.meta.language for page in pages if page.meta.language)
        undeclared = [page for page in pages if not self._declared(page)]
        guessed = guess_language(_sample_words(undeclared)) if undeclared and not language else None
        # A page that names no language on a site that does is most often just a page without the theme.
        is_mostly_declared = declared.total() > len(undeclared)
        usual = declared.most_common(1)[0][0] if declared else None
        self._default = language or (usual if is_mostly_declared and guessed not in declared else guessed or usual)
        self.pages: dict[Edition, list[Page]] = defaultdict(list)
        # By address, so that a site is learnt in the same order from its Markdown as from its HTML.
        for page in sorted(pages, key=lambda page: page.address.removesuffix("index.html")):
            self.pages[self.of(page)].append(page)

    def of(self, page: Page) -> Edition:
        versions = _folder_of(page, self._version_folders)
        behind = sorted(versions[1], key=version_order, reverse=True).index(versions[0]) if versions else 0
        return Edition(self._declared(page) or self._default, behind)

    def _declared(self, page: Page) -> str | None:
        """A language folder wins over the page's own word, which themes often leave at "en"."""
        folder = _folder_of(page, self._language_folders)
        return folder[0].lower().replace("_", "-") if folder else page.meta.language


def version_order(version: str) -> tuple[bool, list[int], str]:
    """A key that sorts the newest version last."""
    return version in _NEWEST, [int(number) for number in re.findall(r"\d{1,9}", version)], version


def is_learnt(site: Site, page: Page) -> bool:
    """Whether the page has text of its own: no redirect, copy, error page or generated listing."""
    if _LISTING.search(page.address) and all(block.kind is not Kind.PROSE for block in page.blocks):
        return False
    return bool(page.text) and not site.is_redirect(page.name) and not (is_error_page(page) or original_of(site, page))


def may_be_target(page: Page, now: float) -> bool:
    """Whether links to the page may be proposed."""
    meta = page.meta
    if meta.noindex or not meta.is_target or meta.state == "draft":
        return False
    return meta.expires is None or meta.expires > now


def may_be_source(site: Site, page: Page) -> bool:
    """Whether the page may get proposals."""
    return page.meta.is_source and is_learnt(site, page)


def original_of(site: Site, page: Page) -> str | None:
    """If `page` is a copy, the page that its canonical link names."""
    found = site.resolve(page, page.meta.canonical) if page.meta.canonical else None
    if found is None or found.reach is not Reach.PAGE or found.target == page.name:
        return None
    original = site.pages[found.target]
    is_mistake = original is site.home and page.title != original.title  # some themes give every page that one
    return None if is_mistake else original.name


def _is_version(name: str) -> bool:
    return _VERSION.fullmatch(name) is not None and not _YEAR.fullmatch(name)


def _parallel_folders(pages: list[Page], is_edition: Callable[[str], bool]) -> dict[str, set[str]]:
    """For each folder, those of its subfolders that are named like editions and share pages with one another."""
    below: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for page in pages:
        parts = page.name.split("/")
        for depth, name in enumerate(parts[:-1][:3]):
            if is_edition(name):
                below["/".join(parts[:depth])][name].add("/".join(parts[depth + 1 :]))
    parallel = {}
    for parent, folders in below.items():
        counts = Counter(rest for names in folders.values() for rest in names)
        shared = {rest for rest, count in counts.items() if count > 1 and not rest.startswith("index.")}
        if any(3 * len(rests & shared) >= len(rests) for rests in folders.values()):
            parallel[parent] = {name for name, rests in folders.items() if rests & shared}
    return parallel


def _folder_of(page: Page, parallel: dict[str, set[str]]) -> tuple[str, set[str]] | None:
    parts = page.name.split("/") if parallel else []
    for depth, name in enumerate(parts[:-1]):
        if name in (siblings := parallel.get("/".join(parts[:depth]), set())):
            return name, siblings
    return None


def _sample_words(pages: list[Page]) -> Iterable[str]:
    for page in pages[:: len(pages) // 50 + 1]:
        for block in [block for block in page.blocks[:20] if block.kind is not Kind.CODE]:
            yield from page.words(block).lower().split()[:100]
