"""How often each word stands just before or after a link on this site: "see", "the", "for details"."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, Sparse
from linkcbr.model import Kind
from linkcbr.propose.index.batch import Batch
from linkcbr.text.languages import POINTING_WORDS
from linkcbr.text.tokens import GAP_KINDS, LOWER, SPACE, Tokens, Vocabulary

SAMPLED_WORDS = 300_000  # enough to say how common the neighbours of links are elsewhere
SMOOTHING = 3  # links that a word is taken to have stood beside at the usual rate


_USUAL_COMPANIONS = ("documentation", "docs", "guide", "tutorial")


class Cues:
    def __init__(self, batches: Sequence[Batch], vocabulary: Vocabulary) -> None:
        self._term_count = len(vocabulary.terms)
        self.is_pointing, self.is_to = vocabulary.marking(POINTING_WORDS), vocabulary.marking(["to"])
        size = self._term_count + GAP_KINDS
        seen, beside = np.zeros((4, size)), np.zeros((4, size))
        taken, left = np.zeros((2, self._term_count))
        step = sum(len(batch.corpus.tokens) for batch in batches) // SAMPLED_WORDS + 1
        for batch in batches:
            corpus = batch.corpus
            taught = batch.link_is_prose & (corpus.link_last > corpus.link_first)
            tokens, first, last = corpus.tokens, corpus.link_first[taught], corpus.link_last[taught]
            prose = np.flatnonzero(corpus.kind == Kind.PROSE)[::step]
            for counts, words in ((seen, (prose, prose + 1)), (beside, (first, last))):
                counts += [np.bincount(found, minlength=size) for found in self._neighbours(tokens, *words)]
            is_noun = np.append((tokens.gap[:-1] == SPACE) & ~tokens.is_function & (tokens.shape == LOWER), False)
            taken += self._pages_with(tokens, last[(last - first > 1) & is_noun[last - 1]] - 1)
            left += self._pages_with(tokens, last[is_noun[last]])
        # Words that links here take in far more often than they stop short of.
        self.is_companion = taken + 4 * vocabulary.marking(_USUAL_COMPANIONS) - 3 > 1.5 * left
        usual = (beside[0].sum() + 1) / (seen[0].sum() + 1)
        # One link fewer than counted: the link that is being judged must not vouch for its own neighbours.
        odds = (np.maximum(beside - 1, 0) + SMOOTHING) / (np.maximum(seen * usual - 1, 0) + SMOOTHING)
        self._odds = np.log(odds).astype(np.float32)

    def around(self, tokens: Tokens, first: Array, last: Array) -> list[Array]:
        """For ranges of words, the log odds of a link by each of their four neighbours."""
        return [odds[found] for odds, found in zip(self._odds, self._neighbours(tokens, first, last), strict=True)]

    def _pages_with(self, tokens: Tokens, words: Array) -> Array:
        shape = (len(tokens.offsets), self._term_count)
        return Sparse.marking(tokens.owner[words], tokens.term[words], shape).column_counts

    def _neighbours(self, tokens: Tokens, first: Array, last: Array) -> list[Array]:
        """The word or punctuation before each range, the one before that, and the same after it."""

        def across(gaps: Array, words: Array) -> Array:
            gap = tokens.gap.take(gaps, mode="clip").astype(np.int32)
            return np.where(gap <= SPACE, tokens.term.take(words, mode="clip"), self._term_count + gap)

        return [across(first, first - 1), across(first - 1, first - 2), across(last, last), across(last + 1, last + 1)]
