"""The author's yes and no: recording them, and what they say of other proposals."""

import shlex
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.config import Settings
from linkcbr.decisions.changes import not_yet_made, renamed, taken_back
from linkcbr.decisions.current import CurrentDecisions, Rejection, key_today, plain_phrase
from linkcbr.decisions.other_roots import AllDecisions
from linkcbr.errors import LinkcbrError
from linkcbr.model import Proposal
from linkcbr.read.location import Location
from linkcbr.site import Site
from linkcbr.sources import shown_path
from linkcbr.store.decisions import MAX_COUNT, Decision, Decisions, DecisionStore, Recorded
from linkcbr.store.reviewers import reviewer_name, without_addresses

if TYPE_CHECKING:
    from linkcbr.decisions.triage import Profile, Triage
    from linkcbr.infos.cascade import Accuracy, Explanation
    from linkcbr.store.journal import Record


class Feedback:
    """One site's decisions. `origin` is its location, the folder that its pages are named from, or its URL.

    Every answer reflects the files as they are now. A method that writes returns what it added, which
    `take_back` undoes.
    """

    def __init__(
        self,
        origin: Location | Path | str,
        settings: Settings,
        settings_file: Path | None,
        reviewer: str | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._settings, self._settings_file, self._chosen_reviewer = settings, settings_file, reviewer
        location = origin if isinstance(origin, Location) else Location(origin)
        stored = AllDecisions(location, settings_file, settings.source)
        self._store = DecisionStore(stored.place, clock, stored.translated)
        self._origin, self._project = location.origin, location.folder.resolve()
        self._read: tuple[str, Decisions] | None = None
        self._bound: tuple[Site, Decisions, CurrentDecisions] | None = None

    @property
    def folder(self) -> Path:
        return self._store.place.folder

    @cached_property
    def reviewer(self) -> str:
        return reviewer_name(self._chosen_reviewer, self._project)

    @property
    def warnings(self) -> list[str]:
        return self._decisions().warnings

    def fingerprint(self) -> str:
        """Changes with the stored decisions and profile, and with the reviewer whom they are read for."""
        stored = self._store.fingerprint()
        return stored and f"{stored} {self.reviewer}"

    def is_rejected(self, site: Site) -> Callable[[str, str, str | None], bool]:
        """A test of a page, a target and a phrase against every reviewer's rejections."""
        return self._current(site).is_rejected

    def rejections(self, site: Site, proposal: Proposal) -> list[Rejection]:
        """Who has rejected the proposal, its target or its phrase."""
        return self._current(site).rejections(proposal.page, proposal.target, proposal.phrase)

    def why_rejected(self, site: Site, proposal: Proposal, may_overrule: bool = False) -> str | None:
        """With `may_overrule`, the reviewer's own rejection of this very link does not count."""
        for reviewer, made in self.rejections(site, proposal):
            is_own = reviewer == self.reviewer
            if not (may_overrule and is_own and made.page):
                what, option = _described(made, proposal)
                options = ["--forget", *option, *([] if is_own else ["--reviewer", reviewer])]
                command = shlex.join(["linkcbr", "reject", *self._site_arguments(), *options])
                return f"{'you' if is_own else reviewer} rejected {what}; `{command}` takes that back."
        return None

    def accepted_links(self, site: Site) -> list[tuple[str, str, str | None]]:
        """The page, target and phrase of each link that someone accepted and nobody rejected."""
        current = self._current(site)
        links = {
            (page, target): entry.phrase
            for _, page, target, entry in current.rated
            if page and page in site.pages and (target in site.pages or urls.is_url(target))
            if page != target and "[address-" not in target and not current.is_rejected(page, target)
        }
        return [(page, target, phrase) for (page, target), phrase in links.items()]

    def triage(self, site: Site, proposals: list[Proposal]) -> list[Proposal]:
        """The same proposals in the same order, each with its verdict."""
        current = self._current(site)
        if not (current.rated or current.overrides or self._settings.triage.patterns):
            return proposals
        triage = self._learnt(site)
        verdicts = {target: triage.verdict(target) for target in {proposal.target for proposal in proposals}}
        return [replace(proposal, verdict=verdicts[proposal.target]) for proposal in proposals]

    def explain(self, site: Site, proposal: Proposal) -> "Explanation":
        """Why triage gives the proposal its verdict."""
        return self._learnt(site).explain(proposal.target)

    def profile(self, site: Site) -> "Profile":
        """The tables that triage has learnt."""
        return self._learnt(site).profile(self.folder)

    def evaluate(self, site: Site) -> "Accuracy | None":
        """How well half the decisions predict the other half; None while they are too few."""
        return self._learnt(site).evaluate() if self._current(site).rated else None

    def accept(self, site: Site, proposals: Iterable[Proposal]) -> Recorded:
        return self._decide(site, "accept", proposals)

    def reject(self, site: Site, proposals: Iterable[Proposal]) -> Recorded:
        return self._decide(site, "reject", proposals)

    def reject_phrase(self, text: str) -> Recorded:
        if not (phrase := plain_phrase(text)):
            raise LinkcbrError("the phrase is empty; give the words that should never be linked.")
        return self._record(Site({}), [Decision("reject", phrase=phrase)])

    def reject_target(self, site: Site, target: str) -> Recorded:
        """`target` is a page's name or address, or an outside URL."""
        finder = self._current(site).finder
        name = finder.named(target)
        return self._record(
            site, [Decision("reject", target=without_addresses(name), target_fingerprint=finder.fingerprint(name))]
        )

    def override(self, site: Site, table: str, feature: str, accepted: int, rejected: int) -> Recorded:
        """Set a row of the profile by hand. Later decisions leave it as it is."""
        if not (0 <= accepted <= MAX_COUNT and 0 <= rejected <= MAX_COUNT):
            raise LinkcbrError(f"a row's counts must be between 0 and {MAX_COUNT:,}.")
        feature = without_addresses(self._learnt(site).spelling_of(table, feature))
        return self._record(
            site, [Decision("override", table=table, feature=feature, accepted=accepted, rejected=rejected)]
        )

    def forget(self, ids: Iterable[str], only: Literal["accept", "reject"] | None = None) -> Recorded:
        """Take back this reviewer's decisions on these proposals, whether or not they are still offered."""
        wanted = set(ids)

        def change(current: Sequence[Decision]) -> list[Decision]:
            # A page that takes over another's name takes over its ids too, so an id means its latest decision.
            latest = {entry.id: entry for entry in current if entry.id in wanted}
            return [entry.forgotten() for entry in latest.values() if only in (None, entry.do)]

        return self._store.record(self.reviewer, change)

    def take_back(self, recorded: Recorded) -> Recorded:
        """Undo one write, and restore the decisions that it replaced. What was decided again since is left alone."""
        return self._store.record(
            recorded.reviewer, lambda current: taken_back(current, recorded.entries, recorded.replaced)
        )

    def take_back_applied(self, record: "Record", ids: Collection[str]) -> tuple[Decision, ...]:
        """`take_back` for the acceptances that an apply recorded on these ids."""
        if record.notes:
            return self.forget(set(record.notes).intersection(ids), only="accept").entries
        if not (accepted := [decision for decision in record.accepted if decision.id in ids]):
            return ()
        return self._store.record(record.reviewer, lambda now: taken_back(now, accepted, record.replaced)).entries

    def forget_phrase(self, text: str) -> Recorded:
        phrase = plain_phrase(text)
        return self._forget(lambda entry: not entry.target and phrase == (entry.phrase and plain_phrase(entry.phrase)))

    def forget_target(self, site: Site, target: str) -> Recorded:
        finder = self._current(site).finder
        stored = {entry.target for entries in self._decisions().current.values() for entry in entries}
        name = target if target in stored else without_addresses(finder.named(target))
        return self._forget(lambda entry: not entry.page and name in (entry.target, key_today(entry, finder)[1]))

    def forget_override(self, site: Site, table: str, feature: str) -> Recorded:
        triage = self._learnt(site)
        row = triage.feature_of(table, feature)
        return self._forget(lambda entry: entry.table == table and triage.feature_of(table, entry.feature or "") == row)

    def deciders(self, proposal_id: str) -> list[str]:
        """The reviewers whose decision on this proposal stands."""
        current = self._decisions().current
        return [name for name, entries in current.items() if any(entry.id == proposal_id for entry in entries)]

    def _site_arguments(self) -> list[str]:
        path = shown_path(self._origin) if isinstance(self._origin, Path) else self._origin
        return [path, *(["--source", self._settings.source] if self._settings.source else [])]

    def _decide(self, site: Site, do: Literal["accept", "reject"], proposals: Iterable[Proposal]) -> Recorded:
        fingerprint = self._current(site).finder.fingerprint
        entries = [
            Decision(
                do,
                without_addresses(proposal.page),
                without_addresses(proposal.target),
                proposal.phrase and without_addresses(proposal.phrase),
                proposal.id,
                page_fingerprint=fingerprint(proposal.page),
                target_fingerprint=fingerprint(proposal.target),
            )
            for proposal in proposals
        ]
        return self._record(site, entries)

    def _record(self, site: Site, entries: Sequence[Decision]) -> Recorded:
        finder, keys = self._current(site).finder, {entry.key for entry in entries}
        self._store.record(self.reviewer, lambda current: renamed(current, keys, finder))
        return self._store.record(self.reviewer, lambda current: not_yet_made(current, entries))

    def _forget(self, is_meant: Callable[[Decision], bool]) -> Recorded:
        return self._store.record(self.reviewer, lambda current: map(Decision.forgotten, filter(is_meant, current)))

    def _decisions(self) -> Decisions:
        fingerprint = self._store.fingerprint()
        if self._read is None or self._read[0] != fingerprint:
            self._read = fingerprint, self._store.read()
        return self._read[1]

    def _current(self, site: Site) -> CurrentDecisions:
        decisions = self._decisions()
        if self._bound is None or self._bound[0] is not site or self._bound[1] is not decisions:
            self._bound = site, decisions, CurrentDecisions(decisions, site)
        return self._bound[2]

    def _learnt(self, site: Site) -> "Triage":
        self._triage.learn(site, self._current(site), self.reviewer)
        return self._triage

    @cached_property
    def _triage(self) -> "Triage":
        from linkcbr.decisions.triage import Triage

        try:
            return Triage(self._settings)
        except LinkcbrError as error:  # in a pattern
            raise LinkcbrError(error.message, self._settings_file) from None


def _described(rejection: Decision, proposal: Proposal) -> tuple[str, list[str]]:
    """What was rejected, in words and as an option of `reject`."""
    if rejection.page:
        return "this link", ["--id", rejection.id or proposal.id]
    if rejection.target:
        return f"all links to {proposal.target}", ["--target", proposal.target]
    return f"the phrase “{rejection.phrase}”", ["--phrase", rejection.phrase or ""]
