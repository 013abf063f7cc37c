"""Answers questions from what the engine has learnt of a site."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from linkcbr.mend.dead_links import old_place
from linkcbr.mend.index import PlaceIndex
from linkcbr.mend.model import Answer, Place, Question
from linkcbr.mend.ranker import answers
from linkcbr.propose.engine import Engine
from linkcbr.propose.index.editions import Edition
from linkcbr.propose.index.graph import NOWHERE
from linkcbr.propose.site_index import SiteIndex
from linkcbr.site import Reach, Site


class Finder:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._indexes: dict[Edition, PlaceIndex] = {}

    def index(self, edition: Edition) -> PlaceIndex:
        if edition not in self._indexes:
            learnt = self.engine.index(edition)
            self._indexes[edition] = PlaceIndex(learnt, _dead_addresses(self.engine.site, learnt))
        return self._indexes[edition]

    def answers(self, site: Site, questions: Sequence[Question], limit: int) -> list[list[Answer]]:
        """`site` may be a later state of the one that was learnt. Places that it no longer has are left out."""
        by_edition = defaultdict(list)
        for question in dict.fromkeys(questions):
            within = site.pages.get(question.old.target if question.old else "") or site.pages[question.page]
            by_edition[self.engine.editions.of(within)].append(question)
        found: dict[Question, list[Answer]] = {}
        for edition, asked in by_edition.items():
            if self.engine.editions.pages.get(edition):
                found.update(zip(asked, answers(self.index(edition), asked, site.pages, limit), strict=True))
        return [list(_as_they_are_now(site, question, found.get(question, []))) for question in questions]


def _as_they_are_now(site: Site, question: Question, found: list[Answer]) -> Iterator[Answer]:
    """A moved page may have the old fragment among ids that are no places, or that only its build knows."""
    old = question.old or Place("")
    for answer in found:
        target, fragment = answer.place
        if (page := site.pages.get(target)) is None or (fragment and fragment not in page.ids):
            continue
        is_kept = not fragment and target != old.target and (old.fragment in page.ids or page.has_unseen_ids)
        place = (
            Place(target, old.fragment) if is_kept and all(a.place != (target, old.fragment) for a in found) else None
        )
        yield replace(answer, place=place) if place else answer


def _dead_addresses(site: Site, index: SiteIndex) -> Iterator[tuple[Place, str]]:
    for page, edges in zip(index.pages, index.graph.edges, strict=True):
        for link, edge in zip(page.links, edges, strict=True):
            if edge.target == NOWHERE:
                is_dead = site.resolve(page, link.href).reach is Reach.MISSING
            else:
                is_inside = edge.target < len(index.pages)
                is_dead = is_inside and bool(edge.fragment) and edge.fragment not in index.pages[edge.target].ids
            if is_dead and (old := old_place(site, page, link.href)):
                yield old, edge.text
