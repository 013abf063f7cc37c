"""INFOS over a site: each target is an article, and each decision a rating of it."""

import random
from collections import Counter
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from linkcbr import urls
from linkcbr.config import Settings
from linkcbr.decisions.articles import Articles
from linkcbr.decisions.current import CurrentDecisions
from linkcbr.decisions.page_finder import PageFinder
from linkcbr.errors import LinkcbrError
from linkcbr.infos import Article, Filter, Rating, Row
from linkcbr.infos.cascade import Accuracy, Explanation, accuracy
from linkcbr.infos.features import author_feature, spellings, word_features
from linkcbr.infos.hill_climbing import telling_first
from linkcbr.infos.patterns import IndexPatterns
from linkcbr.model import Verdict
from linkcbr.site import Site
from linkcbr.store.reviewers import reviewer_name, without_addresses
from linkcbr.text.words import words

FEWEST_TO_EVALUATE = 10
SPLITS = 5
ROWS_EXPLAINED = 8
WORD_TABLES = ("subject", "text")


class ProfileTable(Struct, frozen=True):
    name: str
    weight: float
    rows: list[Row]  # the overridden first, then the most telling


class Profile(Struct, frozen=True):
    reviewer: str
    folder: str
    decisions: dict[str, int]  # how many of each reviewer's were learnt
    rule: str
    margin: float
    tables: list[ProfileTable]
    patterns: list[str]


class Triage:
    """Call `learn` before the rest, and whenever the site or the decisions may have changed."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._language = settings.triage, settings.language
        self._patterns = IndexPatterns(settings.triage.patterns, settings.triage.rule != "printed")
        self._articles = Articles(settings.language, bool(settings.triage.patterns))
        self._current: CurrentDecisions | None = None
        self._finder = PageFinder(Site({}))
        self._reviewer = ""
        self._ratings: list[Rating] = []
        self._overrides: list[Row] = []
        self._background: list[Article] = []
        self._filter = self._filter_of([])

    def learn(self, site: Site, current: CurrentDecisions, reviewer: str) -> None:
        if current is self._current:
            return
        self._current, self._finder, self._reviewer = current, current.finder, reviewer
        self._articles.follow(site)
        before = self._ratings, self._overrides, self._background
        self._ratings = [
            Rating(self._articles.of(target), entry.do == "accept", name)
            for name, _, target, entry in current.rated
            if target in site.pages or urls.is_url(target)
        ]
        self._background = self._articles.background()
        self._overrides = [
            Row(entry.table, self.feature_of(entry.table, entry.feature), entry.accepted, entry.rejected)
            for _, entry in sorted(current.overrides, key=lambda override: override[0] == reviewer)
            if entry.table and entry.feature
        ]
        if before != (self._ratings, self._overrides, self._background):
            self._filter = self._filter_of(self._ratings)

    def verdict(self, target: str) -> Verdict:
        return self._filter.judge(self._articles.of(target)).verdict

    def explain(self, target: str) -> Explanation:
        article = self._articles.of(target)
        found, spelt = self._filter.explain(article), spellings([article])
        votes = [replace(vote, rows=_readable(vote.rows[:ROWS_EXPLAINED], spelt)) for vote in found.votes if vote.rows]
        return replace(found, votes=votes)

    def profile(self, folder: Path) -> Profile:
        climbing = self._filter.hill_climbing
        written = self._current.overrides if self._current else []
        by_hand = [Article("", entry.feature or "", language=self._site_language()) for _, entry in written]
        spelt = spellings({rating.article for rating in self._ratings}) | spellings(by_hand)
        tables = [
            ProfileTable(name, climbing.weights[name], _readable(telling_first(table), spelt))
            for name, table in climbing.tables.items()
        ]
        decisions = dict(Counter(rating.reviewer for rating in self._ratings))
        rule, margin, patterns = self._settings.rule, self._settings.margin, list(self._settings.patterns)
        return Profile(self._reviewer, str(folder), decisions, rule, margin, tables, patterns)

    def evaluate(self) -> Accuracy | None:
        """As in the paper's section 3, a random half is learnt and the rest predicted; here several times."""
        if len(self._ratings) < FEWEST_TO_EVALUATE:
            return None
        outcomes, half = [], len(self._ratings) // 2
        for seed in range(SPLITS):
            ratings = random.Random(seed).sample(self._ratings, len(self._ratings))
            judge = self._filter_of(ratings[:half]).judge
            outcomes += [(judge(rating.article).verdict, rating.accepted) for rating in ratings[half:]]
        return replace(accuracy(outcomes), tested=len(self._ratings))

    def feature_of(self, table: str, written: str) -> str:
        """The feature under which `table` keeps what a user wrote."""
        if table in WORD_TABLES:
            return " ".join(sorted(word_features(written, self._site_language())))
        if table == "page":
            return self._finder.find(written, None) or written
        return author_feature(without_addresses(written))

    def spelling_of(self, table: str, written: str) -> str:
        """What to store for an override of `written`, if that can be a row of `table`."""
        if table not in (tables := self._filter.hill_climbing.tables):
            raise LinkcbrError(f"there is no table `{table}`; name one of {', '.join(tables)}.")
        if table == "page":
            return self._finder.named(written)
        if table == "collaborative":
            name, _, verdict = author_feature(written).rpartition(" ")
            if not name or verdict not in ("accepted", "rejected"):
                raise LinkcbrError('a collaborative row is a reviewer and a verdict; write it like "editor rejected".')
            return f"{reviewer_name(name, Path())} {verdict}"
        if not self.feature_of(table, written) or (table in WORD_TABLES and len(words(written)) != 1):
            raise LinkcbrError(f"`{written}` cannot be a row of the {table} table; give one word, and not a stop word.")
        return author_feature(written)

    def _site_language(self) -> str:
        languages = Counter(article.language for article in self._background)
        return max(languages, key=languages.__getitem__, default=self._language or "en")

    def _filter_of(self, ratings: list[Rating]) -> Filter:
        return Filter(
            ratings,
            self._settings,
            reviewer=self._reviewer,
            overrides=self._overrides,
            background=self._background,
            patterns=self._patterns,
        )


def _readable(rows: list[Row], spelt: dict[str, str]) -> list[Row]:
    """With words in place of stems."""
    return [
        replace(row, feature=spelt.get(row.feature, row.feature)) if row.table in WORD_TABLES else row for row in rows
    ]
