"""The mends of one state of a site."""

from base64 import b32encode
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from linkcbr import hrefs
from linkcbr.edit.positions import Positions
from linkcbr.errors import EditError, PageError
from linkcbr.formats.file import SourceFile
from linkcbr.mend.addresses import Addresses
from linkcbr.mend.answerer import Answerer, OnNeed
from linkcbr.mend.dead_links import DeadLink, dead_links, old_place
from linkcbr.mend.model import CHOICES, ID_START, Answer, Choice, Mend, Question
from linkcbr.model import Kind, Page
from linkcbr.site import Site
from linkcbr.store.cache import digest

SURE = 0.8
NOTHING_FITS = 0.05  # if its choices together are less likely, a broken link gets none
SECTION_CHARACTERS = 120


class Listed(NamedTuple):
    """A mend with what writing it needs."""

    mend: Mend
    link: DeadLink
    hrefs: dict[str, str]  # of each choice by its id, as in `Page.hrefs`


class Mender:
    """`faults` says why each broken href of a page is broken."""

    def __init__(
        self, site: Site, positions: Positions, faults: Callable[[Page], dict[str, str]], on_need: OnNeed
    ) -> None:
        self.site, self._positions = site, positions
        self._faults, self._addresses = faults, Addresses(site, positions)
        self._answerer = Answerer(site, positions, on_need)
        self._listed: dict[str, list[Listed]] = {}
        self._sections = cache(lambda name: _sections(site.pages[name]))

    def listed(self, names: Iterable[str]) -> list[Listed]:
        """For these pages. An address in a file that several of them include is listed once."""
        names = list(names)
        new = [self.site.pages[name] for name in names if name not in self._listed]
        links = list(self._dead_links(new))
        found = self._answerer.answers(links, CHOICES)
        self._listed.update({page.name: [] for page in new})
        repeats: Counter[str] = Counter()
        for link, answers in zip(links, found, strict=True):
            repeats[key := _link_key(link)] += 1
            self._listed[link.page.name].append(self._entry(link, answers, f"{key} {repeats[key]}"))
        first: dict[object, Listed] = {}
        for each in (each for name in names for each in self._listed[name]):
            first.setdefault(each.mend.source or len(first), each)
        return list(first.values())

    def choices(self, question: Question, old: str, limit: int) -> list[Choice]:
        """For words that need not stand in the page's file yet. `old` is their address so far."""
        page = self.site.pages[question.page]
        link = DeadLink(page, old, "", replace(question, old=old_place(self.site, page, old)), None)
        [answers] = self._answerer.answers([link], limit)
        return [choice for choice, _ in self._choices(link, answers, _link_key(link))]

    def _dead_links(self, pages: list[Page]) -> Iterator[DeadLink]:
        faults = {page.name: self._faults(page) for page in pages}
        for page in pages if any(faults.values()) else ():
            if found := faults[page.name] | self._answerer.strayed(page):
                links = dead_links(self.site, self._positions, page, found)
                yield from sorted(links, key=lambda each: each.occurrence.link.address if each.occurrence else (0, 0))

    def _entry(self, link: DeadLink, answers: list[Answer], key: str) -> Listed:
        found = list(self._choices(link, answers, key)) if _fits(link, answers) else []
        choices, start, end = [choice for choice, _ in found], None, None
        if link.occurrence:
            start, end = map(link.occurrence.file.position, link.occurrence.link.address)
        is_sure = bool(start and choices and choices[0].probability >= SURE)
        why = "; ".join(filter(None, (link.why, self._answerer.doubt(link))))
        mend = Mend(link.page.name, hrefs.as_written(link.href), link.question.words, start, is_sure, choices, why, end)
        return Listed(mend, link, {choice.id: href for choice, href in found})

    def _choices(self, link: DeadLink, answers: list[Answer], key: str) -> Iterator[tuple[Choice, str]]:
        page = link.page
        file = link.occurrence.file if link.occurrence else self._file_of(page) if answers else None
        for answer in answers:
            if (href := self._addresses.href(page, file, link.href, answer.place)) is None:
                continue
            target, fragment = answer.place
            title = self.site.pages[target].title if target in self.site.pages else None
            section = self._sections(target).get(fragment) if fragment and title is not None else None
            shown = hrefs.as_written(href), round(answer.probability, 3), answer.reasons, title, section
            yield Choice(_choice_id(key, target, fragment), target, fragment or None, *shown), href

    def _file_of(self, page: Page) -> SourceFile | None:
        with suppress(EditError, PageError):
            return self._positions.open(page)
        return None


def _fits(link: DeadLink, answers: list[Answer]) -> bool:
    """The author of an empty link has said that some place does."""
    return link.question.old is None or sum(answer.probability for answer in answers) >= NOTHING_FITS


def _link_key(link: DeadLink) -> str:
    """By its words and their neighbours, so that an id outlasts edits elsewhere."""
    question = link.question
    return digest(question.page, link.href, question.before[-60:], question.words, question.after[:60])


def _choice_id(*parts: str) -> str:
    return ID_START + b32encode(bytes.fromhex(digest(*parts)))[:9].decode().lower()


def _sections(page: Page) -> dict[str, str]:
    blocks = {anchor.id: page.blocks[anchor.block] for anchor in page.anchors}
    return {key: page.words(b)[:SECTION_CHARACTERS] for key, b in blocks.items() if b.kind in (Kind.HEADING, Kind.TERM)}
