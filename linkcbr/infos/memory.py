"""Case memory (Mock and Vemuri, sections 4.2 and 4.3): rated articles, indexed in WordNet's hierarchy."""

from collections.abc import Mapping
from functools import cache

from msgspec import Struct

from linkcbr.config import TriageSettings
from linkcbr.infos.article import Article
from linkcbr.infos.concepts import index_concepts
from linkcbr.infos.tables import trust_in
from linkcbr.text import wordnet
from linkcbr.text.wordnet import Concept

VOTERS = 3  # the best cases of each class
LEAST_TRUST = 0.7
UNSEEN_RELEVANCY = 20  # about two concepts' worth, so that an article with a single concept cannot match fully


class Recalled(Struct, frozen=True):
    key: str
    accepted: bool
    match: float  # Eq. 4
    concepts: list[str]  # those of the new article that led to this case


class CaseMemory:
    def __init__(self, classes: Mapping[Article, bool], settings: TriageSettings) -> None:
        self._mismatch, self._is_printed = settings.mismatch, settings.rule == "printed"
        self._cases = [(article, accepted) for article, accepted in classes.items() if article.language == "en"]
        # Some case always matches a little, which says less the fewer cases of the other class it has beaten.
        liked = sum(accepted for _, accepted in self._cases)
        self._trust = LEAST_TRUST + (1 - LEAST_TRUST) * trust_in(min(liked, len(self._cases) - liked))
        self._numbers = {article.key: number for number, (article, _) in enumerate(self._cases)}
        self._indexed: dict[Concept, list[int]] = {}
        for number, (article, _) in enumerate(self._cases):
            for concept in index_concepts(article):
                self._indexed.setdefault(concept, []).append(number)
        self._below: dict[Concept, list[tuple[Concept, int]]] = {}
        for concept in self._indexed:
            for upper, steps in _within_reach(concept, self._mismatch):
                self._below.setdefault(upper, []).append((concept, steps))
        self._retrieved: dict[Concept, dict[int, float]] = {}

    def score(self, article: Article) -> float:
        """Positive for the accepted class.

        As printed, it is the match of the best case, or 0 if the classes tie. Balanced, it is the difference between
        the classes in the share of the article's relevancy that their best few cases match.
        """
        liked: list[float] = []
        disliked: list[float] = []
        for number, match in self._matches(article).items():
            (liked if self._cases[number][1] else disliked).append(match)
        if self._is_printed:
            best, worst = max(liked, default=0), max(disliked, default=0)
            return 0 if round(best - worst, 9) == 0 else (best if best > worst else -worst)
        if not (liked or disliked):
            return 0
        query = index_concepts(article)
        difference = sum(sorted(liked)[-VOTERS:]) - sum(sorted(disliked)[-VOTERS:])
        return self._trust * difference / VOTERS * len(query) / (sum(query.values()) + UNSEEN_RELEVANCY)

    def recall(self, article: Article) -> list[Recalled]:
        """The best few cases of each class, the best first."""
        found: list[Recalled] = []
        for number, match in sorted(self._matches(article).items(), key=lambda item: (-item[1], item[0])):
            case, accepted = self._cases[number]
            if sum(other.accepted == accepted for other in found) < VOTERS:
                shared = [concept for concept in index_concepts(article) if number in self._retrieve(concept)]
                found.append(Recalled(case.key, accepted, match, list(map(wordnet.name, shared))))
        return found

    def _matches(self, article: Article) -> dict[int, float]:
        """Eq. 4, for each case that is retrieved."""
        matches: dict[int, float] = {}
        query = index_concepts(article) if article.language == "en" and self._cases else {}
        for concept, relevancy in query.items():
            weight = relevancy / len(query)
            for number, percent in self._retrieve(concept).items():
                matches[number] = matches.get(number, 0) + percent * weight
        if not self._is_printed:  # the page table has weighed the article's own ratings
            matches.pop(self._numbers.get(article.key, -1), None)
        return matches

    def _retrieve(self, concept: Concept) -> dict[int, float]:
        """The cases at or near `concept`, with their MatchPercent: Wu and Palmer's similarity."""
        if concept not in self._retrieved:
            near = [
                (_similarity(upper, up + down), other)
                for upper, up in _within_reach(concept, self._mismatch)
                for other, down in self._below.get(upper, ())
            ]
            self._retrieved[concept] = {
                number: percent
                for percent, other in sorted(near)
                if 1 - percent <= self._mismatch
                for number in self._indexed[other]
            }
        return self._retrieved[concept]


@cache
def _within_reach(concept: Concept, mismatch: float) -> list[tuple[Concept, int]]:
    """The abstractions through which a path from `concept` can still match, with the steps up to each."""
    reached = [(concept, 0)]
    for lower, steps in reached:
        uppers = wordnet.hypernyms(lower)
        reached += [(upper, steps + 1) for upper in uppers if 1 - _similarity(upper, steps + 1) <= mismatch]
    return reached


def _similarity(shared: Concept, steps: int) -> float:
    depth = 2 * wordnet.depth(shared)
    return depth / (depth + steps)
