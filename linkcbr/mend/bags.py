"""Short texts as rows of a sparse matrix: bags of their stems, of their runs of letters, or of other keys."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from linkcbr.arrays import Array, Sparse, integers, owners, scrambled
from linkcbr.mend.paths import hashed
from linkcbr.names import bare_path
from linkcbr.text import languages
from linkcbr.text.corpus import topics_of
from linkcbr.text.tokens import Vocabulary, tokenize

BUCKETS = 1 << 16
MAX_NAME_CHARACTERS = 120

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_GAP = re.compile(r"(?:[^\w.]|_|(?<!\d)\.|\.(?!\d))+")
_ORDER = re.compile(r"^(?:\d{4}-\d\d-\d\d-|\d{1,3}[-_.] ?(?=\D))")
_NUMBER = re.compile(r"\d+(?:\.\d+)*")


def plain(name: str) -> str:
    """`dependency groups` for each of `Dependency Groups`, `dependency-groups` and `dependencyGroups`."""
    return _GAP.sub(" ", languages.fold(_HUMP.sub(" ", name[:MAX_NAME_CHARACTERS]))).strip()


def slug_of(path: str) -> str:
    """The `plain` last part of a page's path, without a date or a number that only puts it in order."""
    return plain(_ORDER.sub("", bare_path(path).rpartition("/")[2]))


def stems(texts: Sequence[str], vocabulary: Vocabulary) -> Sparse:
    """Without function words, and without words that the site never uses."""
    tokens = tokenize(texts, vocabulary)
    terms = topics_of(tokens)
    return counted(tokens.owner[terms != 0], terms[terms != 0], (len(texts), len(vocabulary.terms)))


def letters(names: Sequence[str]) -> Sparse:
    """Each run of three characters in `plain` names. These match across misspellings, endings and compounds."""
    padded = [f" {name} " if name else "" for name in names]
    points = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), np.uint32).astype(np.int64)
    owner = owners(padded)
    is_inside = owner[2:] == owner[:-2]
    runs = scrambled(points[:-2] << 42 | points[1:-1] << 21 | points[2:]) >> 20 & BUCKETS - 1
    return Sparse.marking(owner[2:][is_inside], runs[is_inside], (len(names), BUCKETS))


def keys(rows: Sequence[Sequence[str]]) -> Sparse:
    """Strings that match only as a whole."""
    columns = integers(hashed(key) % BUCKETS for row in rows for key in row)
    return Sparse.marking(owners(rows), columns, (len(rows), BUCKETS))


def roots(names: Sequence[str], language: str | None) -> Sparse:
    """The stems of `plain` names. Unlike `stems`, this keeps those that the site's text never uses."""
    split = [name.split() for name in names]
    distinct = list({word for name in split for word in name})
    stem = dict(zip(distinct, languages.stems(distinct, language), strict=True))
    return keys([[stem[word] for word in name] for name in split])


def numbers(text: str) -> list[str]:
    """1.15.0 is 1.15."""
    return [re.sub(r"(?:\.0)+$", "", number) for number in _NUMBER.findall(text)]


def counted(rows: Array, columns: Array, shape: tuple[int, int]) -> Sparse:
    return Sparse.summed(rows, columns, np.ones(len(rows), np.float32), shape)


def regrouped(bags: Sparse, group_of_row: Array, groups: int) -> Sparse:
    """The sum of the rows in each group."""
    return Sparse.summed(group_of_row[bags.rows], bags.columns, bags.values, (groups, bags.shape[1]))


def together(parts: Iterable[Sparse]) -> Sparse:
    first, *others = parts
    for other in others:
        first = first.plus(other)
    return first


class Weighting:
    """Rare keys count for more. The product of two `unit` rows is their cosine; that of a `shares` row and a
    `marks` row is how much of the first the second holds.
    """

    def __init__(self, documents: Sparse) -> None:
        self._rarity = np.log((documents.shape[0] + 2) / (documents.column_counts + 1)).astype(np.float32)

    def unit(self, bags: Sparse) -> Sparse:
        return bags.with_values((1 + np.log(bags.values)) * self._rarity[bags.columns]).normalised()

    def shares(self, bags: Sparse) -> Sparse:
        return bags.with_values(self._rarity[bags.columns]).normalised(power=1)

    def mass(self, bags: Sparse) -> Array:
        """How much each row says."""
        return np.bincount(bags.rows, self._rarity[bags.columns], bags.shape[0])


def marks(bags: Sparse) -> Sparse:
    return bags.with_values(np.ones(len(bags.rows)))
