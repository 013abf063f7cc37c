"""One sitting of review: what the page shows, the decisions made on it, and the way back from each."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from linkcbr.assistant import Assistant
from linkcbr.edit.plan import Change
from linkcbr.errors import LinkcbrError
from linkcbr.model import Proposal
from linkcbr.site import Site
from linkcbr.ui.report.render import Review, render

Action = Literal["accept", "reject", "never"]

_ASSETS = sorted((Path(__file__).parent / "static").glob("review.*"))


class Outcome(Struct, frozen=True):
    id: str
    state: Literal["written", "accepted", "rejected", "open"]
    message: str


class _Step(NamedTuple):
    id: str
    take_back: Callable[[], object]


class Desk:
    """Like its assistant, it is for one thread at a time."""

    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._is_live = isinstance(assistant.location.origin, Path)  # a crawl is not repeated every second
        self._seen: tuple[Site, str] | None = None
        self._version = 0
        self._page: tuple[int, str] | None = None
        self._offered: dict[str, Proposal] = {}
        self._steps: list[_Step] = []

    def version(self) -> int:
        """Grows whenever the page would differ. The author's own edits are learnt from at once."""
        assistant = self._assistant
        if self._is_live and (changes := assistant.update(relearn=False)) and (changes.changed or changes.removed):
            assistant.update()
        site, decisions = assistant.site, assistant.feedback.fingerprint()
        if self._seen is None or self._seen[0] is not site or self._seen[1] != decisions:
            self._seen, self._version = (site, decisions), self._version + 1
        return self._version

    def page(self) -> str:
        version = self.version()
        if self._page is None or self._page[0] != version:
            audit = self._assistant.audit()
            self._offered |= {p.id: p for p in (*audit.proposals, *(p for to in audit.places for p in to.proposals))}
            accepted = {link[:2] for link in self._assistant.feedback.accepted_links(self._assistant.site)}
            open_first = sorted(audit.proposals, key=lambda p: (p.page, p.target) in accepted)
            self._page = version, render(replace(audit, proposals=open_first), Review(_ASSETS, version, accepted))
        return self._page[1]

    def decide(self, action: Action, proposal_id: str) -> Outcome:
        if (proposal := self._offered.get(proposal_id)) is None:
            raise LinkcbrError("no proposal on this page has that id; load the page again.")
        return {"accept": self._accept, "reject": self._reject, "never": self._never}[action](proposal)

    def undo(self) -> Outcome:
        """A step that cannot be taken back now stays, to be tried again."""
        if not self._steps:
            raise LinkcbrError("there is nothing to undo in this review.")
        self._steps[-1].take_back()
        return Outcome(self._steps.pop().id, "open", "Undone.")

    def _accept(self, proposal: Proposal) -> Outcome:
        assistant = self._assistant
        if not self._is_live and assistant.settings.source is None:
            why = "a crawled page has no file to write in; name the site's Markdown with --source DIR."
        elif (plan := assistant.apply([proposal.id])).refused:
            why = plan.refused[0].why
        else:
            self._look_again()
            [change] = plan.changes
            self._steps.append(_Step(proposal.id, lambda: self._unwrite(change)))
            return Outcome(proposal.id, "written", f"Written in {change.path.name}.")
        ids = assistant.feedback.accept(assistant.site, [proposal]).ids
        self._steps.append(_Step(proposal.id, lambda: assistant.feedback.forget(ids, only="accept")))
        return Outcome(proposal.id, "accepted", f"Accepted, but not written: {why}")

    def _reject(self, proposal: Proposal) -> Outcome:
        feedback = self._assistant.feedback
        ids = feedback.reject(self._assistant.site, [proposal]).ids
        self._steps.append(_Step(proposal.id, lambda: feedback.forget(ids, only="reject")))
        return Outcome(proposal.id, "rejected", "Rejected.")

    def _never(self, proposal: Proposal) -> Outcome:
        feedback, phrase = self._assistant.feedback, proposal.phrase
        if phrase is None:
            raise LinkcbrError('a "see also" has no phrase; reject it instead.')
        is_new = bool(feedback.reject_phrase(phrase).entries)
        self._steps.append(_Step(proposal.id, lambda: is_new and feedback.forget_phrase(phrase)))
        return Outcome(proposal.id, "rejected", f"“{phrase}” will not be proposed again.")

    def _unwrite(self, change: Change) -> None:
        """The journal is shared with `linkcbr apply` and `linkcbr undo`, which may have run in the meantime."""
        if (data := change.path.read_bytes()) == change.before:
            return
        if data != change.after:
            raise LinkcbrError(f"{change.path.name} was edited since; take the link out by hand, or revert that edit.")
        undone = self._assistant.undo(only=change.ids[0])
        self._look_again()
        if undone is None:
            raise LinkcbrError("undo does not reach back this far; take the link out by hand.")
        if undone.refused:
            raise LinkcbrError(undone.refused[0].why, undone.refused[0].path)

    def _look_again(self) -> None:
        """Without learning, so that the other proposals stay as they are from one decision to the next."""
        if self._is_live:
            self._assistant.update(relearn=False)
