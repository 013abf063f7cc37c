"""How often each word stands just before or after a link ("see", "the", "for details"), here and on other sites."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, Sparse
from linkcbr.model import Kind
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.lexicon import Lexicon, Trait, is_english
from linkcbr.text.languages import POINTING_WORDS
from linkcbr.text.tokens import GAP_KINDS, LOWER, SPACE, Tokens, Vocabulary

SAMPLED_WORDS = 300_000  # enough to say how common the neighbours of links are elsewhere
SMOOTHING = 3  # links that a word is taken to have stood beside at the usual rate


_USUAL_COMPANIONS = ("documentation", "docs", "guide", "guides", "tutorial", "tutorials")


class Cues:
    def __init__(self, batches: Sequence[Batch], vocabulary: Vocabulary, lexicon: Lexicon) -> None:
        self._vocabulary, self.term_count = vocabulary, len(vocabulary.terms)
        self.is_english, self._traits = is_english(vocabulary), np.ascontiguousarray(lexicon.for_site(vocabulary).T)
        self.is_pointing = vocabulary.marking(POINTING_WORDS)
        size = self.term_count + GAP_KINDS
        seen, beside = np.zeros((2, 3, size))
        taken, left = np.zeros((2, len(vocabulary.forms)))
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
        # Words that links here take in far more often than they stop short of. Not stems: "depends" is no "dependency".
        taken[[vocabulary.forms[word] for word in _USUAL_COMPANIONS if word in vocabulary.forms]] += 4
        self.is_companion = taken - 3 > 1.5 * left
        usual = (beside[0].sum() + 1) / (seen[0].sum() + 1)
        # One link fewer than counted: the link that is being judged must not vouch for its own neighbours.
        odds = (np.maximum(beside - 1, 0) + SMOOTHING) / (np.maximum(seen * usual - 1, 0) + SMOOTHING)
        self._odds = np.log(odds).astype(np.float32)

    def around(self, tokens: Tokens, first: Array, last: Array) -> list[Array]:
        """For ranges of words, the log odds of a link on this site by each of their three neighbours."""
        return [odds[found] for odds, found in zip(self._odds, self._neighbours(tokens, first, last), strict=True)]

    def usually_around(self, tokens: Tokens, first: Array, last: Array) -> list[Array]:
        """The same by the lexicon."""
        found = neighbours(tokens, first, last, self._vocabulary.form_of, len(self._vocabulary.forms))
        return [self._traits[trait][forms] for trait, forms in enumerate(found)]

    def forms(self, tokens: Tokens, words: Array | slice) -> Array:
        """The numbers of these words in lower case."""
        return self._vocabulary.form_of[tokens.word[words]]

    def trait(self, trait: Trait, forms: Array) -> Array:
        """What the lexicon says of each form."""
        return np.asarray(self._traits[trait][forms])

    def invitations(self, tokens: Tokens) -> Array:
        """For each sentence, how much its words suggest a link, as in "see the guide for details"."""
        odds = self._traits[Trait.IN_SENTENCE][self._vocabulary.form_of].clip(min=0)
        odds = odds if self.is_english else self.is_pointing[self._vocabulary.term_of].astype(np.float32)
        starts = tokens.sentence_starts[:-1]
        return np.sqrt(np.add.reduceat((odds**2)[tokens.word], starts)) if len(starts) else odds[:0]

    def _pages_with(self, tokens: Tokens, words: Array) -> Array:
        shape = (len(tokens.offsets), len(self._vocabulary.forms))
        return Sparse.marking(tokens.owner[words], self.forms(tokens, words), shape).column_counts

    def _neighbours(self, tokens: Tokens, first: Array, last: Array) -> list[Array]:
        return neighbours(tokens, first, last, self._vocabulary.term_of, self.term_count)


def neighbours(tokens: Tokens, first: Array, last: Array, number_of: Array, count: int) -> list[Array]:
    """The word or punctuation before each range, the one before that, and the one after it.

    A word is given by its `number_of`, and the kinds of punctuation are numbered from `count`.
    """

    def across(gaps: Array, words: Array) -> Array:
        gap = tokens.gap.take(gaps, mode="clip").astype(np.int32)
        return np.where(gap <= SPACE, number_of[tokens.word.take(words, mode="clip")], count + gap)

    return [across(first, first - 1), across(first - 1, first - 2), across(last, last)]
