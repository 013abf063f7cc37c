"""Paths as arrays of numbers, so that many can be compared at once."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from linkcbr.arrays import Array
from linkcbr.names import bare_path

PARTS = 6  # that are compared, from either end
LETTERS = 10  # of the last part


class Paths(NamedTuple):
    """Each array has a row for each path. A string is its hash, and -1 fills a short row."""

    whole: Array
    folder: Array
    depth: Array
    first_parts: Array
    last_parts: Array  # the last first
    letters: Array

    @staticmethod
    def of(paths: Sequence[str]) -> "Paths":
        rows = []
        for path in paths:
            whole = bare_path(path).lower().strip("/")
            folder, _, last = whole.rpartition("/")
            parts = list(map(hashed, whole.split("/")))
            ends = *_filled(parts, PARTS), *_filled(parts[::-1], PARTS), *_filled(list(map(ord, last)), LETTERS)
            rows.append((hashed(whole), hashed(folder), len(parts), *ends))
        table = np.array(rows, np.int64)
        return Paths(table[:, 0], table[:, 1], table[:, 2], *np.split(table[:, 3:], [PARTS, 2 * PARTS], axis=1))

    def take(self, rows: Array) -> "Paths":
        return Paths(*(column[rows] for column in self))

    def as_column(self) -> "Paths":
        """To compare each with a row of others."""
        return Paths(*(column[:, None] for column in self))


def shared(one: Array, other: Array) -> Array:
    """How many items two rows both begin with."""
    counts: Array = np.logical_and.accumulate((one == other) & (one >= 0), axis=-1).sum(axis=-1)
    return counts


def hashed(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _filled(items: list[int], size: int) -> list[int]:
    return (items + [-1] * size)[:size]
