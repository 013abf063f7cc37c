"""Proposals for a whole site: one proposer for each edition, learnt when it is first asked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from linkcbr.config import Settings
from linkcbr.errors import LinkcbrError
from linkcbr.model import Page, Proposal
from linkcbr.propose.index.editions import Edition, Editions, is_learnt, may_be_source, may_be_target
from linkcbr.propose.index.graph import Accepted
from linkcbr.propose.index.lexicon import Lexicon
from linkcbr.propose.order import Wanted
from linkcbr.propose.proposer import Proposer
from linkcbr.propose.rank.ranker import Ranker, shipped_ranker
from linkcbr.propose.rank.training import own_examples
from linkcbr.propose.site_index import SiteIndex
from linkcbr.site import Site
from linkcbr.store.learnt import NOT_KEPT, Learnt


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

    def index(self, edition: Edition) -> SiteIndex:
        """Learns the edition on first use."""
        if edition not in self._indexes:
            pages, known = self.editions.pages.get(edition, []), (self._settings, self._now, self.accepted)
            learn = partial(SiteIndex, self.site, pages, edition, *known, self._lexicon)
            self._indexes[edition] = self._learnt.get(f"index of {edition}", SiteIndex, learn)
        return self._indexes[edition]

    def proposer(self, edition: Edition) -> Proposer:
        """Fits the ranker to the edition on first use."""
        if edition not in self._proposers:
            index, prior = self.index(edition), self._ranker or shipped_ranker()
            ranker = self._learnt.get(f"ranker of {edition}", Ranker, lambda: prior.fitted(own_examples(index)))
            self._proposers[edition] = Proposer(index, ranker)
        return self._proposers[edition]

    def proposer_of(self, name: str) -> Proposer:
        """The one that learnt this page."""
        if name not in self.site.pages or not is_learnt(self.site, self.site.pages[name]):
            raise LinkcbrError(f"{name} has no text of its own to learn from; name another page.")
        return self.proposer(self.editions.of(self.site.pages[name]))

    def propose(self, site: Site, names: Iterable[str], wanted: Wanted) -> list[Proposal]:
        """`site` may be a later state of the one that was learnt. Its changed pages are scored without learning."""
        by_edition: dict[Edition, list[Page]] = defaultdict(list)
        for name in names:
            page = site.pages[name]
            if may_be_source(site, page):
                by_edition[self.editions.of(page)].append(page)
        proposals = []
        for edition, pages in by_edition.items():
            proposer = self.proposer(edition)
            learnt = {page.name for page in pages if self.site.pages.get(page.name) is page}
            proposals += proposer.propose(learnt, wanted)
            proposals += proposer.propose_changed(site, [p for p in pages if p.name not in learnt], wanted)
        return proposals if site is self.site else [p for p in proposals if self._is_still_target(site, p.target)]

    def _is_still_target(self, site: Site, target: str) -> bool:
        if target not in self.site.pages:
            return True
        return (
            target in site.pages
            and is_learnt(site, site.pages[target])
            and may_be_target(site.pages[target], self._now)
        )
