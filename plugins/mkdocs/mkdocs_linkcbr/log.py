"""What the plugin says. It is all INFO, since a warning would fail `--strict`."""

from mkdocs.plugins import get_plugin_logger

from linkcbr.model import Proposal
from linkcbr.ui.listing import one_line
from linkcbr.ui.terminal import SHOWN_WARNINGS, counted, place, safe
from mkdocs_linkcbr.messages import Analysis

_log = get_plugin_logger("linkcbr")


class Log:
    def __init__(self) -> None:
        self._by_page: dict[str, set[str]] = {}  # the ids that each page had when it was last saved
        self._versions: dict[str, str] = {}
        self._warnings: list[str] = []

    def totals(self, analysis: Analysis, count: int) -> None:
        """The best few proposals, and how many there are."""
        self._warn(analysis)
        self._by_page, self._versions = _ids_by_page(analysis), _versions(analysis)
        proposals = analysis.proposals
        for proposal in proposals[:count]:
            _log.info(_line(proposal, analysis))
        if proposals:
            pages = f"{len({proposal.page for proposal in proposals}):,} of {counted(len(analysis.pages), 'page')}"
            advice = "Give an id to `linkcbr apply --id` or `linkcbr reject --id`."
            _log.info(f"{counted(len(proposals), 'proposal')} on {pages}. {advice}")
        else:
            _log.info(f"nothing to add on {counted(len(analysis.pages), 'page')}.")

    def news(self, analysis: Analysis, count: int) -> None:
        """Only what the pages that changed did not have when they were last saved."""
        self._warn(analysis)
        before, self._versions, now = self._versions, _versions(analysis), _ids_by_page(analysis)
        changed = {name for name, version in self._versions.items() if version != before.get(name)}
        new = [p for p in analysis.proposals if p.page in changed and p.id not in self._by_page.get(p.page, ())]
        self._by_page |= {name: now.get(name, set()) for name in changed}
        for proposal in new[:count]:
            _log.info(_line(proposal, analysis))
        if rest := new[count:]:
            _log.info(f"{counted(len(rest), 'new proposal')} not shown.")

    def failure(self, error: BaseException) -> None:
        _log.info(safe(f"no proposals this time, and the build goes on without them: {error}"))

    def _warn(self, analysis: Analysis) -> None:
        for warning in [warning for warning in analysis.warnings if warning not in self._warnings][:SHOWN_WARNINGS]:
            _log.info(safe(warning))
        self._warnings = analysis.warnings


def where(proposal: Proposal, analysis: Analysis) -> str:
    listed = analysis.pages.get(proposal.page)
    return place(proposal.source, (listed and listed.path) or proposal.page)


def _line(proposal: Proposal, analysis: Analysis) -> str:
    return safe(f"{where(proposal, analysis)}: {one_line(proposal)}")


def _versions(analysis: Analysis) -> dict[str, str]:
    return {name: page.version for name, page in analysis.pages.items()}


def _ids_by_page(analysis: Analysis) -> dict[str, set[str]]:
    ids: dict[str, set[str]] = {}
    for proposal in analysis.proposals:
        ids.setdefault(proposal.page, set()).add(proposal.id)
    return ids
