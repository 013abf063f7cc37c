"""Which rated articles an article really resembles. This check is not in the paper.

Some page always shares more words with the rejected than the others do, so the tables and the cases would turn
against a share of any site after a few unrelated rejections.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain

from linkcbr.infos.article import Article
from linkcbr.infos.features import features

LEAST_REJECTED = 3
FARTHER, ACCEPTED = 0.75, -0.5  # what these neighbours count for, beside a rejected one in the nearer half
NEAR_SHARE = 0.3  # of the background
LEAST_NEAR = 6  # articles, for a small background
SAMPLE = 100  # articles of the background that each one is compared with


class Neighbours:
    """`classes` says of each rated article whether it was accepted."""

    def __init__(self, classes: Mapping[Article, bool], background: Sequence[Article]) -> None:
        self._classes, self._sample = classes, background[:SAMPLE]
        self._terms = {article: _terms(article) for article in (*classes, *self._sample)}
        counts = Counter(chain.from_iterable(self._terms.values()))
        self._weights = {term: math.log((len(self._terms) + 1) / count) ** 2 for term, count in counts.items()}
        self._lengths = {article: math.sqrt(self._weigh(terms)) or 1 for article, terms in self._terms.items()}

    def are_rejected(self, article: Article) -> bool:
        """Whether several of the articles that are most like `article` were rejected, and few accepted."""
        terms = _terms(article)
        likeness = {
            other: self._weigh(terms & own) / self._lengths[other]  # the cosine, but for a constant factor
            for other, own in self._terms.items()
            if other != article
        }
        usual = sorted((likeness[other] for other in self._sample if other != article), reverse=True)
        nearest, near = (_bound(usual, share) for share in (NEAR_SHARE / 2, NEAR_SHARE))
        rated = sorted((other for other in self._classes if likeness.get(other, 0) > near), key=lambda a: -likeness[a])
        # From the nearest outwards, until the rejected are far enough ahead.
        leads = accumulate(
            ACCEPTED if self._classes[other] else 1 if likeness[other] > nearest else FARTHER for other in rated
        )
        return any(lead >= LEAST_REJECTED for lead in leads)

    def _weigh(self, terms: frozenset[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, terms))


def _bound(likenesses: list[float], share: float) -> float:
    """The likeness that this share of them exceed. They are sorted from the greatest."""
    return next(iter(likenesses[max(round(share * len(likenesses)), LEAST_NEAR) :]), 0)


def _terms(article: Article) -> frozenset[str]:
    return frozenset[str]().union(*features(article).values())
