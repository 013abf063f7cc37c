"""Whether a site's links can be written at all, so that a page offers no button or command that must fail."""

from collections.abc import Iterable
from pathlib import Path

from linkcbr.assistant import Assistant
from linkcbr.model import Proposal

TRIED_PAGES = 5


def why_unwritable(assistant: Assistant, proposals: Iterable[Proposal]) -> str | None:
    """None unless the site has no files, or a trial on a few of the proposals' pages fails on each."""
    if not isinstance(assistant.location.origin, Path) and assistant.settings.source is None:
        return "a crawled page has no file to write in; name the site's Markdown with --source DIR."
    with_words = [proposal for proposal in proposals if proposal.phrase]
    placed = [proposal for proposal in with_words if proposal.source] or with_words
    ids = list({proposal.page: proposal.id for proposal in placed}.values())[:TRIED_PAGES]
    plan = assistant.apply(ids, dry_run=True) if ids else None
    return plan.refused[0].why if plan and not plan.changes else None
