"""The few sparse operations that linkcbr needs, on plain numpy.

Importing scipy.sparse takes longer than all that they compute for a thousand pages.
"""

from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Features = dict[str, Array]  # by name, each with an entry for every candidate

_KEY_BITS = 40
_KEY_MASK = (1 << _KEY_BITS) - 1


def integers(values: Iterable[int]) -> Array:
    return np.fromiter(values, np.int64)


def owners(parts: Sequence[Sized]) -> Array:
    """For the items of all `parts` end to end, which part each is from."""
    return np.repeat(np.arange(len(parts)), list(map(len, parts)))


def sums_before(values: Array) -> Array:
    """The sum of the values before each position, and last of all: `sums[b] - sums[a]` adds up `values[a:b]`."""
    sums = np.zeros(len(values) + 1, np.int32 if values.dtype == bool else values.dtype)
    np.cumsum(values, dtype=sums.dtype, out=sums[1:])
    return sums


def ranges(starts: Array, counts: Array) -> tuple[Array, Array]:
    """All of `range(start, start + count)` end to end: for each number, which range it is from, and the number."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(counts) + counts)[owner]


def run_starts(keys: Array) -> Array:
    """Where each run of equal keys begins."""
    return np.flatnonzero(np.concatenate([np.ones(min(len(keys), 1), bool), keys[1:] != keys[:-1]]))


def distinct(keys: Array) -> Array:
    keys = np.sort(keys)
    return keys[run_starts(keys)]


def order_by(groups: Array, scores: Array) -> Array:
    """The order that sorts by group, and within each from the highest score down. Ties keep their order."""
    bits = (-scores).astype(np.float32).view(np.int32).astype(np.int64)
    sortable = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)  # one sort of integers beats np.lexsort fivefold
    return np.argsort((groups.astype(np.int64) << 32) + sortable, kind="stable")


def rank_within(groups: Array, scores: Array) -> Array:
    """For each score, how many in its group stand before it, from the highest down."""
    order = order_by(groups, scores)
    starts = run_starts(groups[order])
    rank = np.empty(len(order), np.int64)
    rank[order] = np.arange(len(order)) - np.repeat(starts, np.diff(starts, append=len(order)))
    return rank


def largest_by(groups: Array, values: Array, size: int) -> Array:
    """The largest value in each of `size` groups; at least 0."""
    largest = np.zeros(size, values.dtype)
    np.maximum.at(largest, groups, values)
    return largest


def scrambled(numbers: Array) -> Array:
    """A hash of each number, such that sums of them differ unless they are of the same numbers."""
    mixed = (numbers.astype(np.int64) + 1) * 0x2545F4914F6CDD1D
    return (mixed ^ mixed >> 29) * 0x1E3779B97F4A7C15


def contains(keys: Array, wanted: Array) -> Array:
    """Whether each of `wanted` is among the sorted `keys`."""
    if len(wanted):
        keys = keys[np.searchsorted(keys, wanted.min()) : np.searchsorted(keys, wanted.max(), side="right")]
    return keys.take(np.searchsorted(keys, wanted), mode="clip") == wanted if len(keys) else np.zeros(len(wanted), bool)


def look_up(keys: Array, values: Array, wanted: Array, default: float = 0) -> Array:
    """The value for each of `wanted` among the sorted `keys`."""
    if not len(keys):
        return np.full(len(wanted), default, values.dtype)
    at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[at] == wanted, values[at], values.dtype.type(default))


@dataclass(frozen=True)
class Sparse:
    """A matrix as its non-zero cells, sorted by row and then by column."""

    rows: Array
    columns: Array
    values: Array
    shape: tuple[int, int]

    @staticmethod
    def summed(rows: Array, columns: Array, values: Array, shape: tuple[int, int]) -> "Sparse":
        """From cells in any order. Those given twice are added up."""
        keys = rows.astype(np.int64) * shape[1] + columns
        order = np.argsort(keys)
        starts = run_starts(keys[order])
        first = order[starts]
        sums = np.add.reduceat(values[order].astype(np.float64), starts) if len(starts) else values
        return Sparse(rows[first].astype(np.int64), columns[first].astype(np.int64), sums.astype(np.float32), shape)

    @staticmethod
    def marking(rows: Array, columns: Array, shape: tuple[int, int]) -> "Sparse":
        """With 1 in each of these cells."""
        keys = distinct(rows.astype(np.int64) * shape[1] + columns)
        return Sparse(keys // shape[1], keys % shape[1], np.ones(len(keys), np.float32), shape)

    @staticmethod
    def stacked(parts: Sequence["Sparse"], width: int) -> "Sparse":
        tops = np.cumsum([0, *(part.shape[0] for part in parts)])
        return Sparse(
            np.concatenate([part.rows + top for part, top in zip(parts, tops, strict=False)]),
            np.concatenate([part.columns for part in parts]),
            np.concatenate([part.values for part in parts]),
            (int(tops[-1]), width),
        )

    @cached_property
    def bounds(self) -> Array:
        """Row `r` is the cells from `bounds[r]` up to `bounds[r + 1]`."""
        return np.searchsorted(self.rows, np.arange(self.shape[0] + 1))

    @cached_property
    def transposed(self) -> "Sparse":
        order = np.argsort(self.columns * self.shape[0] + self.rows)
        return Sparse(self.columns[order], self.rows[order], self.values[order], self.shape[::-1])

    @cached_property
    def column_counts(self) -> Array:
        return np.bincount(self.columns, minlength=self.shape[1])

    @cached_property
    def row_counts(self) -> Array:
        return np.diff(self.bounds)

    @cached_property
    def _keys(self) -> Array:
        return self.rows * self.shape[1] + self.columns

    def at(self, rows: Array, columns: Array) -> Array:
        return look_up(self._keys, self.values, rows * self.shape[1] + columns)

    def others(self, rows: Array, columns: Array) -> Array:
        """For each cell, how many other rows have its column: a count that leaves one page out."""
        return (self.column_counts[columns] - contains(self._keys, rows * self.shape[1] + columns)).astype(np.float32)

    def row(self, row: int) -> tuple[Array, Array]:
        cells = slice(self.bounds[row], self.bounds[row + 1])
        return self.columns[cells], self.values[cells]

    def take(self, rows: Array) -> "Sparse":
        owner, cells = ranges(self.bounds[rows], self.row_counts[rows])
        return Sparse(owner, self.columns[cells], self.values[cells], (len(rows), self.shape[1]))

    def where(self, kept: Array) -> "Sparse":
        return Sparse(self.rows[kept], self.columns[kept], self.values[kept], self.shape)

    def plus(self, other: "Sparse") -> "Sparse":
        rows, columns = np.append(self.rows, other.rows), np.append(self.columns, other.columns)
        return Sparse.summed(rows, columns, np.append(self.values, other.values), self.shape)

    def with_values(self, values: Array) -> "Sparse":
        return Sparse(self.rows, self.columns, values.astype(np.float32), self.shape)

    def top(self, count: int) -> "Sparse":
        """Only the `count` largest cells of each row."""
        crowded = np.flatnonzero(self.row_counts[self.rows] > count)
        kept = np.ones(len(self.rows), bool)
        kept[crowded] = rank_within(self.rows[crowded], self.values[crowded]) < count
        return self.where(kept)

    def normalised(self, power: int = 2) -> "Sparse":
        """With rows of length 1, or with `power` 1, rows that add up to 1."""
        lengths = np.bincount(self.rows, self.values**power, self.shape[0]) ** (1 / power)
        return self.with_values(self.values / np.maximum(lengths, 1e-12)[self.rows])

    def dense(self) -> Array:
        matrix = np.zeros(self.shape, np.float32)
        matrix[self.rows, self.columns] = self.values
        return matrix

    def times(self, other: "Sparse") -> Array:
        """The matrix product, dense."""
        counts = other.row_counts[self.columns]
        cells = np.arange(counts.sum()) + np.repeat(other.bounds[self.columns] - np.cumsum(counts) + counts, counts)
        places = np.repeat(self.rows * other.shape[1], counts) + other.columns[cells]
        product = np.zeros(self.shape[0] * other.shape[1], np.float32)
        np.add.at(product, places, np.repeat(self.values, counts) * other.values[cells])
        return product.reshape(self.shape[0], other.shape[1])


class HashLookup:
    """Values by keys, for when most keys that are asked for are missing: a table of hashes says so without a search."""

    def __init__(self, keys: Array, values: Array) -> None:
        """`keys` are sorted."""
        self._keys, self._values = keys, values
        self._may_exist = np.zeros(1 << (4 * len(keys)).bit_length(), bool)
        self._may_exist[self._slots(keys)] = True

    def get(self, wanted: Array, default: int = 0) -> Array:
        likely = np.flatnonzero(self._may_exist[self._slots(wanted)])
        found = np.full(len(wanted), default, self._values.dtype)
        found[likely] = look_up(self._keys, self._values, wanted[likely], default)
        return found

    def _slots(self, keys: Array) -> Array:
        return (keys * 0x1E3779B97F4A7C15 >> 32) & (len(self._may_exist) - 1)


class Tally:
    """Which pages have which keys, for counting the pages that have a key while leaving one out.

    A key may be a number or a hash. Its low 40 bits are kept.
    """

    def __init__(self, parts: Sequence[Array]) -> None:
        """`parts` come from `cells`, for rising ranges of pages."""
        self._cells = np.concatenate(parts)
        keys = np.sort(self._cells & _KEY_MASK)
        starts = run_starts(keys)
        self._counts = HashLookup(keys[starts], np.diff(starts, append=len(keys)).astype(np.int32))

    @staticmethod
    def cells(pages: Array, keys: Array) -> Array:
        return distinct(pages.astype(np.int64) << _KEY_BITS | keys & _KEY_MASK)

    def has(self, pages: Array, keys: Array) -> Array:
        """Whether each page has the key."""
        return contains(self._cells, pages << _KEY_BITS | keys & _KEY_MASK)

    def others(self, pages: Array, keys: Array) -> Array:
        """For each key, how many pages have it beside the given one."""
        keys = keys & _KEY_MASK
        counts = self._counts.get(keys)
        found = np.flatnonzero(counts)
        counts[found] -= self.has(pages[found], keys[found])
        return counts.astype(np.float32)


def top_of_rows(matrix: Array, count: int) -> Sparse:
    """The `count` largest positive cells in each row of a dense matrix."""
    height, width = matrix.shape
    least = np.full((height, 1), 1e-9, np.float32)
    if width >= (lanes := 8 * count):
        # The largest cells of that many sets of columns give a floor, at a tenth of the cost of a partition.
        largest = matrix[:, : width - width % lanes].reshape(height, -1, lanes).max(axis=1)
        least = np.maximum(least, np.sort(largest, axis=1)[:, -count, None])
    rows, columns = np.divmod(np.flatnonzero(matrix >= least), width)
    return Sparse(rows, columns, matrix[rows, columns], (height, width)).top(count)
