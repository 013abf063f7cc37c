"""One sitting of review: the decisions made on the proposals that were offered, and the way back from each."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from linkcbr.assistant import Assistant
from linkcbr.decisions.current import plain_phrase
from linkcbr.errors import LinkcbrError
from linkcbr.mend.model import Mend
from linkcbr.model import Proposal
from linkcbr.store.decisions import Recorded
from linkcbr.ui.report.writable import why_unwritable
from linkcbr.ui.review.messages import links, mended, sentence
from linkcbr.ui.review.outcomes import Handled, Outcome, mend_outcomes, outcomes
from linkcbr.ui.review.revision import Choices, Revision, choices, revised


class Request(Struct, frozen=True, forbid_unknown_fields=True):
    action: Literal["accept", "reject", "never", "mend"]
    ids: Annotated[list[str], Meta(min_length=1)]  # of proposals, or of the choices of mends
    revision: Revision | None = None  # of one proposal that is accepted


class Answer(Struct, frozen=True):
    message: str
    outcomes: dict[str, Outcome]
    can_undo: bool
    failed: bool = False
    reopened: list[str] = []


class _Step(NamedTuple):
    ids: list[str]  # as they were offered
    when_undone: str
    written: Sequence[str] = ()  # the ids of its edits, whose acceptances the journal holds
    recorded: Recorded | None = None  # its other decisions


class Desk:
    """Like its assistant, it is for one thread at a time."""

    def __init__(self, assistant: Assistant) -> None:
        self.assistant = assistant
        self._has_files = isinstance(assistant.location.origin, Path)  # a crawl is not repeated every second
        self._has_edits = False
        self._message = ""
        self._offered: dict[str, Proposal] = {}
        self._handled: dict[str, Handled] = {}
        self._mends: dict[str, Mend] = {}  # by the ids of their choices
        self._mended: dict[str, Path] = {}
        self._steps: list[_Step] = []

    def offer(self, proposals: Iterable[Proposal], mends: Iterable[Mend] = ()) -> None:
        """Only what was offered can be decided on."""
        self._offered |= {proposal.id: proposal for proposal in proposals}
        self._mends |= {choice.id: mend for mend in mends for choice in mend.choices}

    def learn_edits(self) -> None:
        """The desk's own writes are not learnt, so that the other proposals stay from one decision to the next."""
        self._look_again()
        if self._has_edits:
            self._has_edits = False
            self.assistant.update()

    def outcomes(self) -> dict[str, Outcome]:
        return outcomes(self.assistant, self._handled) | mend_outcomes(self.assistant, self._mended)

    def latest(self) -> Answer:
        """For a page that has been loaded again since the last decision."""
        return self._answer(self._message)

    def choices(self, proposal_id: str) -> Choices:
        return choices(self.assistant.site, self._standing([proposal_id])[0])

    def decide(self, request: Request) -> Answer:
        try:
            if request.action == "mend":
                return self._mend(request.ids)
            proposals = self._standing(request.ids)
            if request.action == "accept":
                return self._accept(proposals, request.revision)
            return self._reject(proposals) if request.action == "reject" else self._never(proposals[0])
        except (LinkcbrError, OSError) as error:
            return self._answer(sentence(error), failed=True)

    def undo(self) -> Answer:
        """A step that cannot be taken back now stays, to be tried again."""
        if not self._steps:
            return self._answer("There is nothing to undo in this review.", failed=True)
        try:
            message = self._take_back(self._steps[-1])
        except (LinkcbrError, OSError) as error:
            return self._answer(sentence(error), failed=True)
        step = self._steps.pop()
        self._handled |= {key: Handled(self._offered[key]) for key in step.ids if key in self._offered}
        return replace(self._answer(message), reopened=step.ids)

    def _standing(self, ids: Sequence[str]) -> list[Proposal]:
        """Those that can still be decided on: another tab, or an editor, may have been quicker. At least one."""
        if not self._offered.keys() >= set(ids):
            raise LinkcbrError("no proposal on this page has that id; load the page again.")
        self._look_again()
        for key in ids:
            self._handled.setdefault(key, Handled(self._offered[key]))
        found = outcomes(self.assistant, {key: self._handled[key] for key in ids})
        closed = {key: outcome for key, outcome in found.items() if outcome.state != "accepted"}
        if not (standing := [self._offered[key] for key in dict.fromkeys(ids) if key not in closed]):
            raise LinkcbrError(f"that proposal no longer stands. {closed[ids[0]].message}")
        return standing

    def _accept(self, proposals: list[Proposal], revision: Revision | None) -> Answer:
        assistant, ids = self.assistant, [proposal.id for proposal in proposals]
        if revision:
            ids, proposals = ids[:1], [assistant.remember(revised(assistant.site, proposals[0], revision))]
        if obstacle := why_unwritable(assistant):
            paths, whys = {}, {proposal.id: sentence(obstacle) for proposal in proposals}
        else:
            plan = assistant.apply([proposal.id for proposal in proposals])
            paths = {key: change.path for change in plan.changes for key in change.ids}
            whys = {refusal.id: sentence(refusal.why) for refusal in plan.refused}
            self._look_again(is_own_write=True)
        why = next(iter(whys.values()), "")
        if revision and why:  # the author can choose again, so nothing is recorded
            return self._answer(why, failed=True)
        for key, proposal in zip(ids, proposals, strict=True):
            self._handled[key] = Handled(proposal, paths.get(proposal.id), whys.get(proposal.id))
        written = [proposal for proposal in proposals if proposal.id in paths]
        unwritten = [proposal for proposal in proposals if proposal.id not in paths]
        recorded = assistant.feedback.accept(assistant.site, unwritten) if unwritten else None
        if written or (recorded and recorded.entries):
            undone = f"Took out {links(written)}." if written else f"Took back your acceptance of {links(unwritten)}."
            self._steps.append(_Step(ids, undone, list(paths), recorded))
        said = [f"Wrote {links(written)}."] if written else []
        said += [f"Accepted {links(unwritten)}, but could not write there. {why}"] if unwritten else []
        return self._answer(" ".join(said))

    def _reject(self, proposals: list[Proposal]) -> Answer:
        recorded = self.assistant.feedback.reject(self.assistant.site, proposals)
        undone = f"Took back your rejection of {links(proposals)}."
        self._steps.append(_Step([proposal.id for proposal in proposals], undone, recorded=recorded))
        return self._answer(f"Rejected {links(proposals)}.")

    def _never(self, proposal: Proposal) -> Answer:
        if (phrase := proposal.phrase) is None:
            raise LinkcbrError('a "see also" has no phrase; reject it instead.')
        recorded = self.assistant.feedback.reject_phrase(phrase)
        self._steps.append(_Step([proposal.id], f"“{phrase}” may be proposed again.", recorded=recorded))
        for other in self._offered.values():
            if other.phrase and plain_phrase(other.phrase) == plain_phrase(phrase):
                self._handled.setdefault(other.id, Handled(other))
        return self._answer(f"“{phrase}” will not be proposed again, on any page.")

    def _mend(self, ids: list[str]) -> Answer:
        if not self._mends.keys() >= set(ids):
            raise LinkcbrError("no mend on this page has that id; load the page again.")
        self._look_again()
        plan = self.assistant.apply(ids)
        self._look_again(is_own_write=True)
        self._mended |= {key: change.path for change in plan.changes for key in change.ids}
        said = [sentence(refusal.why) for refusal in plan.refused[:1]]
        if plan.ids:
            which = mended([self._mends[key] for key in plan.ids])
            self._steps.append(_Step(plan.ids, f"Took back the mend of {which}.", plan.ids))
            said.insert(0, f"Mended {which}.")
        return self._answer(" ".join(said), failed=bool(plan.refused))

    def _take_back(self, step: _Step) -> str:
        undone = self.assistant.undo(only=step.written) if step.written else None
        self._look_again(is_own_write=bool(undone))
        if undone and undone.refused:
            raise LinkcbrError(undone.refused[0].why, undone.refused[0].path)
        if step.recorded:
            self.assistant.feedback.take_back(step.recorded)
        if step.written and not (undone and undone.restored):
            return "No file was changed: that edit had been taken back already, or is older than the journal."
        return step.when_undone

    def _look_again(self, is_own_write: bool = False) -> None:
        if self._has_files:
            changes = self.assistant.update(relearn=False)
            self._has_edits |= not is_own_write and bool(changes.changed or changes.removed)

    def _answer(self, message: str, failed: bool = False) -> Answer:
        self._message = message
        return Answer(message, self.outcomes(), bool(self._steps), failed)
