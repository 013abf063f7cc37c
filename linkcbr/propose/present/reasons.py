"""Why a link is proposed, in facts that a person can check."""

from functools import cache
from typing import NamedTuple

from linkcbr.propose.index.graph import NOWHERE
from linkcbr.propose.index.page_names import WHOLE_PAGE, Origin, title_block
from linkcbr.propose.site_index import SiteIndex
from linkcbr.text.words import words

# For one page and for several: first if their words are the phrase's, then if only their stems are.
_BY_LINKS = {
    Origin.LINK: (
        "links this phrase there",
        "link this phrase there",
        "links similar words there",
        "link similar words there",
    ),
    Origin.LINK_PART: (
        "has these words in a link there",
        "have these words in links there",
        "has similar words in a link there",
        "have similar words in links there",
    ),
    Origin.LISTED: (
        "lists it under these words",
        "list it under these words",
        "lists it under similar words",
        "list it under similar words",
    ),
}
_BY_OWN_NAMES = {
    Origin.TITLE: "that page's title",
    Origin.HEADING: "a heading there",
    Origin.TERM: "a term that is defined there",
    Origin.ID: "an anchor's name there",
    Origin.FILE: "that page's file name",
    Origin.OWN_LINK: "that page's link to one of its own sections",
    Origin.INITIALS: "the initials of that page's title",
    Origin.TITLE_PART: "part of that page's title",
    Origin.HEADING_PART: "part of a heading there",
    Origin.LEAD: "the start of an entry there",
    Origin.SYNOPSIS: "a name in that page's code",
    Origin.KEYWORD: "one of that page's keywords",
    Origin.EMPHASIS: "a term that is emphasised there",
}


class _Use(NamedTuple):
    page: int
    place: int
    words: list[str]


class Reasons:
    def __init__(self, index: SiteIndex) -> None:
        self._index, self._names = index, index.graph.names
        self._uses, self._linkers = cache(self._uses_of), cache(self._linkers_of)

    def of_phrase(self, page: int, target: int, sense: int, phrase: str, neighbours: list[int]) -> tuple[str, ...]:
        """`neighbours` are the pages most like `page`, the nearest first."""
        said = words(phrase)
        reasons = self._by_links(page, target, sense, said)[:1] + self._by_own_names(sense, said)[:1]
        return tuple(reasons + self._by_neighbours(target, neighbours)) or self._by_popularity(page, target)

    def of_see_also(self, page: int, target: int, forms: set[int], neighbours: list[int]) -> tuple[str, ...]:
        """`forms` are the words that the page has now."""
        reasons = self._by_neighbours(target, neighbours)
        if shared := self._shared_words(page, target, forms):
            reasons.append(f"both pages use the {'words' if shared[1:] else 'word'} {', '.join(shared)}")
        return tuple(reasons) or self._by_popularity(page, target)

    def precedents(self, page: int, target: int, sense: int | None = None) -> list[str]:
        """The other pages that link to the target; with a `sense`, by that name."""
        others = self._linkers(target) - {page}
        if sense is not None:
            others &= {use.page for origin in _BY_LINKS for use in self._uses(sense).get(origin, ())}
        return [self._names[other] for other in sorted(others)]

    def _by_links(self, page: int, target: int, sense: int, said: list[str]) -> list[str]:
        reasons, unwritten = [], self._index.graph.unwritten
        for origin, wordings in _BY_LINKS.items():
            uses = [use for use in self._uses(sense).get(origin, ()) if use.page != page]
            written = [use for use in uses if (use.page, target) not in unwritten]
            exact = [use for use in written if use.words == said]
            one, many = wordings[:2] if exact else wordings[2:]
            if others := [self._names[other] for other in dict.fromkeys(use.page for use in exact or written)]:
                reasons.append(
                    f"{len(others)} pages {many}, such as {others[0]}" if others[1:] else f"{others[0]} {one}"
                )
            elif uses:
                reasons.append(f"such a link was accepted on {self._names[uses[0].page]}")
        return reasons

    def _by_own_names(self, sense: int, said: list[str]) -> list[str]:
        for origin, what in _BY_OWN_NAMES.items():
            if uses := self._uses(sense).get(origin):
                exact = [use for use in uses if use.words == said]
                if origin in (Origin.TITLE, Origin.HEADING) and not any(map(self._is_whole, exact or uses)):
                    what = f"part of {what}"
                return [f"the phrase {'is' if exact else 'resembles'} {what}"]
        return []

    def _is_whole(self, use: _Use) -> bool:
        """A title or heading is also a name without its number or subtitle."""
        page = self._index.pages[use.page]
        block = title_block(page) if use.place == WHOLE_PAGE else use.place
        texts = [page.title] if use.place == WHOLE_PAGE else []
        texts += [page.words(page.blocks[block])] if block != WHOLE_PAGE else []
        return use.words in map(words, texts)

    def _by_neighbours(self, target: int, neighbours: list[int]) -> list[str]:
        alike = [self._names[other] for other in neighbours if other in self._linkers(target)][:2]
        return (
            [f"{'similar pages link' if alike[1:] else 'a similar page links'} there: {', '.join(alike)}"]
            if alike
            else []
        )

    def _by_popularity(self, page: int, target: int) -> tuple[str]:
        others = len(self._linkers(target) - {page})
        return (f"{others} other pages link there" if others > 1 else "it is among the pages nearest to this one",)

    def _shared_words(self, page: int, target: int, forms: set[int]) -> list[str]:
        """Keywords of both pages, in forms that both of them have: "integrity" is no evidence of "integration"."""
        index = self._index
        if target >= index.graph.page_count:
            return []
        ours, theirs = (
            dict(zip(*(each.tolist() for each in index.topics.vectors.row(n)), strict=True)) for n in (page, target)
        )
        spelt = index.vocabulary.spelt_among(forms & index.forms_on(target))
        shared = sorted(ours.keys() & theirs.keys() & spelt.keys(), key=lambda term: (-ours[term] * theirs[term], term))
        return [spelt[term] for term in shared[:3]]

    def _uses_of(self, sense: int) -> dict[Origin, list[_Use]]:
        names = self._index.names
        uses: dict[Origin, list[_Use]] = {}
        for (origin, page, place), text in zip(names.uses(sense), names.texts(sense), strict=True):
            uses.setdefault(origin, []).append(_Use(page, place, words(text)))
        return uses

    def _linkers_of(self, target: int) -> set[int]:
        graph = self._index.graph
        pages = graph.prose.transposed.row(target)[0].tolist() if target != NOWHERE else []
        return {page for page in pages if (page, target) not in graph.unwritten}
