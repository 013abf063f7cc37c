"""How often each word stands just before or after a link on this site: "see", "the", "for details"."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, Sparse
from linkcbr.model import Kind
from linkcbr.propose.batch import Batch
from linkcbr.text.corpus import Corpus
from linkcbr.text.languages import POINTING_WORDS
from linkcbr.text.tokens import GAP_KINDS, LOWER, SPACE, Tokens, Vocabulary

SMOOTHING = 3  # links that a word is taken to have stood beside at the usual rate


_USUAL_COMPANIONS = ("documentation", "docs", "guide", "tutorial")


class Cues:
    def __init__(self, batches: Sequence[Batch], vocabulary: Vocabulary) -> None:
        pointing = vocabulary.terms_of(POINTING_WORDS)
        self._term_count = len(vocabulary.terms)
        self.is_pointing = np.isin(np.arange(self._term_count), pointing[pointing != 0])
        size = self._term_count + GAP_KINDS
        seen, beside = np.zeros((4, size)), np.zeros((4, size))
        taken, left = np.zeros((2, self._term_count))
        for batch in batches:
            corpus = batch.corpus
            taught = batch.link_is_prose & (corpus.link_last > corpus.link_first)
            words = (corpus.link_first[taught],) * 2 + (corpus.link_last[taught] - 1,) * 2
            tokens = corpus.tokens
            ends = corpus.link_last[taught]
            is_noun = np.append((tokens.gap[:-1] == SPACE) & ~tokens.is_function & (tokens.shape == LOWER), False)
            taken_in = ends[(ends - corpus.link_first[taught] > 1) & is_noun[ends - 1]] - 1
            taken += self._pages_with(tokens, taken_in)
            left += self._pages_with(tokens, ends[is_noun[ends]])
            is_prose = corpus.kind == Kind.PROSE
            for side, neighbours in enumerate(self._neighbours(corpus)):
                seen[side] += np.bincount(neighbours[is_prose], minlength=size)
                beside[side] += np.bincount(neighbours[words[side]], minlength=size)
        is_usual = np.isin(np.arange(self._term_count), vocabulary.terms_of(_USUAL_COMPANIONS))
        self.is_companion = (taken + 4 * is_usual - 3 > 1.5 * left) & (np.arange(self._term_count) != 0)
        usual = (beside[0].sum() + 1) / (seen[0].sum() + 1)
        # One link fewer than counted: the link that is being judged must not vouch for its own neighbours.
        odds = (np.maximum(beside - 1, 0) + SMOOTHING) / (np.maximum(seen * usual - 1, 0) + SMOOTHING)
        self._odds = np.log(odds).astype(np.float32)

    def around(self, corpus: Corpus) -> list[Array]:
        """For each word, the log odds that a link begins with it, by two measures, and that one ends with it."""
        return [odds[neighbours] for odds, neighbours in zip(self._odds, self._neighbours(corpus), strict=True)]

    def _pages_with(self, tokens: Tokens, words: Array) -> Array:
        return Sparse.marking(
            tokens.owner[words], tokens.term[words], (len(tokens.offsets), self._term_count)
        ).column_counts

    def _neighbours(self, corpus: Corpus) -> list[Array]:
        """The word or punctuation before each word, the one before that, and the same after it."""
        gap, term = corpus.tokens.gap.astype(np.int32), corpus.tokens.term
        is_plain = gap <= SPACE
        before = np.where(is_plain[:-1], np.roll(term, 1), self._term_count + gap[:-1])
        after = np.where(is_plain[1:], np.roll(term, -1), self._term_count + gap[1:])
        return [before, np.roll(before, 1), after, np.roll(after, -1)]
