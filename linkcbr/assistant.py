"""The one object that every front end talks to.

Modules that bring numpy or lxml with them are imported where they are needed, since many calls need neither.
"""

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from linkcbr.audit.broken import Check, check
from linkcbr.config import Settings, load_settings, with_overrides
from linkcbr.edit.positions import Positions
from linkcbr.errors import LinkcbrError
from linkcbr.model import Proposal, Verdict
from linkcbr.propose.feedback import Feedback
from linkcbr.propose.order import best_first, first_of_each
from linkcbr.propose.outdated import is_reworded, why_outdated
from linkcbr.read.documents import DocumentReader, Documents
from linkcbr.read.location import Location, find_location
from linkcbr.read.reader import Progress, Reader, no_progress
from linkcbr.site import Site
from linkcbr.store.cache import Cache, digest
from linkcbr.store.decisions import Recorded
from linkcbr.store.shown import Shown

if TYPE_CHECKING:
    from linkcbr.audit.findings import Locator
    from linkcbr.audit.kinds import Fault, Finding
    from linkcbr.audit.site_audit import Audit, Trust
    from linkcbr.edit.plan import Plan
    from linkcbr.edit.writing import Undone
    from linkcbr.evaluate import Evaluation
    from linkcbr.propose.engine import Engine
    from linkcbr.propose.explain import Case, Explanation
    from linkcbr.store.journal import Journal

SECONDS_A_DAY = 86_400
_NO_HOME = "https://documents.invalid/"  # keeps the decisions on documents in memory apart from any project's
_UNKNOWN_ID = "no proposal has this id; run `linkcbr suggest` for the present ones."


class Changes(Struct, frozen=True):
    """The names of the pages that are new or different, and of those that are gone."""

    changed: list[str]
    removed: list[str]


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
        is_homeless = isinstance(path, Documents) and path.folder is None
        self.location = (
            Location((path.folder or Path()).absolute()) if isinstance(path, Documents) else find_location(path)
        )
        found, self.settings_file = (Settings(), None) if is_homeless else load_settings(self.location.folder)
        self.settings = with_overrides(settings or found, overrides)
        origin = self.location.origin
        self._cache = Cache(
            str(origin.resolve() if isinstance(origin, Path) else origin) if cache and not is_homeless else None
        )
        self._reader: Reader = (
            DocumentReader(path, self.settings)
            if isinstance(path, Documents)
            else self.location.reader(self.settings, self._cache, progress)
        )
        self.feedback = Feedback(
            _NO_HOME if is_homeless else origin, self.settings, self.settings_file, reviewer, clock
        )
        self._progress, self._clock, self._shown = progress, clock, Shown(self._cache)
        self._state = self._reader.scan()
        self._site: Site | None = None
        self._learnt: tuple[Engine, object] | None = None
        self._trusted: tuple[Engine, Trust] | None = None
        self._reading_warnings: list[str] = []
        self.recorded: Recorded | None = None  # the acceptances of the last `apply`

    @property
    def page(self) -> str | None:
        """The page that `path` named, if it named one."""
        return self.location.page or getattr(self._reader, "start_page", None)

    @property
    def site(self) -> Site:
        if self._site is None:
            self._site = self._read(outline=False)
        return self._site

    @property
    def warnings(self) -> list[str]:
        return [*self._reading_warnings, *self.feedback.warnings]

    def source_of(self, name: str) -> Path | None:
        """The file in which an author edits the page."""
        page = self.site.pages[self._known(name)]
        return self._positions.source_of(page)

    def update(self, relearn: bool = True) -> Changes:
        """Look at the site again.

        Without `relearn`, changed pages are scored against what was learnt before, which takes milliseconds.
        """
        before, state = self._site.pages if self._site else {}, self._reader.scan()
        if state != self._state or self._site is None:
            self._site, self._state = self._read(outline=False), state
        if relearn and self._learnt and self._learnt[0].site is not self._site:
            self._learnt = None
        now = self.site.pages
        changed = [name for name, page in now.items() if before.get(name) is not page and before.get(name) != page]
        return Changes(changed, [name for name in before if name not in now])

    def suggest(self) -> list[Proposal]:
        """The proposals for the whole site; or if `path` named a page, for that page and then to it."""
        day = int(self._clock() // SECONDS_A_DAY)
        asked = msgspec.json.encode([self.settings, self.page, day, str(Path.cwd())])
        key = digest(self._state, self.feedback.fingerprint(), asked)
        is_cacheable = self.settings.source is None and not (self._learnt and self._learnt[0].site is not self._site)
        if is_cacheable and (saved := self._cache.load("proposals", key, tuple[list[Proposal], list[str]])):
            proposals, self._reading_warnings = saved
            return proposals
        proposals = [*self.propose([self.page]), *self.inbound(self.page)] if self.page else self.propose()
        if is_cacheable:
            self._cache.save("proposals", key, (proposals, self._reading_warnings))
        return proposals

    def propose(
        self, pages: Iterable[str] | None = None, *, top: int | None = None, min_probability: float | None = None
    ) -> list[Proposal]:
        """The links that `pages` lack, best first. The default is all pages."""
        names = self.site.pages if pages is None else [self._known(name) for name in pages]
        ranked = self._ranked(names, min_probability)
        return self._show(first_of_each(ranked, top or self.settings.top, lambda proposal: proposal.page))

    def inbound(self, page: str, *, top: int | None = None, min_probability: float | None = None) -> list[Proposal]:
        """The links to `page` that other pages lack, best first."""
        ranked = self._ranked(self.site.pages, min_probability, target=self._known(page))
        return self._show(ranked[: top or self.settings.top])

    def find(self, ids: Sequence[str]) -> list[Proposal]:
        """The proposals with these ids, as they were shown, at whatever threshold."""
        ids = _plain(ids)
        found = self._look_up(ids)
        if missing := [key for key in ids if key not in found]:
            raise LinkcbrError(_UNKNOWN_ID, missing[0])
        return [found[key] for key in ids]

    def accept(self, ids: Sequence[str]) -> Recorded:
        return self.feedback.accept(self.site, self.find(ids))

    def reject(self, ids: Sequence[str]) -> Recorded:
        return self.feedback.reject(self.site, self.find(ids))

    def apply(self, ids: Sequence[str], *, dry_run: bool = False) -> "Plan":
        """Write these links, and record them as accepted. The result holds the `ids` written and those `refused`."""
        self.update(relearn=False)
        found = self._look_up(ids := _plain(ids))
        site = self._with_generated({proposal.target for proposal in found.values()})
        whys = {key: why_outdated(site, found[key]) if key in found else _UNKNOWN_ID for key in ids}
        refused = {key: why for key, why in whys.items() if why}
        return self._write(site, [found[key] for key in ids if key not in refused], refused, dry_run, record=True)

    def apply_all(self, *, dry_run: bool = False) -> "Plan":
        """Write each link of `suggest` that has a place, unless triage is against it. Nothing is recorded.

        If `path` named a page, only that page is changed.
        """
        self.update()
        proposals = [
            p for p in self.propose([self.page] if self.page else None) if p.verdict is not Verdict.NOT_SUGGESTED
        ]
        placed = [p for p in proposals if p.source] or [p for p in proposals if p.phrase]  # then each says why not
        return self._write(self.site, placed, {}, dry_run, record=False)

    def undo(self) -> "Undone | None":
        """Take back the last apply, and the acceptances that it recorded. None if there is none."""
        from linkcbr.edit.writing import undo

        undone = undo(self._journal())
        if undone and undone.notes:
            self.feedback.forget(undone.notes, only="accept")
        return undone

    def explain(self, proposal_id: str) -> "Explanation":
        from linkcbr.propose.explain import Explanation, evidence

        judged = self.feedback.triage(self.site, self.find([proposal_id]))
        [proposal] = self._positions.of_phrases(judged)
        found = evidence(self._engine().proposer_of(proposal.page), proposal)
        return Explanation(proposal, found, self.feedback.explain(self.site, proposal))

    def case(self, page: str) -> "Case":
        """What the case base holds of `page`, and how well its links would be found again."""
        from linkcbr.propose.explain import case

        return case(self._engine().proposer_of(self._known(page)), page)

    def check(self) -> Check:
        """Broken links and orphans. Nothing is learnt."""
        found = check(self._outline(), self._positions.of_hrefs)
        if self.page is None:
            return found
        broken = [link for link in found.broken if link.page == self.page]
        return replace(found, broken=broken, orphans=[name for name in found.orphans if name == self.page])

    def findings(self, kinds: Collection["Fault"]) -> list["Finding"]:
        """The findings of these kinds, beyond those of `check`. Nothing is learnt."""
        from linkcbr.audit.findings import find
        from linkcbr.audit.kinds import NEED_CONTENT
        from linkcbr.audit.links import LinkMap

        site = self._outline() if NEED_CONTENT.isdisjoint(kinds) else self.site
        return find(LinkMap(site), kinds, self._locator(), self._clock(), self.page)

    def audit(self) -> "Audit":
        """All that the report shows."""
        from linkcbr.audit.site_audit import LOWEST_PROBABILITY, Trust, audit
        from linkcbr.evaluate import rehearsal, replay

        least, engine = self.settings.min_probability, self._engine()
        ranked = self._ranked(self.site.pages, min(least, LOWEST_PROBABILITY))  # one scoring serves both uses
        likely = first_of_each((p for p in ranked if p.probability >= least), self.settings.top, lambda p: p.page)
        proposals = self.suggest() if self.page else self._show(likely)
        if self._trusted is None or self._trusted[0] is not engine:  # the review page asks again after each decision
            self._trusted = engine, Trust(*rehearsal(engine, self.settings), [p.quality for p in replay(engine).pages])
        return audit(
            self.site,
            self.check(),
            proposals,
            ranked,
            self._trusted[1],
            show=self._show,
            locator=self._locator(),
            now=self._clock(),
            page=self.page,
        )

    def evaluate(self) -> "Evaluation":
        from linkcbr.evaluate import Evaluation, held_out, replay

        engine = self._engine()
        tested = held_out(engine, self.settings, self._clock(), lambda fold: self._progress("Testing", fold + 1, None))
        return Evaluation(replay(engine), tested, self.feedback.evaluate(self.site))

    def _read(self, outline: bool) -> Site:
        site = self._reader.read(outline)
        self._reading_warnings = site.warnings
        self._positions = Positions(site, self.settings, self._reader.source_of)
        if not site.pages:
            why = (
                site.warnings[0]
                if site.warnings
                else "name a folder of HTML or Markdown, and check `include` and `exclude`."
            )
            raise LinkcbrError(f"no pages to read; {why}", self.location.origin)
        return site

    def _outline(self) -> Site:
        """The site, if need be without its pages' content. Mapping pages to their sources does need that."""
        return self._site or self._read(outline=self.settings.source is None)

    def _locator(self) -> "Locator":
        from linkcbr.audit.findings import Locator

        return Locator(self._positions.of_hrefs, self._positions.of_quotes)

    def _known(self, name: str) -> str:
        if name not in self.site.pages:
            raise LinkcbrError(f"{name} is not a page of this site; it may be excluded, or unreadable.")
        return name

    def _engine(self) -> "Engine":
        site = self.site
        from linkcbr.propose.engine import Engine
        from linkcbr.propose.graph import Accepted

        accepted = [Accepted(*link) for link in self.feedback.accepted_links(site)]
        if self._learnt is None or (self._learnt[0].site is site and self._learnt[1] != accepted):
            self._progress("Learning the site", 0, None)
            self._learnt = Engine(site, self.settings, self._clock(), accepted), accepted
        return self._learnt[0]

    def _ranked(self, names: Iterable[str], least: float | None, target: str | None = None) -> list[Proposal]:
        least = self.settings.min_probability if least is None else least
        is_rejected = self.feedback.is_rejected(self.site)
        proposals = self._engine().propose(self.site, names, least)
        wanted = [p for p in proposals if target in (None, p.target) and not is_rejected(p.page, p.target, p.phrase)]
        return best_first(self.feedback.triage(self.site, wanted))

    def _show(self, proposals: list[Proposal]) -> list[Proposal]:
        proposals = self._positions.of_phrases(proposals)
        self._shown.remember(proposals)
        if isinstance(self._reader, DocumentReader):
            self._shown.remember_generated([p for p in self.site.pages.values() if not self._reader.source_of(p.name)])
        return proposals

    def _look_up(self, ids: list[str]) -> dict[str, Proposal]:
        site = self.site
        found = {key: shown for key, shown in self._shown.recall(ids).items() if shown.page in site.pages}
        if reworded := {shown.page for shown in found.values() if is_reworded(site, shown)}:
            for fresh in self._engine().propose(site, reworded, 0):
                if fresh.id in found and fresh.fragment == found[fresh.id].fragment:
                    found[fresh.id] = fresh
        for least in (self.settings.min_probability, 0):
            if len(found) < len(ids):
                found = {p.id: p for p in self._engine().propose(site, site.pages, least) if p.id in ids} | found
        return found

    def _with_generated(self, targets: set[str]) -> Site:
        """The site with those of `targets` that only a build makes."""
        site = self.site
        made = {page.name: page for page in self._shown.generated() if page.name in targets - site.pages.keys()}
        if not made:
            return site
        return Site(site.pages | made, files=site.files, base_url=site.base_url, redirects=site.redirects)

    def _write(
        self, site: Site, proposals: list[Proposal], refused: dict[str, str], dry_run: bool, record: bool
    ) -> "Plan":
        from linkcbr.edit.apply import plan_edits
        from linkcbr.edit.plan import Plan, Refusal
        from linkcbr.edit.writing import write_plan

        plan = plan_edits(site, proposals, self._positions.source_of, self.settings.content)
        plan = Plan(plan.changes, [*(Refusal(*refusal) for refusal in refused.items()), *plan.refused])

        def accept(written: list[str]) -> list[str]:
            self.recorded = self.feedback.accept(site, [p for p in proposals if p.id in written])
            return list(self.recorded.ids)

        return plan if dry_run else write_plan(plan, self._journal(), accept if record else None)

    def _journal(self) -> "Journal":
        from linkcbr.store.journal import Journal

        return Journal(self.location.folder)


def _plain(ids: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(key.strip().lower() for key in ids))
