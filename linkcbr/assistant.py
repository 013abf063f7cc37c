"""The one object that every front end talks to.

Each method imports what only it needs, so that no command waits for another's libraries.
"""

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from linkcbr.audit.broken import Broken, Check, check
from linkcbr.audit.tracking import BrokenLinks
from linkcbr.config import Settings
from linkcbr.edit.positions import Positions
from linkcbr.errors import LinkcbrError
from linkcbr.mend.model import CHOICES, ID_START, Answer, Choice, Mend, Question
from linkcbr.model import Proposal
from linkcbr.propose.order import Wanted, first_of_each, wanted_for
from linkcbr.propose.outdated import why_outdated
from linkcbr.read.documents import Documents
from linkcbr.read.reader import Progress, no_progress
from linkcbr.site import Site
from linkcbr.store.decisions import Recorded
from linkcbr.store.journal import Journal
from linkcbr.suggester import Suggester
from linkcbr.workspace import Changes, Workspace

if TYPE_CHECKING:
    from linkcbr.audit.kinds import Fault, Finding
    from linkcbr.audit.site_audit import Audit, Trust
    from linkcbr.edit.plan import Plan
    from linkcbr.edit.undo import History, Undone
    from linkcbr.evaluate.measure import Evaluation
    from linkcbr.propose.engine import Engine
    from linkcbr.propose.explanation import Case, Explanation

_UNKNOWN_ID = "no proposal has this id on this site; run `suggest` again to list the ids."


class Assistant:
    """Proposals for one site, which is a folder, one page of one, a URL, or `Documents` in memory.

    Settings are those of the site's settings file, unless `settings` are given. Any further keyword overrides one
    of them: `Assistant("docs", top=3)`. An assistant is for one thread at a time.
    """

    def __init__(
        self,
        path: Path | str | Documents = ".",
        *,
        settings: Settings | None = None,
        cache: bool = True,
        reviewer: str | None = None,
        progress: Progress = no_progress,
        clock: Callable[[], float] = time.time,
        **overrides: Any,
    ) -> None:
        self._work = work = Workspace(path, settings, overrides, cache, reviewer, progress, clock)
        self._suggester = Suggester(work)
        self.location, self.settings, self.settings_file = work.location, work.settings, work.settings_file
        self.page = work.page  # the one that `path` named, if it named one
        self.feedback = work.feedback
        self.sources = work.sources  # where an editor puts its unsaved buffers, before `update`
        self._broken: BrokenLinks | None = None
        self.recorded: Recorded | None = None  # the acceptances of the last `apply`
        self._trusted: tuple[Engine, Trust] | None = None

    @property
    def site(self) -> Site:
        return self._work.site

    @property
    def summary(self) -> str | None:
        """A sentence on what was read: the generator, the folder, the number of pages, and what was skipped."""
        return self._work.reader.summary(self.location.others)

    @property
    def warnings(self) -> list[str]:
        return [*self._work.warnings, *self.feedback.warnings]

    @property
    def positions(self) -> Positions:
        """The source files of the site as it is now, and places in them."""
        return self._work.positions(self.site)

    @property
    def inputs(self) -> list[Path]:
        """The files besides the pages that the site was read from: configurations and includes."""
        return self._work.reader.inputs

    @property
    def has_moved(self) -> bool:
        """Whether the configuration now names another folder of pages, which takes a new assistant."""
        generator = self._work.reader.generator
        return generator is not None and generator.root != self.location.origin

    def source_of(self, name: str) -> Path | None:
        """The file in which an author edits the page."""
        return self.positions.source_of(self.site.pages[self._work.known(name)])

    def update(self, relearn: bool = True) -> Changes:
        """Look at the site again.

        Without `relearn`, changed pages are scored against what was learnt before, which takes milliseconds.
        """
        return self._work.update(relearn)

    def edit(self, path: Path, text: str) -> None:
        """Read the file as `text` from now on, whatever is on disk. For most edits, no other file is looked at."""
        self._work.edit(path, text)

    def suggest(self) -> list[Proposal]:
        """The proposals for the whole site; or if `path` named a page, for that page and then to it."""
        return self._suggester.suggest()

    def propose(
        self,
        pages: Iterable[str] | None = None,
        *,
        top: int | None = None,
        min_probability: float | None = None,
        new_lines: Mapping[str, Collection[int]] | None = None,
    ) -> list[Proposal]:
        """The links that `pages` lack, best first. The default is all pages.

        `new_lines` has, for some of them, the lines of their source that are new. Nobody has passed over a link
        there yet, so those lines get every likely proposal, as a page without links does.
        """
        return self._suggester.propose(pages, top, min_probability, new_lines)

    def inbound(self, page: str, *, top: int | None = None, min_probability: float | None = None) -> list[Proposal]:
        """The links to `page` that other pages lack, best first."""
        return self._suggester.inbound(page, top, min_probability)

    def find(self, ids: Sequence[str]) -> list[Proposal]:
        """The proposals with these ids, as they were shown, at whatever threshold."""
        found = self._suggester.look_up(ids := _plain(ids))
        if missing := [key for key in ids if key not in found]:
            raise LinkcbrError(_UNKNOWN_ID, missing[0])
        return [found[key] for key in ids]

    def remember(self, proposal: Proposal) -> Proposal:
        """Make a proposal of the caller's own known by its id. It comes back with its place in the source."""
        return self._suggester.show([proposal])[0]

    def accept(self, ids: Sequence[str]) -> Recorded:
        return self.feedback.accept(self.site, self.find(ids))

    def reject(self, ids: Sequence[str]) -> Recorded:
        return self.feedback.reject(self.site, self.find(ids))

    def apply(self, ids: Sequence[str], *, dry_run: bool = False) -> "Plan":
        """Write these proposals, which are recorded as accepted, and these choices of mends.

        The result holds the `ids` written and those `refused`.
        """
        self.update(relearn=False)
        choices = [key for key in _plain(ids) if key.startswith(ID_START)]
        found = self._suggester.look_up(ids := [key for key in _plain(ids) if key not in choices])
        site = self._suggester.with_generated({proposal.target for proposal in found.values()})
        whys = {key: self._why_outdated(site, found[key], True) if key in found else _UNKNOWN_ID for key in ids}
        refused = {key: why for key, why in whys.items() if why}
        proposals = [found[key] for key in ids if key not in refused]
        return self._write(site, proposals, refused, dry_run, record=bool(proposals), choices=choices)

    def apply_all(self, *, dry_run: bool = False) -> "Plan":
        """Write each link of `suggest` that has a place, unless triage is against it. Nothing is recorded.

        If `path` named a page, only that page is changed. The result also holds those that were `skipped`, and why.
        """
        from linkcbr.edit.apply import for_apply_all

        self.update()
        with self._suggester.drawing_on_last_run():
            wanted, skipped = for_apply_all(self.propose(self._work.asked()))
        return replace(self._write(self.site, wanted, {}, dry_run, record=False), skipped=skipped)

    def mends(self, pages: Iterable[str] | None = None) -> list[Mend]:
        """Each broken or empty link on `pages`, with where it may be meant to lead. The default is as `path` named."""
        names = self._work.asked() if pages is None else map(self._work.known, pages)
        return [listed.mend for listed in self._work.mender().listed(names)]

    def mend_all(self, *, dry_run: bool = False) -> "Plan":
        """Write the first choice of each mend that is sure."""
        self.update()
        sure = [mend.choices[0].id for mend in self.mends() if mend.sure]
        return self._write(self.site, [], {}, dry_run, record=False, choices=sure, pages=self._work.asked())

    def places(
        self, page: str, words: str, before: str = "", after: str = "", old: str = "", limit: int = CHOICES
    ) -> list[Choice]:
        """Where these words on `page` may lead, best first. They need not be a link, or be in the page yet.

        `before` and `after` are the rest of their sentence, and `old` is any address that they have.
        """
        return self._work.mender().choices(Question(self._work.known(page), words, before, after), old, limit)

    def rank_places(self, page: str, words: str, before: str = "", after: str = "", limit: int = 50) -> list[Answer]:
        """As `places`, but without spelling any address, and so quick enough for each keystroke."""
        return self._work.finder().answers(self.site, [Question(self._work.known(page), words, before, after)], limit)[
            0
        ]

    def why_outdated(self, proposal: Proposal) -> str | None:
        """Why a proposal that was shown no longer fits the site, as of the last `update`, or the decisions."""
        return self._why_outdated(self._suggester.with_generated({proposal.target}), proposal, may_overrule=False)

    def undo(self, only: str | Collection[str] | None = None) -> "Undone | None":
        """Take back the last apply or mend, and restore the decisions before it. None if there is none.

        With `only`, just the edits with these ids are taken back, whenever they were written.
        """
        return self._history().undo(self.feedback.take_back_applied, [only] if isinstance(only, str) else only)

    def still_written(self, ids: Collection[str]) -> set[str]:
        """Those of `ids` that were written, and still stand in their files on disk."""
        return self._history().still_written(ids)

    def explain(self, proposal_id: str) -> "Explanation":
        from linkcbr.propose.explain import evidence
        from linkcbr.propose.explanation import Explanation

        [proposal] = self._suggester.show(self.feedback.triage(self.site, self.find([proposal_id])))
        found = evidence(self._work.engine().proposer_of(proposal.page), proposal)
        return Explanation(proposal, found, self.feedback.explain(self.site, proposal))

    def case(self, page: str) -> "Case":
        """What the case base holds of `page`, and how well its links would be found again."""
        from linkcbr.propose.explain import case

        return case(self._work.engine().proposer_of(self._work.known(page)), page)

    def check(self) -> Check:
        """Broken links and orphans. Nothing is learnt."""
        site = self._work.outline()
        found = check(site, self._work.positions(site))
        return found.about(self.page, self.location.part)

    def newly_broken(self) -> dict[str, list[Broken]]:
        """The links that broke since the last call, under the name of the page whose change broke them."""
        self._broken = self._broken or BrokenLinks(self.site)
        return self._broken.update(self.site, self.positions.occurrences)

    def findings(self, kinds: Collection["Fault"]) -> list["Finding"]:
        """The findings of these kinds, beyond those of `check`. Nothing is learnt."""
        from linkcbr.audit.findings import find
        from linkcbr.audit.kinds import NEED_CONTENT
        from linkcbr.audit.links import LinkMap

        site = self._work.outline() if NEED_CONTENT.isdisjoint(kinds) else self.site
        found = find(LinkMap(site), kinds, self._work.positions(site), self._work.clock(), self.page)
        return [finding for finding in found if finding.page.startswith(self.location.part)]

    def audit(self) -> "Audit":
        """All that the report shows."""
        from linkcbr.audit.site_audit import LOWEST_PROBABILITY, Trust, audit
        from linkcbr.evaluate.measure import rehearsal, replay

        work, site, least, show = self._work, self.site, self.settings.min_probability, self._suggester.show
        ranked = self._suggester.ranked(site.pages, Wanted(min(least, LOWEST_PROBABILITY)))  # one scoring, two uses
        wanted = wanted_for(site, site.pages, least, self.settings.top)
        likely = first_of_each((p for p in ranked if p.probability >= least), wanted)
        proposals = self.suggest() if self.page else show(likely)
        engine = work.engine()
        if self._trusted is None or self._trusted[0] is not engine:  # the review page asks again after each decision
            self._trusted = engine, Trust(*rehearsal(engine, self.settings), [p.quality for p in replay(engine).pages])
        results = (self.check(), self.mends(), proposals, ranked, self._trusted[1], least)
        return audit(site, *results, show=show, positions=work.positions(site), now=work.clock(), page=self.page)

    def evaluate(self) -> "Evaluation":
        from linkcbr.evaluate.measure import Evaluation, held_out, replay

        work, engine = self._work, self._work.engine()
        tested = held_out(engine, self.settings, work.clock(), work.progress)
        return Evaluation(replay(engine), tested, self.feedback.evaluate(self.site))

    def _why_outdated(self, site: Site, proposal: Proposal, may_overrule: bool) -> str | None:
        return why_outdated(site, proposal, self._work.clock()) or self.feedback.why_rejected(
            site, proposal, may_overrule
        )

    def _history(self) -> "History":
        from linkcbr.edit.undo import History

        return History(self.location, lambda: self.positions)

    def _write(
        self, site: Site, proposals: list[Proposal], refused: dict[str, str], dry_run: bool, record: bool,
        choices: Sequence[str] = (), pages: Iterable[str] | None = None,
    ) -> "Plan":  # fmt: skip
        """`choices` are ids among the mends of `pages`, or of any page."""
        from linkcbr.edit.apply import plan_edits
        from linkcbr.edit.plan import Plan, Refusal
        from linkcbr.edit.writing import write_plan

        plan = plan_edits(site, proposals, self.positions)
        plan = Plan(plan.changes, [*(Refusal(*refusal) for refusal in refused.items()), *plan.refused])
        if choices:
            from linkcbr.mend.writing import plan_mends

            listed = self._work.mender().listed(self.site.pages if pages is None else pages)
            plan = plan_mends(self.site, self.positions, listed, choices, plan)

        def accept(written: list[str]) -> Recorded:
            self.recorded = self.feedback.accept(site, [p for p in proposals if p.id in written])
            return self.recorded

        return plan if dry_run else write_plan(plan, Journal(self.location.folder), accept if record else None)


def _plain(ids: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(key.strip().lower() for key in ids))
