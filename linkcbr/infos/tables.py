"""The tables of hill climbing: how often each feature was accepted and rejected, and what that says of an article."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from statistics import median

from msgspec import Struct

Features = Collection[str]

# With one class known, only an article that stands far out can pass the margin; with both, about every second one.
LEAST_GAIN, GAIN = 0.25, 2.5
LEAST_SPREAD = 0.25  # most subjects match no row, so theirs would be 0
HALF_TRUSTED = 4  # articles of one class


class Row(Struct, frozen=True, gc=False):
    table: str
    feature: str
    accepted: int
    rejected: int
    overridden: bool = False


class CountTable:
    """A table as printed: Table 1 and Eq. 1. Each of `accepted` and `rejected` holds one rating's features."""

    def __init__(self, name: str, accepted: Sequence[Features], rejected: Sequence[Features]) -> None:
        self.name = name
        self.accepted, self.rejected = Counter(chain.from_iterable(accepted)), Counter(chain.from_iterable(rejected))
        self.overrides: dict[str, Row] = {}

    def rows(self, features: Iterable[str] | None = None) -> list[Row]:
        """Those of `features`, or all."""
        known = {*self.accepted, *self.rejected, *self.overrides}
        return [self._row(feature) for feature in sorted(known if features is None else known.intersection(features))]

    def lean(self, features: Features, own: bool | None = None) -> float:
        """From -1 to 1: Eq. 1 for Accepted less Eq. 1 for Rejected. `own` is the article's class if it was rated."""
        return _difference([self._row(feature) for feature in features])

    def weight(self, feature: str) -> float:
        """How far one feature pulls, for putting the telling rows first."""
        row = self._row(feature)
        return row.accepted - row.rejected

    def _row(self, feature: str) -> Row:
        return self.overrides.get(feature) or Row(self.name, feature, self.accepted[feature], self.rejected[feature])


class CautiousTable(CountTable):
    """Eq. 1, held back while the counts are small. `trust` takes their sum to a share."""

    def __init__(
        self, name: str, accepted: Sequence[Features], rejected: Sequence[Features], trust: Callable[[int], float]
    ) -> None:
        super().__init__(name, accepted, rejected)
        self._trust = trust

    def lean(self, features: Features, own: bool | None = None) -> float:
        rows = [self._row(feature) for feature in features]
        if overridden := [row for row in rows if row.overridden]:
            return _difference(overridden)
        return _difference(rows) * self._trust(sum(row.accepted + row.rejected for row in rows))


class BalancedTable(CountTable):
    """Weighs a feature by how much commoner it is in each class than in the `background`, times its rarity there.

    Eq. 1 pools raw counts, so the larger class wins on everyday words; here they weigh nothing. Each of `background`
    is an article's features, and its class if it has one.
    """

    def __init__(
        self,
        name: str,
        accepted: Sequence[Features],
        rejected: Sequence[Features],
        background: Sequence[tuple[Features, bool | None]],
    ) -> None:
        super().__init__(name, accepted, rejected)
        self._background = Counter(chain.from_iterable(features for features, _ in background))
        self._articles = max(len(background), 1)
        self._trust = trust_in(len(accepted)), trust_in(len(rejected))
        # A class counts as so many articles of the usual length, or the one with the longer texts would win.
        usual = max(self._background.total(), 1) / self._articles
        self._sizes = max(self.accepted.total() / usual, 1), max(self.rejected.total() / usual, 1)
        self._weights: dict[bool | None, dict[str, float]] = {None: {}, True: {}, False: {}}
        # Any two texts share some words, so a sum tells only by how far it stands out from the others.
        sums = sorted(self._sum(*article) for article in background) or [0]
        quarter = len(sums) // 4
        self._middle, self._spread = median(sums), sums[-1 - quarter] - sums[quarter] + LEAST_SPREAD

    def lean(self, features: Features, own: bool | None = None) -> float:
        if by_hand := _difference([row for feature, row in self.overrides.items() if feature in features]):
            return by_hand
        if not (total := self._sum(features, own)):
            return 0
        deviation = (total - self._middle) / self._spread
        # To be unlike the rejected is not to be like the accepted, nor the reverse.
        if not self._trust[deviation < 0]:
            return 0
        return math.tanh(deviation * (LEAST_GAIN + GAIN * min(self._trust) ** 2))

    def _sum(self, features: Features, own: bool | None) -> float:
        weights = self._weights[own]
        for feature in frozenset(features).difference(weights):
            weights[feature] = self._weigh(feature, own)
        return math.fsum(map(weights.__getitem__, features)) / math.sqrt(len(features) + 1)

    def weight(self, feature: str) -> float:
        return self._weigh(feature, None)

    def _weigh(self, feature: str, own: bool | None) -> float:
        """An article's own rating is left out: all its words would repeat that one fact."""
        accepted = self.accepted.get(feature, 0) - (own is True)
        rejected = self.rejected.get(feature, 0) - (own is False)
        if not (accepted or rejected) or feature in self.overrides:
            return 0
        usual = (self._background.get(feature) or 1) / self._articles
        liked = (min(accepted / self._sizes[0], 1) - usual) * self._trust[0]
        disliked = (min(rejected / self._sizes[1], 1) - usual) * self._trust[1]
        return (liked - disliked) * -math.log(usual)


def trust_in(articles: int) -> float:
    """How far a class of so many articles says anything of others."""
    return articles**2 / (articles**2 + HALF_TRUSTED**2)


def _difference(rows: Sequence[Row]) -> float:
    total = sum(row.accepted + row.rejected for row in rows)
    return sum(row.accepted - row.rejected for row in rows) / total if total else 0
