"""Proposals for the pages of one edition."""

import base64
import hashlib
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, islice

import numpy as np

from linkcbr.arrays import Array, order_by
from linkcbr.model import Page, Proposal
from linkcbr.parallel import in_threads
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.order import Wanted
from linkcbr.propose.present.placement import choose, quote_of
from linkcbr.propose.present.reasons import Reasons
from linkcbr.propose.present.sections import Sections
from linkcbr.propose.rank.ranker import Ranker, Scores, shipped_ranker
from linkcbr.propose.rank.training import own_examples
from linkcbr.propose.site_index import IndexedBatch, SiteIndex
from linkcbr.site import Site


def proposal_id(page: str, target: str, phrase: str | None) -> str:
    """Ten characters, which hold 50 bits."""
    digest = hashlib.blake2b(f"{page}\0{target}\0{phrase or ''}".encode(errors="replace"), digest_size=10).digest()
    return base64.b32encode(digest)[:10].decode().lower()


class Proposer:
    """Fits the ranker to the site, and then scores pages and presents their proposals."""

    def __init__(self, index: SiteIndex, ranker: Ranker | None = None) -> None:
        self.index = index
        self._ranker = (ranker or shipped_ranker()).fitted(own_examples(index))
        self._sections, self.reasons = Sections(index), Reasons(index)
        self.senses: dict[str, int] = {}  # of the placed proposals made so far, by id

    def propose(self, names: Collection[str], wanted: Wanted, as_drafts: bool = False) -> list[Proposal]:
        """For pages as they were learnt; `as_drafts`, as if they had no links."""
        work = []
        for indexed in self.index.batches:
            if rows := [row for row, page in enumerate(indexed.batch.corpus.pages) if page.name in names]:
                work.append((indexed, np.array(rows)))
        return self._propose(work, wanted, as_drafts)

    def propose_changed(self, site: Site, pages: Sequence[Page], wanted: Wanted) -> list[Proposal]:
        """For pages that are new or have changed, from what was learnt before."""
        work = [(each, np.arange(len(each.batch.numbers))) for each in self.index.batches_of(site, pages)]
        return self._propose(work, wanted, as_drafts=False)

    def _propose(self, work: list[tuple[IndexedBatch, Array]], wanted: Wanted, as_drafts: bool) -> list[Proposal]:
        def score(task: tuple[IndexedBatch, Array]) -> tuple[Candidates, Scores]:
            candidates = self.index.candidates(*task, as_drafts)
            return candidates.without_features(), self._ranker.score(candidates, wanted.as_new_text)

        return [
            proposal
            for (indexed, _), (candidates, scores) in zip(work, in_threads(score, work), strict=True)
            for proposal in self._proposals(indexed, candidates, scores, wanted)
        ]

    def _proposals(
        self, indexed: IndexedBatch, candidates: Candidates, scores: Scores, wanted: Wanted
    ) -> Iterator[Proposal]:
        corpus, numbers = indexed.batch.corpus, indexed.batch.numbers.tolist()
        near = candidates.neighbours
        nearest_first = near.columns[order_by(near.rows, near.values)].tolist()
        for page, choices in groupby(choose(candidates, scores, wanted.min_probability), lambda choice: choice.page):
            name, neighbours = corpus.pages[page].name, nearest_first[near.bounds[page] : near.bounds[page + 1]]
            for choice in islice(choices, wanted.limit(name)):
                target, sense = self.index.graph.names[choice.target], choice.sense
                if wanted.target not in (None, target):
                    continue
                quote = None if sense is None else quote_of(corpus, choice)
                phrase = quote.phrase if quote else None
                fragment, section = (None, None) if sense is None else self._sections.of(sense)
                reasons = self.reasons.of(numbers[page], choice.target, sense, neighbours)
                key = proposal_id(name, target, phrase)
                if sense is not None:
                    self.senses[key] = sense
                yield Proposal(
                    key,
                    name,
                    target,
                    fragment,
                    phrase,
                    choice.probability,
                    reasons=reasons,
                    section=section,
                    quote=quote,
                )
