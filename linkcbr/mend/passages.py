"""Finding the text of a former page or section on the site as it is now."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from linkcbr.mend.model import Place
from linkcbr.model import Kind, Page
from linkcbr.site import Site
from linkcbr.text.words import words

MIN_CHARACTERS = 30  # a shorter block may stand anywhere by chance
MOVED = 0.5  # the share of a text that must be found in one place
ALIKE = 0.45  # the share of their words that a section and its renamed self have in common


class Passages:
    def __init__(self, site: Site) -> None:
        self._site = site

    def place_of(self, former: Page, blocks: range) -> Place | None:
        """Where most of these blocks stand now, word for word. That is a page's top if they are most of it."""
        texts = [text for _, text in _texts(former, blocks)]
        shares: Counter[str] = Counter()
        for text in texts:
            shares.update(dict.fromkeys(self._homes.get(text, ()), len(text)))
        (name, size), (_, second) = [*shares.most_common(2), ("", 0), ("", 0)][:2]
        if size <= MOVED * sum(map(len, texts)) or second == size:
            return None
        page = self._site.pages[name]
        if size > MOVED * sum(len(text) for _, text in _texts(page, range(len(page.blocks)))) and not blocks.start:
            return Place(name)
        first = min(self._homes[text][name] for text in texts if name in self._homes.get(text, ()))
        return Place(name, next((key for at, key in reversed(_headings(page).items()) if at <= first), ""))

    @cached_property
    def _homes(self) -> dict[str, dict[str, int]]:
        """For each block's text, the pages that have it, and where."""
        homes: dict[str, dict[str, int]] = defaultdict(dict)
        for name, page in self._site.pages.items():
            for at, text in _texts(page, range(len(page.blocks))):
                homes[text].setdefault(name, at)
        return homes


def section_of(page: Page, fragment: str) -> range | None:
    """The blocks from an id up to the next heading that is not below its own."""
    start = next((anchor.block for anchor in page.anchors if anchor.id == fragment), None)
    return None if start is None else _section_at(page, start)


def renamed(former: Page, blocks: range, page: Page) -> str | None:
    """The id of the heading that is new on `page`, and stands over much the same text as `blocks` were.

    Among equals it is the one nearest to their place in the page.
    """
    old, known = _words(former, blocks), {anchor.id for anchor in former.anchors}
    found = []
    for at, key in _headings(page, with_title=True).items():
        if key not in known:
            new = _words(page, _section_at(page, at))
            found.append((len(old & new) / (len(old | new) or 1), -abs(at - blocks.start), key))
    return max(found)[2] if found and max(found)[0] >= ALIKE else None


def _section_at(page: Page, start: int) -> range:
    level = page.blocks[start].level or 7
    for end in range(start + 1, len(page.blocks)):
        block = page.blocks[end]
        if (block.kind is Kind.HEADING and block.level <= level) or (block.kind is Kind.TERM and level == 7):
            return range(start, end)
    return range(start, len(page.blocks))


def _headings(page: Page, with_title: bool = False) -> dict[int, str]:
    """An id of each heading or term, by its block."""
    blocks = page.blocks
    return {
        anchor.block: anchor.id
        for anchor in page.anchors
        if blocks[anchor.block].kind in (Kind.HEADING, Kind.TERM) and (anchor.block or with_title)
    }


def _words(page: Page, blocks: range) -> set[str]:
    """Without the heading, unless there is nothing else."""
    blocks = blocks[1:] or blocks
    return set(words(page.text[page.blocks[blocks[0]].start : page.blocks[blocks[-1]].end]))


def _texts(page: Page, blocks: Iterable[int]) -> Iterator[tuple[int, str]]:
    for at in blocks:
        block = page.blocks[at]
        if block.end - block.start >= MIN_CHARACTERS and block.kind is not Kind.HEADING:
            yield at, page.words(block)
