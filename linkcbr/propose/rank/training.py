"""Candidates labelled by the links that authors really made."""

from dataclasses import dataclass

import numpy as np

from linkcbr.arrays import Array
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.mentions import Mentions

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
