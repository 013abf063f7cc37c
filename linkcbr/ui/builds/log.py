"""What a build says of its proposals."""

import os
import shlex
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from linkcbr.model import Proposal
from linkcbr.ui.builds.messages import Analysis
from linkcbr.ui.listing import one_line
from linkcbr.ui.terminal import SHOWN_WARNINGS, counted, place, safe

NOT_IN_FILE = "the words come from a snippet, a macro or a docstring, so add this link there by hand"


class Log:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say: Callable[[str], None] = lambda line: say(safe(line))
        self._first_pages: set[str] | None = None
        self._versions: dict[str, str] = {}
        self._ids: dict[str, set[str]] = {}  # of the proposals from and to each page, when it was last saved
        self._warnings: list[str] = []

    def proposals(self, analysis: Analysis, count: int) -> None:
        """The first time, the best few and the totals. Later, only what a save has brought."""
        for warning in [warning for warning in analysis.warnings if warning not in self._warnings][:SHOWN_WARNINGS]:
            self._say(warning)
        self._warnings = analysis.warnings
        new = self._new_proposals(analysis)
        for proposal in new[:count]:
            by_hand = f"; {NOT_IN_FILE}" if proposal.phrase and not proposal.source else ""
            self._say(f"{where(proposal, analysis)}: {one_line(proposal)}{by_hand}")
        if self._first_pages is None:
            self._first_pages = set(analysis.pages)
            self._say(_totals(analysis))
        elif rest := new[count:]:
            self._say(f"{counted(len(rest), 'new proposal')} not shown.")

    def failure(self, error: BaseException) -> None:
        self._say(f"no proposals this time, and the build goes on without them: {error}")

    def _new_proposals(self, analysis: Analysis) -> list[Proposal]:
        """Those of the pages that changed; and for a page that was made since the start, those to it."""
        before, self._versions = self._versions, {name: page.version for name, page in analysis.pages.items()}
        changed = {name for name, version in self._versions.items() if version != before.get(name)}
        made = changed - (self._first_pages or changed)
        new, ids = [], defaultdict(set)
        for proposal in analysis.proposals:
            ends = changed.intersection([proposal.page]) | made.intersection([proposal.target])
            if ends and not any(proposal.id in self._ids.get(name, ()) for name in (proposal.page, proposal.target)):
                new.append(proposal)
            for name in ends:
                ids[name].add(proposal.id)
        self._ids |= {name: ids[name] for name in changed}
        return new


def where(proposal: Proposal, analysis: Analysis) -> str:
    listed = analysis.pages.get(proposal.page)
    return place(proposal.source, (listed and listed.path) or proposal.page)


def command(name: str, project: str, proposal_id: str) -> str:
    return shlex.join(["linkcbr", name, *([] if project == "." else [project]), "--id", proposal_id])


def _totals(analysis: Analysis) -> str:
    pages = counted(sum(page.why_left_out is None for page in analysis.pages.values()), "page")
    if not analysis.proposals:
        return f"nothing to add on {pages}."
    is_below = Path(analysis.project).is_relative_to(Path.cwd())
    project = os.path.relpath(analysis.project) if is_below else analysis.project
    return (
        f"{counted(len(analysis.proposals), 'proposal')} on {len({p.page for p in analysis.proposals}):,} of {pages}. "
        f"Write one with `{command('apply', project, 'ID')}`, or refuse it with `{command('reject', project, 'ID')}`."
    )
