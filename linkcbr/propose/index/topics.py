"""What each page is about."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, HashLookup, Sparse, distinct
from linkcbr.model import Kind
from linkcbr.parallel import in_threads
from linkcbr.text.corpus import Corpus

TERMS_PER_PAGE = 100
PAGES_PER_TERM = 100  # keeps the cost of comparing pages from growing with the square of their number
KEYWORDS = 6
TITLE_COUNT = 3
HEADING_COUNT = 2


def term_counts(corpus: Corpus, width: int) -> Sparse:
    """A row for each page. Words in its title and headings count several times."""
    counted = np.flatnonzero((corpus.topic != 0) & (corpus.kind != Kind.TEMPLATE))
    weight = np.where(corpus.kind[counted] == Kind.HEADING, HEADING_COUNT, 1)
    titled = np.flatnonzero(corpus.title_topic)
    return Sparse.summed(
        np.append(corpus.tokens.owner[counted], corpus.titles.owner[titled]),
        np.append(corpus.topic[counted], corpus.title_topic[titled]),
        np.append(weight, np.full(len(titled), TITLE_COUNT)),
        (len(corpus.pages), width),
    )


class Topics:
    """The learnt pages as TF-IDF vectors."""

    def __init__(self, corpora: Sequence[Corpus], counts: Sequence[Sparse]) -> None:
        width = counts[0].shape[1]
        pages, users = sum(part.shape[0] for part in counts), np.zeros(width, np.int64)
        for part in counts:
            np.add.at(users, part.columns, 1)
        self.spread = users / pages
        self.rarity = np.log((pages + 1) / (users + 0.5)).astype(np.float32)
        self.vectors = Sparse.stacked(list(in_threads(self.vectors_of, counts)), width)
        self.by_term = self.vectors.transposed.top(PAGES_PER_TERM)
        titles = [Sparse.marking(c.titles.owner, c.title_topic, (len(c.pages), width)) for c in corpora]
        title_terms = Sparse.stacked(titles, width)
        title_terms = title_terms.where(users[title_terms.columns] > 1)
        self.titles = title_terms.with_values(self.rarity[title_terms.columns]).normalised(power=1)
        self.titles_by_term = self.titles.transposed.top(PAGES_PER_TERM)
        cells = [each.rows * width + each.columns for each in (self.vectors, self.titles)]
        keys = distinct(np.concatenate(cells))
        self._cell_of = HashLookup(keys, np.arange(1, len(keys) + 1, dtype=np.int32))
        self._weights = np.zeros((2, len(keys) + 1), np.float32)  # in the text and in the title; 0 is for no cell
        for weights, found, each in zip(self._weights, cells, (self.vectors, self.titles), strict=True):
            weights[self._cell_of.get(found)] = each.values

    def vectors_of(self, counts: Sparse) -> Sparse:
        weighted = counts.with_values((1 + np.log(counts.values)) * self.rarity[counts.columns])
        return weighted.normalised().top(TERMS_PER_PAGE)

    def of_titles(self, counts: Sparse) -> Sparse:
        """Only the terms that are in some title."""
        return counts.where(self.titles_by_term.row_counts[counts.columns] > 0)

    def keywords(self) -> Sparse:
        """For each page, the few terms that are most its own and that other pages use too."""
        return self.vectors.where(self.spread[self.vectors.columns] * self.vectors.shape[0] > 1.5).top(KEYWORDS)

    def weights_in(self, targets: Array, terms: Array) -> Array:
        """The weight of each of `terms` in the text of its row's target, and its weight in that target's title."""
        keys = targets[:, None] * self.vectors.shape[1] + terms
        return self._weights[:, self._cell_of.get(keys.ravel()).reshape(terms.shape)]
