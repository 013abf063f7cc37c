"""The case base, with its implicit weights from symptoms to links: Haffner et al., section 3.

The paper gives no learning rule. This is ridge regression, which error-correcting learning converges to:

    X = the cases' symptoms    Y = their solutions    G = inverse(X X' + I)    W = X' G Y

A text x scores x W. W is never built, as G is far smaller.
"""

from collections.abc import Iterator

import numpy as np

from linkcbr.arrays import Array, Sparse, distinct, owners, run_starts

# Inverting takes cubic time, so a larger site is learnt as several case bases of neighbouring pages.
MAX_CASES = 1200


class CaseBase:
    """Row `i` of `symptoms` and `links` is page `i`, which is also column `i` of `links`."""

    def __init__(self, symptoms: Sparse, links: Sparse) -> None:
        count = symptoms.shape[0]
        self._rarity = np.log((count + 1) / (symptoms.column_counts + 0.5))
        self._width = links.shape[1]
        own = np.arange(count)  # a page is a solution of its own case
        solutions = Sparse.marking(np.append(links.rows, own), np.append(links.columns, own), links.shape)
        damped = self._damped(symptoms)
        members = np.array_split(own, -(-count // MAX_CASES))
        self._group_of = owners(members)
        self._groups = [_Group(int(cases[0]), damped.take(cases), solutions.take(cases)) for cases in members]

    def classify(self, cases: Array, symptoms: Sparse | None = None) -> Array:
        """The score of each link for each of `cases`, as if that case had never been learnt.

        `symptoms` are the pages' present ones, if they have changed since.
        """
        scores = np.zeros((len(cases), self._width), np.float32)
        for number in distinct(self._group_of[cases]):
            group, rows = self._groups[number], np.flatnonzero(self._group_of[cases] == number)
            changed = None if symptoms is None else self._damped(symptoms.take(rows))
            scores[rows] = group.vote(group.precedents(cases[rows], changed))
        return scores

    def weights(self, case: int, symptoms: Sparse, link: int) -> tuple[Array, Array, Array]:
        """For one page's symptoms: their terms, their values, and their learnt weights towards `link`.

        Values times weights add up to what `classify` gives.
        """
        group, damped = self._groups[self._group_of[case]], self._damped(symptoms)
        solved = group.solved_by.columns[group.solved_by.rows == link]
        by_case = group.without(np.array([case]), group.inverse[solved].sum(axis=0)[None])[0]
        cases = group.symptoms
        weights = np.bincount(cases.columns, cases.values * by_case[cases.rows], cases.shape[1])
        return damped.columns, damped.values, weights[damped.columns]

    def replay(self, order: Array) -> Iterator[tuple[int, Array]]:
        """Section 5: each case in `order` with its scores from the cases before it alone."""
        for number, group in enumerate(self._groups):
            cases = order[self._group_of[order] == number]
            if len(cases):
                yield from zip(cases.tolist(), group.vote(group.earlier_precedents(cases - group.first)), strict=True)

    def _damped(self, symptoms: Sparse) -> Sparse:
        """Table 1 lets the title swamp all else. The root evens that out, and rare symptoms count for more."""
        return symptoms.with_values(np.sqrt(symptoms.values) * self._rarity[symptoms.columns]).normalised()


class _Group:
    def __init__(self, first: int, symptoms: Sparse, solutions: Sparse) -> None:
        self.first, self.symptoms = first, symptoms
        self.solved_by = solutions.transposed  # a row for each link
        self.inverse = _inverse(_likeness(symptoms) + np.eye(symptoms.shape[0], dtype=np.float32))

    def vote(self, by_case: Array) -> Array:
        """From a weight for each case to a score for each link: `by_case` Y."""
        links, starts = self.solved_by, run_starts(self.solved_by.rows)
        scores = np.zeros((links.shape[0], len(by_case)), np.float32)
        scores[links.rows[starts]] = np.add.reduceat(np.ascontiguousarray(by_case.T)[links.columns], starts)
        return scores.T

    def precedents(self, cases: Array, symptoms: Sparse | None) -> Array:
        """How much each learnt case's solutions count for each of `cases`."""
        if symptoms is not None:
            return self.without(cases, symptoms.times(self.symptoms.transposed) @ self.inverse)
        own = np.zeros((len(cases), len(self.inverse)), np.float32)
        own[np.arange(len(cases)), cases - self.first] = 1
        return self.without(cases, own)  # X X' G = I - G, and leaving a case out cancels its row of G

    def without(self, cases: Array, by_case: Array) -> Array:
        """What rows of the form v G would be if G had been made without `cases`, one for each row."""
        rows, own = np.arange(len(cases)), cases - self.first
        return by_case - self.inverse[own] * (by_case[rows, own] / self.inverse[own, own])[:, None]

    def earlier_precedents(self, cases: Array) -> Array:
        """As `precedents`, for each of `cases` from those before it alone.

        With X X' + I = L L', the part of L below the diagonal predicts each case from the earlier ones.
        """
        lower = np.linalg.cholesky(_likeness(self.symptoms.take(cases)) + np.eye(len(cases)))
        by_case = np.zeros((len(cases), len(self.inverse)), np.float32)
        by_case[:, cases] = np.eye(len(cases)) - np.diag(lower)[:, None] * np.linalg.inv(lower)
        return by_case


def _likeness(symptoms: Sparse) -> Array:
    """X X'. The few common symptoms make most of the products, and go faster as a dense matrix."""
    is_common = symptoms.column_counts > 40
    rare, common = symptoms.where(~is_common[symptoms.columns]), symptoms.where(is_common[symptoms.columns])
    shape = (symptoms.shape[0], int(is_common.sum()))
    dense = Sparse(common.rows, np.cumsum(is_common)[common.columns] - 1, common.values, shape).dense()
    return rare.times(rare.transposed) + dense @ dense.T


def _inverse(matrix: Array) -> Array:
    """Of a symmetric matrix, by halves: numpy's own works in double precision and takes five times as long."""
    half = len(matrix) // 2
    if half < 64:
        return np.linalg.inv(matrix)
    top = _inverse(matrix[:half, :half])
    across = top @ matrix[:half, half:]
    bottom = _inverse(matrix[half:, half:] - matrix[half:, :half] @ across)
    corner = -across @ bottom
    return np.block([[top - corner @ across.T, corner], [corner.T, bottom]])
