"""Proposals as an author reads them."""

from collections.abc import Iterator, Sequence

import click

from linkcbr.model import Proposal, Quote, Verdict
from linkcbr.ui.terminal import bold, dim, percent, place, safe

SHOWN_CONTEXT = 45
_INDENT = " " * 6


def link_of(proposal: Proposal) -> str:
    return f"{proposal.target}#{proposal.fragment}" if proposal.fragment else proposal.target


def one_line(proposal: Proposal) -> str:
    """What to do, for a log or an annotation."""
    action = f"link “{proposal.phrase}” to" if proposal.phrase else "see also"
    return f"{action} {link_of(proposal)} ({percent(proposal.probability)}: {proposal.reasons[0]}) [{proposal.id}]"


def entry(proposal: Proposal) -> str:
    verdict = "" if proposal.verdict is Verdict.UNKNOWN else f"  ({proposal.verdict})"
    lines = [
        f"  {bold(proposal.id)} {percent(proposal.probability):>4}  {place(proposal.source, proposal.page)}{verdict}"
    ]
    if proposal.quote:
        lines.append(_INDENT + _sentence(proposal.quote))
    lines.append(f"{_INDENT}→ {click.style(safe(link_of(proposal)), fg='cyan')}   {dim(proposal.reasons[0])}")
    return "\n".join(lines)


def grouped(proposals: Sequence[Proposal], page: str | None = None) -> dict[str, list[Proposal]]:
    """By the heading that they are listed under. `page` is the one page that was asked about."""
    outward = [proposal for proposal in proposals if proposal.target != page]
    return {
        "Links to add": [proposal for proposal in outward if proposal.phrase],
        "See also": [proposal for proposal in outward if not proposal.phrase],
        "Pages that could link here": [proposal for proposal in proposals if proposal.target == page],
    }


def listing(groups: dict[str, list[Proposal]]) -> Iterator[str]:
    for heading, listed in groups.items():
        if listed:
            yield bold(heading)
            yield from map(entry, listed)
            yield ""


def shortened(quote: Quote) -> tuple[str, str]:
    """The words before and after the phrase, as far as they fit on a line."""
    before, after = quote.before, quote.after
    if len(before) > SHOWN_CONTEXT:
        before = "…" + before[-SHOWN_CONTEXT:].split(" ", 1)[-1]
    if len(after) > SHOWN_CONTEXT:
        after = after[:SHOWN_CONTEXT].rsplit(" ", 1)[0] + "…"
    return before, after


def _sentence(quote: Quote) -> str:
    before, after = shortened(quote)
    return safe(before) + click.style(f"[{safe(quote.phrase)}]", bold=True, fg="green") + safe(after)
