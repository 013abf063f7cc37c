"""The keywords in and around ranges of words."""

import numpy as np

from linkcbr.arrays import Array, sums_before
from linkcbr.text.corpus import Corpus

AROUND = 6  # keywords on each side
INSIDE = 4


def keywords_at(corpus: Corpus, first: Array, last: Array) -> tuple[Array, Array]:
    """For each range, a row of the terms inside it and a row of those around it in its block; 0 fills the rows.

    The nearest term before the range is in column 0 of the second, and the nearest after it in column `AROUND`.
    """
    content = np.flatnonzero(corpus.topic)
    padding = np.zeros(AROUND + 1, np.int32)
    terms = np.concatenate([padding, corpus.topic[content], padding])
    blocks = np.concatenate([padding - 1, corpus.block[content], padding - 1])
    before = sums_before(corpus.topic != 0) + len(padding)
    start, end, steps = before[first][:, None], before[last][:, None], np.arange(AROUND)
    inside, around = start + steps[:INSIDE], np.concatenate([start - 1 - steps, end + steps], axis=1)
    return terms[inside] * (inside < end), terms[around] * (blocks[around] == corpus.block[first][:, None])
