"""What repeats across a site is its template, not any page's own words."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from linkcbr.model import BLOCK_END, Kind, Page

SAMPLE_PAGES = 200
_TITLE_PARTS = re.compile(r" (?:[-–—|·•»:]|::) ")


class Template:
    """The blocks and the parts of titles that many of `pages` share."""

    def __init__(self, pages: Collection[Page]) -> None:
        written = [page for page in pages if page.text]
        sample = written[:: len(written) // SAMPLE_PAGES + 1]
        counts = Counter(text for page in sample for text in set(page.text.split(BLOCK_END)))
        # Reference pages share headings and stock sentences too, so the share must be a large one.
        least = max(3, 0.4 * len(sample))
        self._repeated = {text for text, count in counts.items() if count >= least and text}
        self._everywhere = {text for text in self._repeated if counts[text] >= 0.7 * len(sample)}
        parts = Counter(part for page in written for part in _outer_parts(page.title))
        self._site_names = {part for part, count in parts.items() if count >= max(2, 0.3 * len(written))}
        self.site_name = max(sorted(self._site_names), key=parts.__getitem__, default="")

    def strip(self, page: Page) -> Page:
        """`page` with the template's blocks marked as such, and without the site's name in its title."""
        title = page.title
        for name in self._site_names.intersection(_outer_parts(title)):
            title = title.removesuffix(name) if title.endswith(name) else title.removeprefix(name)
            title = title.strip(" -–—|·•»:")
        texts = page.text.split(BLOCK_END) if self._repeated else []
        if self._repeated.isdisjoint(texts):
            return replace(page, title=title)
        shared = {
            index
            for index, (block, text) in enumerate(zip(page.blocks, texts, strict=False))
            if text in (self._everywhere if block.kind is Kind.HEADING else self._repeated)
        }
        count = len(page.blocks)
        shared |= _margin(page, range(count), shared) | _margin(page, range(count - 1, -1, -1), shared)
        blocks = tuple(replace(b, kind=Kind.TEMPLATE) if i in shared else b for i, b in enumerate(page.blocks))
        return replace(page, title=title, blocks=blocks)


def _outer_parts(title: str) -> set[str]:
    parts = _TITLE_PARTS.split(title)
    return {parts[0], parts[-1]} if len(parts) > 1 else set()


def _margin(page: Page, inwards: Sequence[int], shared: set[int]) -> set[int]:
    """A menu differs a little on each page. It is the short blocks between the page's edge and shared ones."""
    depth = 0
    for steps, index in enumerate(inwards):
        if index in shared:
            depth = steps
        elif page.blocks[index].kind is not Kind.ITEM:
            break
    return set(inwards[:depth])
