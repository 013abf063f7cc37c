"""How each proposal that a review has dealt with stands now.

It is read from the files and the decisions each time, since an editor, another tab or a command may have changed them.
"""

from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from linkcbr.assistant import Assistant
from linkcbr.model import Proposal
from linkcbr.site import Site
from linkcbr.ui.review.messages import sentence


class Outcome(Struct, frozen=True):
    state: Literal["written", "accepted", "rejected", "outdated"]
    message: str


class Handled(NamedTuple):
    proposal: Proposal  # with the author's own words, if any were chosen
    path: Path | None = None  # of the file in which its link was written
    why_unwritten: str | None = None


def outcomes(assistant: Assistant, handled: dict[str, Handled]) -> dict[str, Outcome]:
    """By id. A proposal that is open again has none."""
    if not handled:
        return {}
    accepted = {link[:2] for link in assistant.feedback.accepted_links(assistant.site)}
    written = assistant.still_written([each.proposal.id for each in handled.values() if each.path])
    found = {key: _outcome(assistant, each, accepted, written) for key, each in handled.items()}
    return {key: outcome for key, outcome in found.items() if outcome}


def mend_outcomes(assistant: Assistant, mended: dict[str, Path]) -> dict[str, Outcome]:
    """By the id of each choice that was written in one of these files, and is still there."""
    written = assistant.still_written(mended) if mended else ()
    return {key: Outcome("written", f"Written in {mended[key].name}.") for key in sorted(written)}


def _outcome(
    assistant: Assistant, handled: Handled, accepted: set[tuple[str, str]], written: set[str]
) -> Outcome | None:
    proposal, path, site = handled.proposal, handled.path, assistant.site
    if proposal.page not in site.pages:
        return Outcome("outdated", f"{proposal.page} is no longer a page of this site.")
    if path and (proposal.id in written or _is_in_site(site, proposal)):
        return Outcome("written", f"Written in {path.name}.")
    if rejections := assistant.feedback.rejections(site, proposal):
        reviewer, decision = rejections[0]
        by = "" if reviewer == assistant.feedback.reviewer else f" by {reviewer}"
        is_of_phrase = decision.target is None
        return Outcome(
            "rejected", f"“{proposal.phrase}” will not be proposed again." if is_of_phrase else f"Rejected{by}."
        )
    if why := assistant.why_outdated(proposal):
        return Outcome("outdated", sentence(why))
    if (proposal.page, proposal.target) not in accepted:
        return None
    if path:
        return Outcome("accepted", f"Accepted, but the link is no longer in {path.name}.")
    return Outcome("accepted", f"Accepted, but not written. {handled.why_unwritten or ''}".strip())


def _is_in_site(site: Site, proposal: Proposal) -> bool:
    """For a link that was respelt, or is older than the journal. A built site shows it only after its next build."""
    page = site.pages[proposal.page]
    same_words = (link for link in page.links if page.words(link) == proposal.phrase)
    return any(site.resolve(page, link.href).target == proposal.target for link in same_words)
