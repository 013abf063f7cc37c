"""Which section of its target a link should lead to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from linkcbr.model import Kind, Page, Quote
from linkcbr.propose.index.page_names import Origin, title_block
from linkcbr.propose.site_index import SiteIndex
from linkcbr.text.languages import function_words, stems
from linkcbr.text.words import words

_VOTES = {
    Origin.TITLE: 6.0,
    Origin.LINK: 1.0,
    Origin.FILE: 0.8,
    Origin.TERM: 0.7,
    Origin.OWN_LINK: 0.5,
    Origin.LISTED: 0.5,
    Origin.ID: 0.45,
    Origin.HEADING: 0.4,
    Origin.INITIALS: 0.3,
    Origin.TITLE_PART: 0.3,
    Origin.LINK_PART: 0.15,
    Origin.SYNOPSIS: 0.1,
    Origin.LEAD: 0.05,
    Origin.KEYWORD: 0.04,
    Origin.HEADING_PART: 0.02,
    Origin.EMPHASIS: 0.01,
}
MAX_TIED = 20
_COUNTED_ID = re.compile(r"(?:s-)?(?:id[mp-]?|index-|AEN|_+)[\d.]+")


class Sections:
    def __init__(self, index: SiteIndex) -> None:
        self._index = index
        self._uses = Counter((e.target, e.fragment) for edges in index.graph.edges for e in edges if e.fragment)
        self._ids = cache(self._ids_by_block)
        self._best = cache(self._best_of)

    def of(self, sense: int, source: Page, quote: Quote) -> tuple[str | None, str | None]:
        """The fragment that other pages use with this name, or else that of the heading it is; and that heading.

        Where a page has the name several times, as an option under several commands, the words around the phrase
        and the title of their page decide.
        """
        target, fragments = int(self._index.names.target[sense]), self._best(sense)
        if target >= len(self._index.pages):
            return fragments[0] or None, None
        page, fragment = self._index.pages[target], fragments[0]
        if fragments[1:]:
            said = self._terms(words(f"{source.title} {quote.before} {quote.after}"))
            fragment = max(fragments, key=lambda each: len(said & self._terms(_words_above(page, each))))
        return (fragment, _heading(page, fragment)) if fragment else (None, None)

    def _terms(self, folded: Iterable[str]) -> set[str]:
        language = self._index.vocabulary.language
        return set(stems(list(set(folded) - function_words(language)), language))

    def _best_of(self, sense: int) -> list[str]:
        """The fragments that have the most votes."""
        names, pages = self._index.names, self._index.pages
        target = int(names.target[sense])
        votes: dict[str, float] = defaultdict(float)
        for origin, _, place in dict.fromkeys(names.uses(sense)):
            fragment = names.forms.fragments[place] if origin >= Origin.OWN_LINK else self._fragment(target, place)
            votes[fragment] += _VOTES[origin]
        if target < len(pages) and not pages[target].has_unseen_ids:
            votes = {each: count for each, count in votes.items() if not each or each in pages[target].ids}
        most = max(votes.values(), default=0)
        return [each for each, count in votes.items() if count == most][:MAX_TIED] or [""]

    def _fragment(self, target: int, block: int) -> str:
        """The id that leads to a block.

        Of several, the one that the site links to most, or else a label that outlasts a rewording of the heading.
        """
        page, ids = self._index.pages[target], self._ids(target)
        for at in range(block, title_block(page), -1):
            if at in ids and (at == block or page.blocks[at].kind in (Kind.HEADING, Kind.TERM)):
                letters = _letters(page.words(page.blocks[at]))
                return max(
                    ids[at], key=lambda name: (self._uses[target, name], _letters(name) not in letters, -len(name))
                )
        return ""

    def _ids_by_block(self, target: int) -> dict[int, list[str]]:
        """Without ids that the next build may change, or that are another with a prefix."""
        ids = defaultdict(list)
        for anchor in self._index.pages[target].anchors:
            if anchor.id and (self._uses[target, anchor.id] or not _COUNTED_ID.fullmatch(anchor.id)):
                ids[anchor.block].append(anchor.id)
        return {block: [name for name in names if name.partition("-")[2] not in names] for block, names in ids.items()}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _words_above(page: Page, fragment: str) -> set[str]:
    """Those of the headings that the fragment stands under."""
    place = next((anchor.block for anchor in page.anchors if anchor.id == fragment), -1)
    found, level = set(), 7
    for block in reversed(page.blocks[: place + 1]):
        if block.kind is Kind.HEADING and block.level < level:
            level = block.level
            found.update(words(page.words(block)))
    return found


def _heading(page: Page, fragment: str) -> str | None:
    for anchor in page.anchors:
        if anchor.id == fragment and page.blocks[anchor.block].kind is not Kind.PROSE:
            return page.words(page.blocks[anchor.block])[:120]
    return None
