"""Proposals for a whole site: one proposer for each edition, learnt when it is first asked."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from operator import call

from msgspec.structs import astuple

from linkcbr.config import Settings
from linkcbr.errors import LinkcbrError
from linkcbr.model import Page, Proposal
from linkcbr.parallel import can_fork_for_numpy, cores, in_processes, in_threads
from linkcbr.propose.index.editions import Edition, Editions, is_learnt, may_be_source, may_be_target
from linkcbr.propose.index.graph import Accepted
from linkcbr.propose.index.lexicon import Lexicon
from linkcbr.propose.order import Wanted
from linkcbr.propose.proposer import Job, Proposer
from linkcbr.propose.rank.ranker import Ranker, shipped_ranker
from linkcbr.propose.rank.training import own_examples
from linkcbr.propose.site_index import SiteIndex
from linkcbr.site import Site
from linkcbr.store.learnt import NOT_KEPT, Learnt

WORTH_FORKING_CHARACTERS = 3_000_000
MIN_KEPT_SHARE = 0.2  # of the site's pages


class Engine:
    """`accepted` proposals teach like links. `ranker` and `lexicon` replace the shipped ones.

    What is learnt is looked for in `learnt` first, and kept there.
    """

    def __init__(
        self,
        site: Site,
        settings: Settings,
        now: float,
        accepted: Sequence[Accepted] = (),
        ranker: Ranker | None = None,
        lexicon: Lexicon | None = None,
        learnt: Learnt = NOT_KEPT,
    ) -> None:
        self.site, self._settings, self._now, self.accepted, self._ranker = site, settings, now, accepted, ranker
        self.editions = Editions(site, settings.language)
        self._lexicon, self._learnt = lexicon, learnt
        self._indexes: dict[Edition, SiteIndex] = {}
        self._proposers: dict[Edition, Proposer] = {}
        self._answered: tuple[Wanted | None, dict[str, list[Proposal]]] = None, {}  # by page

    def index(self, edition: Edition) -> SiteIndex:
        """Learns the edition on first use."""
        if edition not in self._indexes:
            pages, known = self.editions.pages.get(edition, []), (self._settings, self._now, self.accepted)
            learn = partial(SiteIndex, self.site, pages, edition, *known, self._lexicon)
            given = [self._settings, *(field for page in pages for field in astuple(page))]
            self._indexes[edition] = self._kept(edition).get(f"index of {edition}", SiteIndex, learn, given)
        return self._indexes[edition]

    def proposer(self, edition: Edition) -> Proposer:
        """Fits the ranker to the edition on first use."""
        if edition not in self._proposers:
            index, prior = self.index(edition), self._ranker or shipped_ranker()
            ranker = self._kept(edition).get(f"ranker of {edition}", Ranker, lambda: prior.fitted(own_examples(index)))
            self._proposers[edition] = Proposer(index, ranker)
        return self._proposers[edition]

    def _kept(self, edition: Edition) -> Learnt:
        """One of many translations is quick to learn again, and all of them together would fill the cache."""
        is_major = len(self.editions.pages.get(edition, ())) >= MIN_KEPT_SHARE * len(self.site.pages)
        return self._learnt if is_major or len(self.editions.pages) == 1 else NOT_KEPT

    def proposer_of(self, name: str) -> Proposer:
        """The one that learnt this page."""
        if name not in self.site.pages or not is_learnt(self.site, self.site.pages[name]):
            raise LinkcbrError(f"{name} has no text of its own to learn from; name another page.")
        return self.proposer(self.editions.of(self.site.pages[name]))

    def propose(self, site: Site, names: Iterable[str], wanted: Wanted, is_last: bool = False) -> list[Proposal]:
        """`site` may be a later state of the one that was learnt. Its changed pages are scored without learning.

        `is_last` says that no further question is expected, so that what is learnt need not stay in memory.
        """
        learnt: dict[Edition, list[Page]] = defaultdict(list)
        changed: dict[Edition, list[Page]] = defaultdict(list)
        target = self.site.pages.get(wanted.target) if wanted.target else None
        only = self.editions.of(target) if target else None  # no link is proposed from one edition to another
        for name in names:
            page = site.pages[name]
            if may_be_source(site, page) and only in (None, edition := self.editions.of(page)):
                (learnt if self.site.pages.get(name) is page else changed)[edition].append(page)
        proposals = self._of_learnt(learnt, wanted, is_last) if learnt else []
        for edition, pages in changed.items():
            proposals += self.proposer(edition).propose_changed(site, pages, wanted)
        return proposals if site is self.site else [p for p in proposals if self._is_still_target(site, p.target)]

    def _of_learnt(self, asked: dict[Edition, list[Page]], wanted: Wanted, is_last: bool) -> list[Proposal]:
        """The last answers are kept, since the review page asks the same again after each decision."""
        if self._answered[0] != wanted:
            self._answered = wanted, {}
        known = self._answered[1]
        missing = {edition: [page for page in pages if page.name not in known] for edition, pages in asked.items()}
        found = self._scored({edition: pages for edition, pages in missing.items() if pages}, wanted, is_last)
        known |= {page.name: [] for pages in missing.values() for page in pages}
        for proposal in found:
            known[proposal.page].append(proposal)
        return [proposal for pages in asked.values() for page in pages for proposal in known[page.name]]

    def _scored(self, asked: dict[Edition, list[Page]], wanted: Wanted, is_last: bool) -> list[Proposal]:
        """Learning a small edition keeps only one core busy, so each process learns its own where it may."""
        sizes = {edition: sum(len(page.text) for page in pages) for edition, pages in asked.items()}
        total = sum(sizes.values())
        forks = total > WORTH_FORKING_CHARACTERS and can_fork_for_numpy()
        jobs: list[Job] = []
        for edition in sorted(sizes, key=sizes.__getitem__, reverse=True):
            names = {page.name for page in asked[edition]}
            if forks and is_last and sizes[edition] * cores() < total:
                jobs.append(partial(self._learn_and_forget, edition, names, wanted))
            else:
                jobs += self.proposer(edition).jobs(names, wanted)
        return list(chain.from_iterable((in_processes if forks else in_threads)(call, jobs)))

    def _learn_and_forget(self, edition: Edition, names: set[str], wanted: Wanted) -> list[Proposal]:
        proposals = self.proposer(edition).propose(names, wanted)
        del self._proposers[edition], self._indexes[edition]
        gc.collect(1)  # a proposer's caches refer back to it
        return proposals

    def _is_still_target(self, site: Site, target: str) -> bool:
        if target not in self.site.pages:
            return True
        return (
            target in site.pages
            and is_learnt(site, site.pages[target])
            and may_be_target(site.pages[target], self._now)
        )
