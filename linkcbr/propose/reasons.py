"""Why a link is proposed, in precedents that a person can check."""

from functools import cache

from linkcbr.propose.knowledge import Knowledge
from linkcbr.propose.labels import Origin

_BY_LINKS = {
    Origin.LINK: ("links this phrase there", "link this phrase there"),
    Origin.LINK_PART: ("has these words in a link there", "have these words in links there"),
    Origin.LISTED: ("lists it under these words", "list it under these words"),
}
_BY_LABELS = {
    Origin.TITLE: "the phrase is that page's title",
    Origin.HEADING: "the phrase is a heading there",
    Origin.TERM: "that page defines this term",
    Origin.ID: "that page has an anchor of this name",
    Origin.FILE: "the phrase is that page's file name",
    Origin.OWN_LINK: "that page links this phrase to one of its sections",
    Origin.TITLE_PART: "the phrase is part of that page's title",
    Origin.HEADING_PART: "the phrase is part of a heading there",
    Origin.LEAD: "that page has an entry for this term",
    Origin.SYNOPSIS: "that page's code introduces this name",
    Origin.KEYWORD: "this is one of that page's keywords",
    Origin.EMPHASIS: "that page emphasises this term",
}


class Reasons:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._uses = cache(self._pages_by_origin)
        self._linkers = cache(lambda target: frozenset(knowledge.graph.prose.transposed.row(target)[0].tolist()))
        self._terms = cache(
            lambda page: dict(zip(*(a.tolist() for a in knowledge.topics.vectors.row(page)), strict=True))
        )

    def of(self, page: int, target: int, sense: int | None, neighbours: list[int]) -> tuple[str, ...]:
        """`neighbours` are the pages most like `page`, the nearest first."""
        names = self._knowledge.graph.names
        reasons = [] if sense is None else self._of_phrase(page, sense)
        linkers = self._linkers(target)
        if alike := [names[other] for other in neighbours if other in linkers]:
            reasons.append(
                f"similar pages link there: {', '.join(alike[:2])}"
                if alike[1:]
                else f"a similar page links there: {alike[0]}"
            )
        if sense is None and (shared := self._shared_words(page, target)):
            reasons.append(f"both pages are about {', '.join(shared)}")
        if not reasons:
            others = len(linkers - {page})
            reasons.append(
                f"{others} other pages link there" if others > 1 else "it is among the pages nearest to this one"
            )
        return tuple(reasons)

    def precedents(self, page: int, sense: int) -> list[str]:
        """The other pages that link this name to this target."""
        uses = self._uses(sense)
        others = dict.fromkeys(other for origin in _BY_LINKS for other in uses.get(origin, ()) if other != page)
        return [self._knowledge.graph.names[other] for other in others]

    def _of_phrase(self, page: int, sense: int) -> list[str]:
        uses, reasons = self._uses(sense), []
        for origin, (one, many) in _BY_LINKS.items():
            if others := [self._knowledge.graph.names[other] for other in uses.get(origin, ()) if other != page]:
                reasons.append(
                    f"{len(others)} pages {many}, such as {others[0]}" if others[1:] else f"{others[0]} {one}"
                )
                break
        return reasons + [reason for origin, reason in _BY_LABELS.items() if origin in uses][:1]

    def _pages_by_origin(self, sense: int) -> dict[Origin, dict[int, None]]:
        pages: dict[Origin, dict[int, None]] = {}
        for origin, page, _ in self._knowledge.names.uses(sense):
            pages.setdefault(origin, {})[page] = None
        return pages

    def _shared_words(self, page: int, target: int) -> list[str]:
        if target >= self._knowledge.graph.page_count:
            return []
        ours, theirs = self._terms(page), self._terms(target)
        shared = sorted(ours.keys() & theirs.keys(), key=lambda term: (-ours[term] * theirs[term], term))
        return [self._knowledge.vocabulary.word_for(term) for term in shared[:3]]
