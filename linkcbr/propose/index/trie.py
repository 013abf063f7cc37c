"""Finding every mention of many phrases at once: a trie over stems, walked one level at a time."""

import numpy as np

from linkcbr.arrays import Array, HashLookup
from linkcbr.text.tokens import Tokens


class Trie:
    """Each distinct phrase, and each beginning of one, has a number. That of a single word is its term."""

    def __init__(self, terms: Array, first: Array, last: Array, term_count: int) -> None:
        """The phrases are `terms[first[i] : last[i]]`, and get the `numbers`."""
        self._term_count = self.size = term_count
        self.numbers = terms[first].astype(np.int64)
        self._levels: list[HashLookup] = []  # from a phrase's number and one more term to the longer phrase's number
        goes_on = [self.numbers[:0]]
        longer = np.flatnonzero(last - first > 1)
        while len(longer):
            depth = len(self._levels) + 1
            goes_on.append(self.numbers[longer])
            steps, which = np.unique(goes_on[-1] * term_count + terms[first[longer] + depth], return_inverse=True)
            self._levels.append(HashLookup(steps, np.arange(self.size, self.size + len(steps))))
            self.numbers[longer] = self.size + which
            self.size += len(steps)
            longer = longer[last[longer] - first[longer] > depth + 1]
        self._is_phrase = np.bincount(self.numbers, minlength=self.size) > 0
        self._goes_on = np.bincount(np.concatenate(goes_on), minlength=self.size) > 0

    def find(self, tokens: Tokens, allowed: Array) -> tuple[Array, Array, Array]:
        """The first word, the word after the last, and the number of each mention among the `allowed` words."""
        continues = np.append(allowed, False) & ~tokens.starts_sentence
        first = np.flatnonzero(allowed)
        number = tokens.term[first].astype(np.int64)
        found = []
        for length, level in enumerate([*self._levels, None], 1):
            whole = np.flatnonzero(self._is_phrase[number])
            found.append((first[whole], first[whole] + length, number[whole]))
            if level is not None:
                going = np.flatnonzero(self._goes_on[number] & continues[first + length])
                first = first[going]
                number = level.get(number[going] * self._term_count + tokens.term[first + length], -1)
                first, number = first[number >= 0], number[number >= 0]
        first, last, number = map(np.concatenate, zip(*found, strict=True))
        return first, last, number
