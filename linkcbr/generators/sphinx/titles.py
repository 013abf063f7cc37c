"""Giving links without words of their own the titles of their targets, as the build does."""

from bisect import bisect_left
from itertools import accumulate
from typing import TypeVar

from msgspec.structs import replace

from linkcbr import hrefs
from linkcbr.formats.rst import roles
from linkcbr.generators.sphinx.targets import Targets
from linkcbr.model import Block, Link, Page, Span

Part = TypeVar("Part", Block, Span, Link)


class Titles:
    """It remembers its results, so that a save renews only the pages whose text it changes."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[Page, dict[int, str], Page]] = {}

    def filled(self, pages: dict[str, Page], targets: Targets) -> dict[str, Page]:
        return {name: self._filled(page, targets) if roles.TITLE in page.text else page for name, page in pages.items()}

    def _filled(self, page: Page, targets: Targets) -> Page:
        wordless = (link for link in page.links if page.text[link.start : link.end] == roles.TITLE)
        titles = {link.start: _title(page, link.href, targets) for link in wordless}
        last = self._last.get(page.name)
        if last is None or last[0] is not page or last[1] != titles:
            last = self._last[page.name] = page, titles, _with_titles(page, titles)
        return last[2]


def _title(page: Page, href: str, targets: Targets) -> str:
    form, written = hrefs.split_tag(href)
    found = targets.find(page, form, written) if form else targets.linked_in_markdown(page, href)
    is_named_as_written = form == roles.ANY and found == targets.find(page, roles.OBJECT, written)
    title = found.title if found and not is_named_as_written else None
    return (title or "").replace(roles.TITLE, "") or written.lstrip("#~") or "…"


def _with_titles(page: Page, titles: dict[int, str]) -> Page:
    """`titles` are by the offsets of the signs that stand for them."""
    places = sorted(titles)
    added = list(accumulate((len(titles[place]) - 1 for place in places), initial=0))

    def moved(part: Part) -> Part:
        start, end = (offset + added[bisect_left(places, offset)] for offset in (part.start, part.end))
        return replace(part, start=start, end=end)

    kept = [page.text[start + 1 : end] for start, end in zip([-1, *places], [*places, None], strict=True)]
    return replace(
        page,
        text=kept[0] + "".join(titles[place] + after for place, after in zip(places, kept[1:], strict=True)),
        blocks=tuple(map(moved, page.blocks)),
        spans=tuple(map(moved, page.spans)),
        links=tuple(map(moved, page.links)),
    )
