"""Each link as a case: the keywords around it are its symptoms, and its target is its solution.

A page's case says which pages belong together. A link's case says in which sense a word is meant.
"""

from collections.abc import Iterable

import numpy as np

from linkcbr.arrays import Array, Tally


class LinkCases:
    """A keyword's weight towards a target is the share that lead there, of the pages that have it beside a link.

    Each part is the page, the target and a row of keywords for some links, with 0 where a row is not full.
    """

    def __init__(self, parts: Iterable[tuple[Array, Array, Array]], term_count: int) -> None:
        self._term_count = term_count
        solved, seen = [], []
        for page, target, keywords in parts:
            row, column = np.nonzero(keywords)
            terms = keywords[row, column].astype(np.int64)
            solved.append(Tally.cells(page[row], target[row] * term_count + terms))
            seen.append(Tally.cells(page[row], terms))
        self._solved, self._seen = Tally(solved), Tally(seen)

    def weights(self, page: Array, target: Array, terms: Array) -> tuple[Array, Array]:
        """For each term: on how many other pages it stands beside a link to the target, and its weight towards it."""
        cases = self._solved.others(page, target * self._term_count + terms)
        weights, known = np.zeros(len(terms), np.float32), np.flatnonzero(cases)
        weights[known] = cases[known] / (self._seen.others(page[known], terms[known].astype(np.int64)) + 1)
        return cases, weights
