"""Which proposals are shown, and in what order."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from linkcbr.model import Kind, Page, Proposal, Verdict
from linkcbr.site import Reach, Site

USUAL_TOP = 5  # proposals for a page that has links, or to one page, unless the user says how many
FIRST_LINKS = 0.05
SUGGESTED_ODDS = 2  # how much a "suggested" verdict multiplies a proposal's odds, for ordering only

_HISTORY = re.compile(r"change-?log|changes\.|release(?:s/|log|[-_]notes|-\d)|whats-?new", re.IGNORECASE)


class Wanted(NamedTuple):
    """Which proposals are asked for."""

    min_probability: float
    top: int | None = None  # of each page
    target: str | None = None
    uncapped: frozenset[str] = frozenset()  # pages for which `top` does not hold
    as_new_text: bool = False  # no author has gone over the pages for links yet
    bare_below: float = 0  # a proposal less likely than this gets only its page, its target and its probability

    def limit(self, page: str) -> int | None:
        """The most proposals for this page."""
        return None if page in self.uncapped else self.top


def wanted_for(site: Site, names: Iterable[str], min_probability: float, top: int | None) -> Wanted:
    """Without a `top`, a page that has links gets its best few, and one that has none gets all."""
    if top is not None:
        return Wanted(min_probability, top)
    unlinked = frozenset(name for name in names if not any(_targets(site, site.pages[name])))
    return Wanted(min_probability, USUAL_TOP, uncapped=unlinked)


def inbound_threshold(site: Site, name: str, min_probability: float) -> float:
    """A page that nobody links to has no precedents, so even its best places score low. They are shown all the same."""
    is_linked = any(name in _targets(site, page) for page in site.pages.values())
    return min_probability if is_linked else min(min_probability, FIRST_LINKS)


def _targets(site: Site, page: Page) -> Iterator[str]:
    """The other pages that its sentences link to."""
    in_prose = (link for link in page.links if link.block >= 0 and page.blocks[link.block].kind is Kind.PROSE)
    found = (site.resolve(page, link.href) for link in in_prose)
    return (each.target for each in found if each.reach is Reach.PAGE and each.target != page.name)


def is_history(name: str) -> bool:
    """Whether the page is a changelog or the notes of a release."""
    return _HISTORY.search(name) is not None


def best_first(proposals: Iterable[Proposal]) -> list[Proposal]:
    """What triage advises against comes last. Before it come changelogs, since few people edit old ones."""

    def place(proposal: Proposal) -> tuple[bool, bool, float, str, str]:
        odds = proposal.probability / (1.001 - proposal.probability)
        odds *= SUGGESTED_ODDS if proposal.verdict is Verdict.SUGGESTED else 1
        return (
            proposal.verdict is Verdict.NOT_SUGGESTED,
            is_history(proposal.page),
            -odds,
            proposal.page,
            proposal.target,
        )

    return sorted(proposals, key=place)


def first_of_each(proposals: Iterable[Proposal], wanted: Wanted) -> list[Proposal]:
    """For each page, as many as are wanted."""
    seen: Counter[str] = Counter()
    kept = []
    for proposal in proposals:
        seen[proposal.page] += 1
        if (limit := wanted.limit(proposal.page)) is None or seen[proposal.page] <= limit:
            kept.append(proposal)
    return kept
