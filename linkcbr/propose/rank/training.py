"""Candidates labelled by the links that authors really made."""

from dataclasses import dataclass

import numpy as np

from linkcbr.arrays import Array
from linkcbr.parallel import in_threads
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.mentions import Mentions
from linkcbr.propose.site_index import IndexedBatch, SiteIndex

FITTED_WORDS = 120_000  # of prose; enough to fit the ranker's last layer
SAME_WORDS = 0.5  # a phrase that shares this much with a link's text is that link


@dataclass(frozen=True)
class Truth:
    """Whether each candidate pair and phrase is a link."""

    pair: Array
    is_known: Array  # a pair that is linked only in a list counts neither way
    phrase: Array


def label(
    candidates: Candidates, mentions: Mentions, linked: Batch, places: tuple[Array, Array] | None = None
) -> Truth:
    """`linked` has the same text as the candidates' batch, and all of its links.

    If its corpus lacks some of them, `places` are the words that they stand on.
    """
    is_link = linked.prose.at(candidates.page, candidates.target)
    is_known = linked.linked.at(candidates.page, candidates.target) == is_link
    targets = np.where(linked.link_is_prose, linked.link_target, -1)
    agreement = mentions.agreement(
        *(places or (linked.corpus.link_first, linked.corpus.link_last)), targets, linked.prose.shape[1]
    )
    overlap = agreement.at(mentions.group[candidates.mention], candidates.target[candidates.pair])
    return Truth(is_link, is_known, np.where(overlap >= SAME_WORDS, 0.5 + overlap / 2, 0))


def own_examples(index: SiteIndex) -> list[tuple[Candidates, Truth]]:
    """Pages with links, scored as if they had none. Pages without any are unlabelled, not negative."""
    taught = np.flatnonzero(index.targets.inside_links.row_counts)
    sample = taught[:: int(index.targets.prose_size[taught].sum()) // FITTED_WORDS + 1]

    def examples_in(indexed: IndexedBatch) -> tuple[Candidates, Truth] | None:
        rows = np.flatnonzero(np.isin(indexed.batch.numbers, sample))
        if not len(rows):
            return None
        candidates = index.candidates(indexed, rows, as_drafts=True)
        labels = label(candidates, indexed.mentions, indexed.batch)
        # Where no other page links to a target, the site cannot say whether it is unwanted or overlooked.
        return candidates, Truth(
            labels.pair, labels.is_known & (candidates.pair_features["graph: log1p inbound"] > 0), labels.phrase
        )

    return [found for found in in_threads(examples_in, index.batches) if found]
