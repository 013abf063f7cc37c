"""Which proposals a site gets: scored or taken from the cache, put in order, and remembered once they are shown."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from linkcbr.config import Settings
from linkcbr.model import Proposal
from linkcbr.propose.order import (
    FIRST_LINKS,
    USUAL_TOP,
    Wanted,
    best_first,
    first_of_each,
    inbound_threshold,
    wanted_for,
)
from linkcbr.propose.outdated import is_reworded
from linkcbr.read.documents import DocumentReader
from linkcbr.site import Site
from linkcbr.store.cache import digest
from linkcbr.store.shown import Shown
from linkcbr.workspace import SECONDS_A_DAY, Workspace


class _SavedProposals(Struct):
    proposals: list[Proposal]
    warnings: list[str]
    until: float  # when one of the pages expires


class _Scored(Struct):
    proposals: list[Proposal]
    linkers: dict[str, list[str]]  # for each target, the pages that might link to it at `FIRST_LINKS` or more
    until: float  # when one of the pages expires


class Suggester:
    """`suggest`, `propose` and `inbound` are those of `Assistant`."""

    def __init__(self, work: Workspace) -> None:
        self._work, self._settings, self._feedback = work, work.settings, work.feedback
        self._shown = Shown(work.cache)
        self._last_run: _Scored | None = None
        self._is_last = False  # the question is one after which a command ends

    def suggest(self) -> list[Proposal]:
        work = self._work
        asked = msgspec.json.encode([work.settings, work.page, work.location.part, work.clock() // SECONDS_A_DAY])
        key = digest(self._feedback.fingerprint(), asked, str(Path.cwd()))
        is_cacheable = self._is_cacheable()
        saved = work.cache.load("proposals", work.state + key, _SavedProposals) if is_cacheable else None
        if saved and work.clock() < saved.until:
            work.warnings = saved.warnings
            return saved.proposals
        with self.drawing_on_last_run():
            proposals = self.propose(work.asked()) + (self.inbound(work.page) if work.page else [])
        if is_cacheable:
            work.cache.save("proposals", work.state + key, _SavedProposals(proposals, work.warnings, work.next_expiry))
        return proposals

    def propose(
        self, pages: Iterable[str] | None = None, top: int | None = None, min_probability: float | None = None,
        new_lines: Mapping[str, Collection[int]] | None = None,
    ) -> list[Proposal]:  # fmt: skip
        work, top = self._work, top or self._settings.top
        names = list(self._work.site.pages if pages is None else map(work.known, pages))
        wanted = wanted_for(self._work.site, names, self._least(min_probability), top)
        found = self.show(self.ranked(names, wanted))
        if not (edited := {name: new_lines[name] for name in names if new_lines and new_lines.get(name)}):
            return found

        def is_new(proposal: Proposal) -> bool:
            return proposal.source is not None and proposal.source.line in edited.get(proposal.page, ())

        wanted = Wanted(wanted.min_probability, top)
        as_new = self.ranked(edited, wanted._replace(top=None, as_new_text=True))
        new = {(p.page, p.target): p for p in self.show(as_new) if is_new(p)}
        old = [p for p in found if not is_new(p) and (p.page, p.target) not in new]
        return first_of_each(best_first([*old, *new.values()]), wanted)

    def inbound(self, page: str, top: int | None = None, min_probability: float | None = None) -> list[Proposal]:
        least, name = self._least(min_probability), self._work.known(page)
        is_default = min_probability is None and least == Settings().min_probability
        wanted = Wanted(inbound_threshold(self._work.site, name, least) if is_default else least, target=name)
        return self.show(self.ranked(self._work.site.pages, wanted)[: top or self._settings.top or USUAL_TOP])

    def _least(self, min_probability: float | None) -> float:
        return self._settings.min_probability if min_probability is None else min_probability

    def ranked(self, names: Iterable[str], wanted: Wanted) -> list[Proposal]:
        """Best first, with their verdicts, and without those that were rejected."""
        proposals = self._scored(names, wanted)
        is_rejected = self._feedback.is_rejected(self._work.site)
        standing = [p for p in proposals if not is_rejected(p.page, p.target, p.phrase)]
        ranked = best_first(self._feedback.triage(self._work.site, standing))
        return first_of_each(ranked, wanted)

    @contextmanager
    def drawing_on_last_run(self) -> Iterator[None]:
        """For a command's one question, which needs no learning if the site was scored before."""
        self._is_last = True
        try:
            self._last_run = self._whole_site() if self._is_cacheable() else None
            yield
        finally:
            self._last_run, self._is_last = None, False

    def _is_cacheable(self) -> bool:
        return self._work.cache.folder is not None and self._settings.source is None and not self._work.is_behind

    def _whole_site(self) -> _Scored | None:
        """From the cache. Failing that, it is scored for later runs, unless only a part was asked about."""
        work, site = self._work, self._work.site
        key = work.key(replace(work.settings, top=None), str(Path.cwd()))
        saved = work.cache.load("scored", key, _Scored)
        if saved and work.clock() < saved.until:
            work.next_expiry = saved.until
            work.positions(site).trust(saved.proposals)
            return saved
        if work.page or work.location.part:
            return None
        least, linkers = work.settings.min_probability, defaultdict(list)
        wanted = Wanted(min(least, FIRST_LINKS), bare_below=least)
        found = work.engine().propose(site, site.pages, wanted, self._is_last)
        for proposal in found:
            linkers[proposal.target].append(proposal.page)
        likely = work.positions(site).of_phrases([proposal for proposal in found if proposal.probability >= least])
        work.cache.save("scored", key, saved := _Scored(likely, linkers, work.next_expiry))
        return saved

    def _scored(self, names: Iterable[str], wanted: Wanted) -> list[Proposal]:
        if (last := self._last_run) and wanted.min_probability == self._settings.min_probability:
            asked = set(names)
            return [p for p in last.proposals if p.page in asked and wanted.target in (None, p.target)]
        if last and wanted.target and wanted.min_probability >= FIRST_LINKS:
            names = filter(set(last.linkers.get(wanted.target, ())).__contains__, names)
        has_opinions = self._feedback.fingerprint() or self._settings.triage.patterns  # these may free top places
        wanted = wanted._replace(top=None) if has_opinions else wanted
        return self._work.engine().propose(self._work.site, names, wanted, self._is_last)

    def show(self, proposals: list[Proposal]) -> list[Proposal]:
        """The proposals with their places in the source. They are remembered by their ids."""
        work, site = self._work, self._work.site
        proposals = work.positions(site).of_phrases(proposals)
        self._shown.remember(proposals, site.pages, is_shared=not work.sources.has_buffers)
        if isinstance(work.reader, DocumentReader):
            self._shown.remember_generated([p for p in site.pages.values() if not work.reader.source_of(p.name)])
        return proposals

    def look_up(self, ids: list[str]) -> dict[str, Proposal]:
        """Those of `ids` that were shown, as they were shown, or that would be at any threshold."""
        site = self._work.site
        recalled, misleading = self._shown.recall(ids, site.pages)
        ids = [key for key in ids if key not in misleading]
        found = {key: shown for key, shown in recalled.items() if shown.page in site.pages}
        if reworded := {shown.page for shown in found.values() if is_reworded(site, shown)}:
            for fresh in self._work.engine().propose(site, reworded, Wanted(0)):
                if fresh.id in found and fresh.fragment == found[fresh.id].fragment:
                    found[fresh.id] = fresh
        for least in (self._settings.min_probability, 0):
            if len(found) < len(ids):
                scored = self._work.engine().propose(site, site.pages, Wanted(least))
                found = {p.id: p for p in scored if p.id in ids} | found
        return found

    def with_generated(self, targets: set[str]) -> Site:
        """The site with those of `targets` that only a build makes."""
        site = self._work.site
        made = {page.name: page for page in self._shown.generated() if page.name in targets - site.pages.keys()}
        return site.with_pages(site.pages | made) if made else site
