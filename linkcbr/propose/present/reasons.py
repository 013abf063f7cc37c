"""Why a link is proposed, in precedents that a person can check."""

from functools import cache

from linkcbr.propose.index.graph import NOWHERE
from linkcbr.propose.index.page_names import Origin
from linkcbr.propose.site_index import SiteIndex

_BY_LINKS = {
    Origin.LINK: ("links this phrase there", "link this phrase there"),
    Origin.LINK_PART: ("has these words in a link there", "have these words in links there"),
    Origin.LISTED: ("lists it under these words", "list it under these words"),
}
_BY_OWN_NAMES = {
    Origin.TITLE: "the phrase is that page's title",
    Origin.HEADING: "the phrase is a heading there",
    Origin.TERM: "that page defines this term",
    Origin.ID: "that page has an anchor of this name",
    Origin.FILE: "the phrase is that page's file name",
    Origin.OWN_LINK: "that page links this phrase to one of its sections",
    Origin.INITIALS: "these are the initials of that page's title",
    Origin.TITLE_PART: "the phrase is part of that page's title",
    Origin.HEADING_PART: "the phrase is part of a heading there",
    Origin.LEAD: "that page has an entry for this term",
    Origin.SYNOPSIS: "that page's code introduces this name",
    Origin.KEYWORD: "this is one of that page's keywords",
    Origin.EMPHASIS: "that page emphasises this term",
}


class Reasons:
    def __init__(self, index: SiteIndex) -> None:
        self._index, self._names = index, index.graph.names
        self._uses, self._linkers, self._terms = cache(self._uses_of), cache(self._linkers_of), cache(self._terms_of)

    def of(self, page: int, target: int, sense: int | None, neighbours: list[int]) -> tuple[str, ...]:
        """`neighbours` are the pages most like `page`, the nearest first."""
        reasons = [] if sense is None else self._of_phrase(page, target, sense)
        linkers = self._linkers(target)
        if alike := [self._names[other] for other in neighbours if other in linkers][:2]:
            reasons.append(f"{'similar pages link' if alike[1:] else 'a similar page links'} there: {', '.join(alike)}")
        if sense is None and (shared := self._shared_words(page, target)):
            reasons.append(f"both pages are about {', '.join(shared)}")
        if not reasons and (others := len(linkers - {page})) > 1:
            reasons.append(f"{others} other pages link there")
        return tuple(reasons or ["it is among the pages nearest to this one"])

    def precedents(self, page: int, target: int, sense: int | None = None) -> list[str]:
        """The other pages that link to the target; with a `sense`, by that name."""
        others = self._linkers(target) - {page}
        if sense is not None:
            others &= {other for origin in _BY_LINKS for other in self._uses(sense).get(origin, ())}
        return [self._names[other] for other in sorted(others)]

    def _of_phrase(self, page: int, target: int, sense: int) -> list[str]:
        uses, unwritten = self._uses(sense), self._index.graph.unwritten
        by_links = []
        for origin, (one, many) in _BY_LINKS.items():
            pages = [other for other in uses.get(origin, ()) if other != page]
            if others := [self._names[other] for other in pages if (other, target) not in unwritten]:
                by_links.append(
                    f"{len(others)} pages {many}, such as {others[0]}" if others[1:] else f"{others[0]} {one}"
                )
            elif pages:
                by_links.append(f"such a link was accepted on {self._names[pages[0]]}")
        return by_links[:1] + [reason for origin, reason in _BY_OWN_NAMES.items() if origin in uses][:1]

    def _shared_words(self, page: int, target: int) -> list[str]:
        if target >= self._index.graph.page_count:
            return []
        ours, theirs = self._terms(page), self._terms(target)
        shared = sorted(ours.keys() & theirs.keys(), key=lambda term: (-ours[term] * theirs[term], term))
        return [self._index.vocabulary.word_for(term) for term in shared[:3]]

    def _uses_of(self, sense: int) -> dict[Origin, dict[int, None]]:
        pages: dict[Origin, dict[int, None]] = {}
        for origin, page, _ in self._index.names.uses(sense):
            pages.setdefault(origin, {})[page] = None
        return pages

    def _linkers_of(self, target: int) -> set[int]:
        graph = self._index.graph
        pages = graph.prose.transposed.row(target)[0].tolist() if target != NOWHERE else []
        return {page for page in pages if (page, target) not in graph.unwritten}

    def _terms_of(self, page: int) -> dict[int, float]:
        terms, weights = self._index.topics.vectors.row(page)
        return dict(zip(terms.tolist(), weights.tolist(), strict=True))
