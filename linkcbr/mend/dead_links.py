"""The links that lead nowhere, each with its words and its place in the source."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from linkcbr import hrefs
from linkcbr.edit.positions import Occurrence, Positions
from linkcbr.edit.shown_links import shown_links
from linkcbr.formats.html import Html
from linkcbr.mend.model import Place, Question
from linkcbr.model import Kind, Link, Page
from linkcbr.site import Site

CONTEXT_CHARACTERS = 200  # on each side of a link's words


class DeadLink(NamedTuple):
    page: Page
    href: str
    why: str
    question: Question
    occurrence: Occurrence | None  # None if the source is not known


def dead_links(site: Site, positions: Positions, page: Page, faults: dict[str, str]) -> Iterator[DeadLink]:
    """One for each place where one of `faults` is written. A reference link is written at its definition."""
    shown = defaultdict(list)
    for link in page.links:
        shown[link.href].append(link)
    written = dict(zip(faults, positions.occurrences(page, list(faults)), strict=True))
    known: dict[Occurrence, tuple[Page, Link | None]] = {}
    in_doubt = []
    for href, own in written.items():
        if len(own) == len(shown[href]) and all(isinstance(each.file.format, Html) for each in own):
            known.update((each, (page, link)) for each, link in zip(own, shown[href], strict=True))
        elif own[1:]:
            in_doubt += own
    known.update(_links_of(page, in_doubt))
    for href, why in faults.items():
        old, first = old_place(site, page, href), next(iter(shown[href]), None)
        uses: list[tuple[Occurrence | None, Page, Link | None]]
        uses = [(each, *known.get(each, (page, first))) for each in written[href]]
        for occurrence, read, used in uses or [(None, page, each) for each in shown[href] or (None,)]:
            question = question_of(page.name, read, used, old) if used else Question(page.name, "", old=old)
            yield DeadLink(page, href, why, question, occurrence)


def old_place(site: Site, page: Page, href: str) -> Place | None:
    if not hrefs.as_written(href):
        return None
    found = site.resolve(page, href)
    return Place(found.target, found.fragment)


def question_of(name: str, page: Page, link: Link, old: Place | None) -> Question:
    if link.block < 0 or link.block >= len(page.blocks):
        return Question(name, "", old=old)
    block = page.blocks[link.block]
    before = page.text[max(block.start, link.start - CONTEXT_CHARACTERS) : link.start]
    after = page.text[link.end : min(block.end, link.end + CONTEXT_CHARACTERS)]
    above = (page.blocks[at] for at in range(link.block - 1, max(link.block - 100, -1), -1))
    heading = next((page.words(each) for each in above if each.kind in (Kind.HEADING, Kind.TERM)), "")
    return Question(name, page.words(link), before, after, heading, old)


def _links_of(page: Page, occurrences: Sequence[Occurrence]) -> Iterator[tuple[Occurrence, tuple[Page, Link | None]]]:
    """The page's own link is taken where it can be, since a marked address may have become the link's words."""
    for file in dict.fromkeys(each.file for each in occurrences):
        own = [each for each in occurrences if each.file is file]
        read, numbers = shown_links(file, tuple(each.link for each in own))
        source = page if len(read.links) == len(page.links) else read
        for each in own:
            yield each, (source, source.links[numbers[each.link]] if each.link in numbers else None)
