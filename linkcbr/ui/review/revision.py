"""A proposal with the words and the section that its author prefers."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from linkcbr.errors import LinkcbrError
from linkcbr.model import BLOCK_END, Kind, Page, Proposal, Quote
from linkcbr.propose.proposer import proposal_id
from linkcbr.site import Site
from linkcbr.text.quotes import quote_at
from linkcbr.text.scripts import is_unspaced


class Revision(Struct, frozen=True, forbid_unknown_fields=True):
    words: str
    fragment: str = ""
    near: int = 0  # of several places with these words, the nearest to this one in the page's text is meant


class Paragraph(Struct, frozen=True):
    start: int  # in the page's text, with single spaces
    text: str


class Section(Struct, frozen=True):
    fragment: str
    title: str


class Choices(Struct, frozen=True):
    """What there is to choose from, and the proposal's own choice."""

    paragraphs: list[Paragraph]
    sections: list[Section]
    words: str
    fragment: str
    near: int


def choices(site: Site, proposal: Proposal) -> Choices:
    page, near = site.pages[proposal.page], 0
    if quote := proposal.quote:
        starts = _starts(_text(page), quote.before + quote.phrase + quote.after)[quote.repeat :]
        near = starts[0] + len(quote.before) if starts else 0
    return Choices(list(_prose(page)), _sections(site, proposal), proposal.phrase or "", proposal.fragment or "", near)


def revised(site: Site, proposal: Proposal, revision: Revision) -> Proposal:
    """It has an id of its own, so the original's still means what was shown."""
    if revision.fragment not in (section.fragment for section in _sections(site, proposal)):
        raise LinkcbrError(f"{proposal.target} has no section #{revision.fragment}; choose another.")
    quote = _quote(site.pages[proposal.page], " ".join(revision.words.split()), revision.near)
    key = proposal_id(proposal.page, f"{proposal.target}#{revision.fragment}", quote.phrase)
    return replace(proposal, id=key, phrase=quote.phrase, quote=quote, fragment=revision.fragment or None, section=None)


def _quote(page: Page, words: str, near: int) -> Quote:
    if not words:
        raise LinkcbrError("choose the words to link.")
    starts = [
        paragraph.start + at
        for paragraph in _prose(page)
        for at in _starts(paragraph.text, words)
        if not _cuts_a_word(paragraph.text, at) and not _cuts_a_word(paragraph.text, at + len(words))
    ]
    if not starts:
        raise LinkcbrError(f"no sentence of {page.name} has the words “{words}”; spell them as the page does.")
    start = min(starts, key=lambda start: abs(start - near))
    return quote_at(_text(page), start, start + len(words))


def _text(page: Page) -> str:
    """With single spaces, as a browser shows it."""
    return BLOCK_END.join(map(page.words, page.blocks))


def _prose(page: Page) -> Iterator[Paragraph]:
    start = 0
    for block in page.blocks:
        words = page.words(block)
        if block.kind is Kind.PROSE:
            yield Paragraph(start, words)
        start += len(words) + len(BLOCK_END)


def _sections(site: Site, proposal: Proposal) -> list[Section]:
    """The whole target, then one id for each of its headings and terms. The proposal's own is always among them."""
    titles = {"": "The whole page"}
    if target := site.pages.get(proposal.target):
        by_block = {each.block: each.id for each in sorted(target.anchors, key=lambda a: a.id == proposal.fragment)}
        for number, fragment in sorted(by_block.items()):
            block = target.blocks[number]
            if block.kind is Kind.TERM or (block.kind is Kind.HEADING and block.level > 1):
                titles.setdefault(fragment, target.words(block))
    titles.setdefault(proposal.fragment or "", proposal.section or f"#{proposal.fragment}")
    return [Section(*each) for each in titles.items()]


def _starts(text: str, part: str) -> list[int]:
    return [found.start() for found in re.finditer(f"(?={re.escape(part)})", text)]


def _cuts_a_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and all(letter.isalnum() and not is_unspaced(letter) for letter in text[at - 1 : at + 1])
