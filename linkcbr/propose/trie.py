"""Finding every mention of many phrases at once: a trie over stems, walked one level at a time."""

import numpy as np

from linkcbr.arrays import Array, look_up
from linkcbr.text.tokens import Tokens


class Trie:
    """Each distinct phrase, and each beginning of one, has a number. That of a single word is its term."""

    def __init__(self, terms: Array, first: Array, last: Array, term_count: int) -> None:
        """The phrases are `terms[first[i] : last[i]]`, and get the `numbers`."""
        self._term_count = self.size = term_count
        self._levels: list[tuple[Array, Array]] = []
        self.numbers = terms[first].astype(np.int64)
        longer = np.flatnonzero(last - first > 1)
        while len(longer):
            depth = len(self._levels) + 1
            steps = self.numbers[longer] * term_count + terms[first[longer] + depth]
            keys, which = np.unique(steps, return_inverse=True)
            self._levels.append((keys, np.arange(self.size, self.size + len(keys))))
            self.numbers[longer] = self.size + which
            self.size += len(keys)
            longer = longer[last[longer] - first[longer] > depth + 1]
        self._is_phrase = np.zeros(self.size, bool)
        self._is_phrase[self.numbers] = True
        self._goes_on = np.zeros(self.size, bool)
        for keys, _ in self._levels:
            self._goes_on[keys // term_count] = True
        # Most steps lead nowhere, and this table of their hashes tells so far faster than a search.
        self._may_exist = np.zeros(1 << max(16, (8 * self.size).bit_length()), bool)
        for keys, _ in self._levels:
            self._may_exist[self._hash(keys)] = True

    def find(self, tokens: Tokens, allowed: Array) -> tuple[Array, Array, Array]:
        """The first word, the word after the last, and the number of each mention among the `allowed` words."""
        continues = np.append(allowed, False) & ~tokens.starts_sentence
        first = np.flatnonzero(allowed)
        number = tokens.term[first].astype(np.int64)
        found = []
        for length in range(1, len(self._levels) + 2):
            whole = self._is_phrase[number]
            found.append((first[whole], first[whole] + length, number[whole]))
            if length <= len(self._levels):
                going = self._goes_on[number] & continues[first + length]
                first = first[going]
                steps = number[going] * self._term_count + tokens.term[first + length]
                likely = self._may_exist[self._hash(steps)]
                number = look_up(*self._levels[length - 1], steps[likely], -1)
                first, number = first[likely][number >= 0], number[number >= 0]
        first, last, number = map(np.concatenate, zip(*found, strict=True))
        return first, last, number

    def _hash(self, steps: Array) -> Array:
        return (steps * 0x1E3779B97F4A7C15 >> 32) & (len(self._may_exist) - 1)
