"""Weighing the three kinds of evidence on a dead link: the form of its address, history, and the site's words."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from linkcbr import hrefs
from linkcbr.edit.positions import Positions
from linkcbr.mend.dead_links import DeadLink
from linkcbr.mend.history import History, State, Trace
from linkcbr.mend.model import Answer
from linkcbr.mend.slips import Slips
from linkcbr.model import Page
from linkcbr.site import Reach, Site
from linkcbr.sources import checkout_of

if TYPE_CHECKING:
    from linkcbr.mend.finder import Finder

TRACED = 0.98  # the probability of a place that history leads to
IN_DOUBT = 0.6  # the factor for a link whose own place was removed, or that may not be dead at all
STRAYED = "leads to another page since this one moved"


class OnNeed(NamedTuple):
    """What is costly to make, and so is made on need."""

    finder: Callable[[], "Finder"]
    misread: Callable[[], Callable[[str, str], bool]]  # of an href and its fault: whether most links like it fail


class Answerer:
    def __init__(self, site: Site, positions: Positions, on_need: OnNeed) -> None:
        self._site, self._positions, self._slips = site, positions, Slips(site)
        self._finder, self._misread = on_need.finder, cache(on_need.misread)

    def answers(self, links: Sequence[DeadLink], limit: int) -> list[list[Answer]]:
        """The site is learnt only if some link has no plainer answer."""
        traces = [self._trace(link) for link in links]
        plain = [self._plain_answers(link, trace) for link, trace in zip(links, traces, strict=True)]
        asked = [
            replace(link.question, old=trace.place) if trace else link.question
            for link, trace, answers in zip(links, traces, plain, strict=True)
            if answers is None
        ]
        learnt = iter(self._finder().answers(self._site, asked, limit) if asked else [])
        found = []
        for link, trace, answers in zip(links, traces, plain, strict=True):
            answers = _with_reason(trace, next(learnt)) if answers is None else answers[:limit]
            factor = IN_DOUBT if self.doubt(link) else 1
            found.append([replace(each, probability=each.probability * factor) for each in answers])
        return found

    def doubt(self, link: DeadLink) -> str | None:
        """Why no mend of this link can be sure."""
        if trace := self._trace(link):
            return trace.reason if trace.state is State.REMOVED else None
        is_misread = link.why and link.question.old and self._misread()(link.href, link.why)
        return "most links like it fail, so linkcbr may have misread the site" if is_misread else None

    def strayed(self, page: Page) -> dict[str, str]:
        """The page's links that its move sent to other pages, and why they are listed.

        Such a link is taken as meant once nothing else on the site is dead for that move.
        """
        history = self._history
        if history is None or not (strayed := list(history.strayed(page))):
            return {}
        dead = (href for href in page.hrefs if self._site.resolve(page, href).reach is Reach.MISSING)
        is_unfinished = any(history.was_named(page, path) for path in self._missing) or any(
            (trace := history.from_former_name(page, href)) and trace.state is State.FOUND for href in dead
        )
        return dict.fromkeys(strayed, STRAYED) if is_unfinished else {}

    def _trace(self, link: DeadLink) -> Trace | None:
        old = link.question.old
        return self._history.trace(link.page, link.href, old) if old and self._history else None

    def _plain_answers(self, link: DeadLink, trace: Trace | None) -> list[Answer] | None:
        if trace and trace.state is State.FOUND:
            return [Answer(trace.place, TRACED, (trace.reason,))]
        old = link.question.old
        found = self._slips.answers(hrefs.as_written(link.href), old) if old else None
        return [] if found is None and link.href in link.page.images else found

    @cached_property
    def _history(self) -> History | None:
        if not any(map(self._positions.source_of, self._site.pages.values())):
            return None
        checkout = checkout_of(self._positions.generator.root.resolve())
        return History(self._site, self._positions, checkout) if checkout else None

    @cached_property
    def _missing(self) -> set[str]:
        found = (self._site.resolve(page, href) for page in self._site.pages.values() for href in page.hrefs)
        return {each.target for each in found if each.reach is Reach.MISSING}


def _with_reason(trace: Trace | None, answers: list[Answer]) -> list[Answer]:
    if trace is None or trace.state is not State.PAGE_FOUND:
        return answers
    return [
        replace(each, reasons=(trace.reason, *each.reasons[:1])) if each.place.target == trace.place.target else each
        for each in answers
    ]
