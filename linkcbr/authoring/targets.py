"""What a link leads to, as an author is shown it."""

import textwrap
from typing import NamedTuple

from linkcbr.model import Kind, Page
from linkcbr.site import Site

OPENING_CHARACTERS = 280


class Target(NamedTuple):
    address: str  # the page's name with the fragment, or a URL
    title: str  # of the page, and then of the section
    opening: str  # the first sentences there


def describe(site: Site, name: str, fragment: str | None) -> Target:
    address = f"{name}#{fragment}" if fragment else name
    if (page := site.pages.get(name)) is None:
        return Target(address, address, "")
    first, title = block_of(page, fragment), page.title or name
    if fragment and (section := sections(page).get(fragment)) and section != title:
        title = f"{title} › {section}"
    prose = next((block for block in page.blocks[first:] if block.kind is Kind.PROSE), None)
    words = page.words(prose)[: 2 * OPENING_CHARACTERS] if prose else ""
    return Target(address, title, textwrap.shorten(words, OPENING_CHARACTERS, placeholder=" …"))


def block_of(page: Page, fragment: str | None) -> int:
    return next((anchor.block for anchor in page.anchors if anchor.id == fragment), 0)


def sections(page: Page) -> dict[str, str]:
    """The headings and defined terms, by their ids."""
    blocks = {anchor.id: page.blocks[anchor.block] for anchor in page.anchors if anchor.block < len(page.blocks)}
    return {key: page.words(block) for key, block in blocks.items() if block.kind in (Kind.HEADING, Kind.TERM)}
