"""Proposals for the pages of one edition."""

import base64
import hashlib
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice
from operator import call

import numpy as np

from linkcbr.arrays import Array, order_by
from linkcbr.model import Page, Proposal
from linkcbr.parallel import in_threads
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.order import Wanted
from linkcbr.propose.present.placement import Choice, choose, quote_of
from linkcbr.propose.present.reasons import Reasons
from linkcbr.propose.present.sections import Sections
from linkcbr.propose.rank.ranker import Ranker, Scores
from linkcbr.propose.site_index import IndexedBatch, SiteIndex
from linkcbr.site import Site

MAX_PAIRS = 600_000  # of a page and a target, scored at once; each takes about 60 bytes
MAX_PARTS = 3  # of a batch, since each part repeats some work on all of its words

Job = Callable[[], list[Proposal]]


def proposal_id(page: str, target: str, phrase: str | None) -> str:
    """Ten characters, which hold 50 bits."""
    digest = hashlib.blake2b(f"{page}\0{target}\0{phrase or ''}".encode(errors="replace"), digest_size=10).digest()
    return base64.b32encode(digest)[:10].decode().lower()


class Proposer:
    """Scores pages with a ranker that was fitted to them, and presents their proposals."""

    def __init__(self, index: SiteIndex, ranker: Ranker) -> None:
        self.index, self.ranker = index, ranker
        self._sections, self.reasons = Sections(index), Reasons(index)
        self._written: tuple[Site, Page, list[tuple[IndexedBatch, Candidates]]] | None = None

    def propose(self, names: Collection[str], wanted: Wanted, as_drafts: bool = False) -> list[Proposal]:
        """For pages as they were learnt; `as_drafts`, as if they had no links."""
        return list(chain.from_iterable(in_threads(call, self.jobs(names, wanted, as_drafts))))

    def jobs(self, names: Collection[str], wanted: Wanted, as_drafts: bool = False) -> list[Job]:
        """The work of `propose`, in parts that need nothing of each other."""
        jobs: list[Job] = []
        for indexed in self.index.batches:
            if rows := [row for row, page in enumerate(indexed.batch.corpus.pages) if page.name in names]:
                count = min(math.ceil(len(rows) * self.index.graph.shape[1] / MAX_PAIRS), MAX_PARTS, len(rows))
                parts = np.array_split(rows, count)
                jobs += [partial(self._propose, indexed, part, wanted, as_drafts) for part in parts]
        return jobs

    def propose_changed(self, site: Site, pages: Sequence[Page], wanted: Wanted) -> list[Proposal]:
        """For pages that are new or have changed, from what was learnt before."""
        if len(pages) == 1:
            return self._propose_written(site, pages[0], wanted)
        batches = self.index.batches_of(site, pages)
        found = in_threads(lambda each: self._propose(each, np.arange(len(each.batch.numbers)), wanted), batches)
        return list(chain.from_iterable(found))

    def _propose_written(self, site: Site, page: Page, wanted: Wanted) -> list[Proposal]:
        """A page that is being written is scored twice, for its old lines and its new ones, on the same candidates."""
        if self._written is None or self._written[0] is not site or self._written[1] is not page:
            batches = self.index.batches_of(site, [page])
            self._written = site, page, [(each, self.index.candidates(each, np.arange(1))) for each in batches]
        return [
            proposal
            for indexed, found in self._written[2]
            for proposal in self._proposals(indexed, found, self.ranker.score(found, wanted.as_new_text), wanted)
        ]

    def _propose(self, indexed: IndexedBatch, rows: Array, wanted: Wanted, as_drafts: bool = False) -> list[Proposal]:
        candidates = self.index.candidates(indexed, rows, as_drafts)
        return list(self._proposals(indexed, candidates, self.ranker.score(candidates, wanted.as_new_text), wanted))

    def _proposals(
        self, indexed: IndexedBatch, candidates: Candidates, scores: Scores, wanted: Wanted
    ) -> Iterator[Proposal]:
        corpus, near = indexed.batch.corpus, candidates.neighbours
        nearest_first = near.columns[order_by(near.rows, near.values)].tolist()
        for page, choices in groupby(choose(candidates, scores, wanted.min_probability), lambda choice: choice.page):
            name, neighbours = corpus.pages[page].name, nearest_first[near.bounds[page] : near.bounds[page + 1]]
            fitting = (choice for choice in choices if not self._names_own_page(indexed.batch, choice))
            for choice in islice(fitting, wanted.limit(name)):
                target = self.index.graph.names[choice.target]
                if choice.probability < wanted.bare_below:
                    yield Proposal("", name, target, None, None, choice.probability)
                elif wanted.target in (None, target):
                    yield self._proposal(indexed.batch, candidates, choice, neighbours)

    def _names_own_page(self, batch: Batch, choice: Choice) -> bool:
        """Where two pages have one title, a word of it names the page that it stands on as well as the other."""
        title, pages = batch.corpus.pages[choice.page].title, self.index.pages
        if choice.phrase is None or choice.target >= len(pages) or pages[choice.target].title != title:
            return False
        return quote_of(batch.corpus, choice).phrase.casefold() in title.casefold()

    def _proposal(self, batch: Batch, candidates: Candidates, choice: Choice, neighbours: list[int]) -> Proposal:
        page, number = batch.corpus.pages[choice.page], int(batch.numbers[choice.page])
        target = self.index.graph.names[choice.target]
        if choice.phrase is None:
            forms = batch.corpus.forms_on(choice.page, self.index.vocabulary)
            reasons = self.reasons.of_see_also(number, choice.target, forms, neighbours)
            key = proposal_id(page.name, target, None)
            return Proposal(key, page.name, target, None, None, choice.probability, reasons=reasons)
        sense, quote = int(candidates.sense[choice.phrase]), quote_of(batch.corpus, choice)
        fragment, section = self._sections.of(sense, page, quote)
        return Proposal(
            proposal_id(page.name, target, quote.phrase),
            page.name,
            target,
            fragment,
            quote.phrase,
            choice.probability,
            reasons=self.reasons.of_phrase(number, choice.target, sense, quote.phrase, neighbours),
            section=section,
            quote=quote,
        )
