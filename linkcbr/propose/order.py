"""The order in which proposals are shown."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from linkcbr.model import Proposal, Verdict

SUGGESTED_ODDS = 2  # how much a "suggested" verdict multiplies a proposal's odds, for ordering only

_HISTORY = re.compile(r"change-?log|changes\.|release(?:s/|log|[-_]notes|-\d)|whats-?new", re.IGNORECASE)


class Wanted(NamedTuple):
    """Which proposals are asked for."""

    min_probability: float
    top: int | None = None  # of each page
    target: str | None = None


def best_first(proposals: Iterable[Proposal]) -> list[Proposal]:
    """What triage advises against comes last. Before it come changelogs, since few people edit old ones."""

    def place(proposal: Proposal) -> tuple[bool, bool, float, str, str]:
        odds = proposal.probability / (1.001 - proposal.probability)
        odds *= SUGGESTED_ODDS if proposal.verdict is Verdict.SUGGESTED else 1
        is_history = _HISTORY.search(proposal.page) is not None
        return proposal.verdict is Verdict.NOT_SUGGESTED, is_history, -odds, proposal.page, proposal.target

    return sorted(proposals, key=place)


def first_of_each(proposals: Iterable[Proposal], count: int) -> list[Proposal]:
    """The first `count` for each page."""
    seen: Counter[str] = Counter()
    kept = []
    for proposal in proposals:
        seen[proposal.page] += 1
        if seen[proposal.page] <= count:
            kept.append(proposal)
    return kept
