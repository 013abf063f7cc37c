"""The three filters in turn (Mock and Vemuri, Fig. 1), and the paper's measure of them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from linkcbr.config import TriageSettings
from linkcbr.infos.article import Article, Rating, verdict_of
from linkcbr.infos.hill_climbing import HillClimbing, Vote
from linkcbr.infos.memory import CaseMemory, Recalled
from linkcbr.infos.neighbours import Neighbours
from linkcbr.infos.patterns import IndexPatterns, Trigger
from linkcbr.infos.tables import Row
from linkcbr.model import Verdict

Stage = Literal["patterns", "hill-climbing", "cases"]

STAGES: tuple[Stage, ...] = ("patterns", "hill-climbing", "cases")


class Judgement(Struct, frozen=True):
    verdict: Verdict
    stage: Stage | None  # the one that decided
    score: float  # that stage's, or else hill climbing's; positive for Accepted


class Explanation(Struct, frozen=True):
    """A judgement with the evidence of each stage that was asked."""

    verdict: Verdict
    stage: Stage | None
    score: float
    triggers: list[Trigger] = []
    votes: list[Vote] = []
    prior: float = 0
    cases: list[Recalled] = []
    lacks_rejected_neighbours: bool = False  # its score was against it, but too few articles like it were rejected


class Accuracy(Struct, frozen=True):
    """A row of the paper's Table 3, as shares of the `tested` ratings."""

    tested: int
    correct: float
    unknown: float
    incorrect: float


class Filter:
    """Judges articles by `ratings`, on behalf of `reviewer`.

    `background` is a sample of all the articles, rated or not, which shows what is usual among them. `patterns`
    stands in for those of the settings, so that several filters can share what they have matched.
    """

    def __init__(
        self,
        ratings: Sequence[Rating],
        settings: TriageSettings | None = None,
        *,
        reviewer: str = "",
        overrides: Iterable[Row] = (),
        background: Sequence[Article] = (),
        patterns: IndexPatterns | None = None,
    ) -> None:
        self.settings = settings or TriageSettings()
        self.patterns = patterns or IndexPatterns(self.settings.patterns, self.settings.rule != "printed")
        self.hill_climbing = HillClimbing(ratings, self.settings, reviewer, overrides, background)
        self._background = background
        self._rejected = {rating.article for rating in ratings if not rating.accepted}
        self._judged: dict[Article, Judgement] = {}

    @cached_property
    def memory(self) -> CaseMemory:
        return CaseMemory(self.hill_climbing.classes, self.settings)

    @cached_property
    def _neighbours(self) -> Neighbours:
        classes = self.hill_climbing.classes
        return Neighbours(classes, self._background or list(classes))

    def judge(self, article: Article) -> Judgement:
        """The first stage to give a verdict decides. Patterns go first because the user wrote them."""
        if article not in self._judged:
            asked = (self.ask(stage, article) for stage in STAGES)
            decided = next((judgement for judgement in asked if judgement.stage), None)
            self._judged[article] = decided or self.ask("hill-climbing", article)
        return self._judged[article]

    def ask(self, stage: Stage, article: Article) -> Judgement:
        """The judgement of one stage alone."""
        score: float
        if stage == "patterns":
            score, margin = sum(trigger.sign for trigger in self.patterns.triggers(article)), 0.0
        elif stage == "hill-climbing":
            score, margin = self.hill_climbing.score(article), self.settings.margin
        else:
            score, margin = self.memory.score(article), 0 if self.settings.rule == "printed" else self.settings.margin
        verdict = verdict_of(score, margin)
        if verdict is Verdict.NOT_SUGGESTED and stage != "patterns" and not self._may_demote(article):
            verdict = Verdict.UNKNOWN
        return Judgement(verdict, None if verdict is Verdict.UNKNOWN else stage, score)

    def explain(self, article: Article) -> Explanation:
        """The judgement, and the evidence for it."""
        judgement = self.judge(article)
        head = (judgement.verdict, judgement.stage, judgement.score, self.patterns.triggers(article))
        if judgement.stage == "patterns":
            return Explanation(*head)
        cases = [] if judgement.stage == "hill-climbing" else self.memory.recall(article)
        scores = () if judgement.stage else (judgement.score, self.memory.score(article))
        is_spared = any(verdict_of(score, self.settings.margin) is Verdict.NOT_SUGGESTED for score in scores)
        return Explanation(*head, self.hill_climbing.votes(article), self.hill_climbing.prior, cases, is_spared)

    def _may_demote(self, article: Article) -> bool:
        """A good link that is held back costs more than a poor one that is shown, so a score alone is not enough."""
        if self.settings.rule == "printed" or article in self._rejected or self.hill_climbing.is_overridden(article):
            return True
        return self._neighbours.are_rejected(article)


def accuracy(outcomes: Sequence[tuple[Verdict, bool]]) -> Accuracy:
    """Each outcome is a verdict, and whether the reader accepted the article."""
    unknown = sum(verdict is Verdict.UNKNOWN for verdict, _ in outcomes)
    correct = sum(verdict is (Verdict.SUGGESTED if liked else Verdict.NOT_SUGGESTED) for verdict, liked in outcomes)
    tested = len(outcomes)
    return Accuracy(tested, correct / tested, unknown / tested, (tested - correct - unknown) / tested)
