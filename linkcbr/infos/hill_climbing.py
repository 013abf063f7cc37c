"""Global hill climbing (Mock and Vemuri, section 3): the tables together, by Eq. 3."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from linkcbr.config import TriageSettings
from linkcbr.infos.article import Article, Rating
from linkcbr.infos.features import TABLES, features
from linkcbr.infos.tables import BalancedTable, CautiousTable, CountTable, Features, Row, trust_in

Classes = dict[Article, bool]  # whether each article was, on balance, accepted


class Vote(Struct, frozen=True):
    """One table's term of Eq. 3."""

    table: str
    weight: float
    lean: float
    rows: list[Row]


class HillClimbing:
    """The tables learn from the whole team, less what contradicts `reviewer` and anyone who mostly does."""

    def __init__(
        self,
        ratings: Sequence[Rating],
        settings: TriageSettings,
        reviewer: str = "",
        overrides: Iterable[Row] = (),
        background: Sequence[Article] = (),
    ) -> None:
        names = sorted({rating.reviewer for rating in ratings})
        self._views = {name: _on_balance(r for r in ratings if r.reviewer == name) for name in names}
        self._reviewer = reviewer
        own = self._views.get(reviewer, {})
        opposed = {name for name, view in self._views.items() if _agreement(own, view) < 0}
        heeded = [
            rating
            for rating in ratings
            if rating.reviewer == reviewer
            or (rating.reviewer not in opposed and own.get(rating.article, rating.accepted) == rating.accepted)
        ]
        self.classes = _on_balance(heeded)

        # Someone who has rated nothing yet is taken to agree with each colleague as the others do.
        shared = [
            (self._peers(article, name), accepted)
            for name in ([reviewer] if own else names)
            for article, accepted in self._views[name].items()
        ]
        self.weights = {name: getattr(settings, name) for name in (*TABLES, "collaborative")}
        self.prior = 0.0
        if settings.rule == "printed":
            tables = [
                CountTable(name, *_split((features(r.article)[name], r.accepted) for r in heeded)) for name in TABLES
            ]
            tables.append(CountTable("collaborative", *_split(shared)))
        else:
            tables = self._balanced_tables(heeded, shared, background or list(self.classes))
            self.weights["page"] = 1.0
            # The larger class gets a start, but never enough to decide, and only once both are known.
            liked = sum(self.classes.values())
            disliked = len(self.classes) - liked
            odds = math.log((liked + 1) / (disliked + 1))
            self.prior = settings.margin * math.tanh(odds) * trust_in(min(liked, disliked))
        self.tables = {table.name: table for table in tables}
        for row in overrides:
            if row.table in self.tables:
                self.tables[row.table].overrides[row.feature] = Row(
                    row.table, row.feature, row.accepted, row.rejected, overridden=True
                )

    def score(self, article: Article) -> float:
        """Eq. 3 for Accepted, less Eq. 3 for Rejected."""
        found, own = self._features(article), self.classes.get(article)
        return self.prior + sum(
            self.weights[name] * table.lean(found[name], own) for name, table in self.tables.items() if found[name]
        )

    def votes(self, article: Article) -> list[Vote]:
        """The terms of `score`, each with the rows that the article matches: the most telling first."""
        found, own = self._features(article), self.classes.get(article)
        return [
            Vote(name, self.weights[name], table.lean(found[name], own), telling_first(table, found[name]))
            for name, table in self.tables.items()
        ]

    def is_overridden(self, article: Article) -> bool:
        """Whether the article matches a row that the user has set against it."""
        found = self._features(article)
        rows = (row for table in self.tables.values() for row in table.overrides.values())
        return any(row.rejected > row.accepted and row.feature in found[row.table] for row in rows)

    def _balanced_tables(
        self, ratings: Sequence[Rating], shared: Sequence[tuple[Features, bool]], background: Sequence[Article]
    ) -> list[CountTable]:
        """Words count once for each article, however often it was rated. The ratings go into a table of its own."""
        tables: list[CountTable] = [
            BalancedTable(
                name,
                *_split((features(article)[name], accepted) for article, accepted in self.classes.items()),
                [(features(article)[name], self.classes.get(article)) for article in background],
            )
            for name in TABLES
        ]
        pages = _split(([rating.article.key], rating.accepted) for rating in ratings)
        return [
            *tables,
            CautiousTable("collaborative", *_split(shared), lambda count: count / (count + 2)),
            # One rating gives 0.05, which cannot decide; two give 0.3; four outweigh any words.
            CautiousTable("page", *pages, lambda count: count**3 / (count**3 + 19)),
        ]

    def _features(self, article: Article) -> dict[str, Features]:
        return {**features(article), "collaborative": self._peers(article, self._reviewer), "page": [article.key]}

    def _peers(self, article: Article, reviewer: str) -> list[str]:
        return [
            f"{name} {'accepted' if view[article] else 'rejected'}"
            for name, view in self._views.items()
            if name != reviewer and article in view
        ]


def telling_first(table: CountTable, among: Features | None = None) -> list[Row]:
    return sorted(table.rows(among), key=lambda row: (not row.overridden, -abs(table.weight(row.feature))))


def _on_balance(ratings: Iterable[Rating]) -> Classes:
    balance: Counter[Article] = Counter()
    for rating in ratings:
        balance[rating.article] += 1 if rating.accepted else -1
    return {article: net > 0 for article, net in balance.items() if net}


def _agreement(one: Classes, other: Classes) -> int:
    return sum(1 if accepted == other[article] else -1 for article, accepted in one.items() if article in other)


def _split(rated: Iterable[tuple[Features, bool]]) -> tuple[list[Features], list[Features]]:
    """The accepted and the rejected."""
    classes: tuple[list[Features], list[Features]] = [], []
    for found, accepted in rated:
        classes[not accepted].append(found)
    return classes
