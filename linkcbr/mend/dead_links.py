"""The links that lead nowhere, each with its words and its place in the source."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from linkcbr import hrefs
from linkcbr.edit.positions import Occurrence, Positions
from linkcbr.errors import EditError, PageError
from linkcbr.formats.file import SourceFile
from linkcbr.mend.model import Place, Question
from linkcbr.model import Kind, Link, Page
from linkcbr.site import Site

CONTEXT_CHARACTERS = 200  # on each side of a link's words

_MARK = re.compile(r"linkcbrmark(\d+)x")


class DeadLink(NamedTuple):
    page: Page
    href: str
    why: str
    question: Question
    occurrence: Occurrence | None  # None if the source is not known


def dead_links(site: Site, positions: Positions, page: Page, faults: dict[str, str]) -> list[DeadLink]:
    """One for each place where one of `faults` is written. A reference link is written at its definition."""
    found, shown = [], {href: [link for link in page.links if link.href == href] for href in faults}
    written = dict(zip(faults, positions.occurrences(page, list(faults)), strict=True))
    in_doubt = [each for href in faults if len(written[href]) > 1 or href == hrefs.EMPTY for each in written[href]]
    marked = dict(_links_of(page, in_doubt))
    for href, why in faults.items():
        uses: list[tuple[Occurrence | None, Page, Link | None]] = []
        for each in written[href]:
            if each in marked or href != hrefs.EMPTY:
                uses.append((each, *marked.get(each, (page, next(iter(shown[href]), None)))))
        old = old_place(site, page, href)
        for occurrence, read, link in uses or [(None, page, link) for link in shown[href]] or [(None, page, None)]:
            question = question_of(page.name, read, link, old) if link else Question(page.name, "", old=old)
            found.append(DeadLink(page, href, why, question, occurrence))
    return found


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
    """Which link each occurrence is. Its file is read again with a mark for each address, as orders may differ.

    An empty one that the reader does not take for a link is left out.
    """
    by_file = sorted(occurrences, key=lambda each: each.file.path)
    for _, group in groupby(by_file, key=lambda each: each.file.path):
        own = list(group)
        try:
            read = _marked(page, own[0].file, own)
        except (EditError, PageError):
            continue
        is_same = len(read.links) == len(page.links)
        numbered = [(int(mark[1]), at) for at, link in enumerate(read.links) if (mark := _MARK.search(link.href))]
        first = dict(reversed(numbered))
        empties = {(link.start, link.end) for link in page.links if link.href == hrefs.EMPTY}
        for number, each in enumerate(own):
            link = read.links[first[number]] if number in first else None
            if each.link.href != hrefs.EMPTY or (link and _is_empty_link(page, read, link, empties)):
                yield each, ((page, page.links[first[number]]) if link and is_same else (read, link))


def _is_empty_link(page: Page, read: Page, link: Link, empties: set[tuple[int, int]]) -> bool:
    if read.text == page.text:
        return (link.start, link.end) in empties
    return read.words(link) in {" ".join(page.text[start:end].split()) for start, end in empties}


def _marked(page: Page, file: SourceFile, own: Sequence[Occurrence]) -> Page:
    edits = [file.source.address_edit(each.link, f"linkcbrmark{number}x") for number, each in enumerate(own)]
    return file.format.read(page.name, file.with_edits(edits), file.path)
