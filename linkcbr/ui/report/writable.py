"""Whether a site's links can be written at all, so that a page offers no button or command that must fail."""

from pathlib import Path

from linkcbr.assistant import Assistant
from linkcbr.audit.site_audit import Audit

TRIED_PAGES = 5


def why_unwritable(assistant: Assistant, audit: Audit | None = None) -> str | None:
    """None unless the site has no files, or a trial on a few of the audit's pages fails on each."""
    if not isinstance(assistant.location.origin, Path) and assistant.settings.source is None:
        return "a crawled page has no file to write in; name the site's Markdown with --source DIR."
    ids = list(_edits_by_page(audit).values())[:TRIED_PAGES] if audit else []
    plan = assistant.apply(ids, dry_run=True) if ids else None
    return plan.refused[0].why if plan and not plan.changes else None


def _edits_by_page(audit: Audit) -> dict[str, str]:
    """The id of one edit for each page, of the sort that is likeliest to be written."""
    return (
        {proposal.page: proposal.id for proposal in audit.all_proposals if proposal.source}
        or {mend.page: mend.choices[0].id for mend in audit.mends if mend.source and mend.choices}
        or {proposal.page: proposal.id for proposal in audit.all_proposals if proposal.phrase}
    )
