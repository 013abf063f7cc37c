"""What each page is about."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, HashLookup, Sparse, distinct, rank_within, top_of_rows
from linkcbr.model import Kind, Page
from linkcbr.names import bare_path
from linkcbr.parallel import in_threads
from linkcbr.text.corpus import Corpus, topics_of
from linkcbr.text.tokens import Tokens

TERMS_PER_PAGE = 100
PAGES_PER_TERM = 100  # keeps the cost of comparing pages from growing with the square of their number
KEYWORDS = 6
NEAREST = 30
COMPARED_AT_ONCE = 500_000  # pairs of pages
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


def path_words(page: Page) -> str:
    return bare_path(page.address).replace("_", " ")


class Topics:
    """The learnt pages as TF-IDF vectors. `paths` are the words of their addresses."""

    def __init__(self, corpora: Sequence[Corpus], counts: Sequence[Sparse], paths: Tokens) -> None:
        width = counts[0].shape[1]
        pages, users = sum(part.shape[0] for part in counts), np.zeros(width, np.int64)
        for part in counts:
            np.add.at(users, part.columns, 1)
        self.spread = users / pages
        self.rarity = np.log((pages + 1) / (users + 0.5)).astype(np.float32)
        self.vectors = Sparse.stacked(list(in_threads(self.vectors_of, counts)), width)
        self._by_term = self.vectors.transposed.top(PAGES_PER_TERM)
        titles = [Sparse.marking(c.titles.owner, c.title_topic, (len(c.pages), width)) for c in corpora]
        title_terms = Sparse.stacked(titles, width)
        title_terms = title_terms.where(users[title_terms.columns] > 1)
        self.titles = title_terms.with_values(self.rarity[title_terms.columns]).normalised(power=1)
        self.titles_by_term = self.titles.transposed.top(PAGES_PER_TERM)
        in_paths = Sparse.marking(paths.owner, topics_of(paths), (pages, width))
        in_paths = in_paths.where(in_paths.columns != 0)
        in_paths = in_paths.with_values(1 - np.log(in_paths.column_counts[in_paths.columns]) / np.log(pages + 1))
        self.paths_by_term = in_paths.transposed.top(PAGES_PER_TERM)
        parts = np.array_split(np.arange(pages), pages**2 // COMPARED_AT_ONCE + 1)
        self.nearest = np.concatenate(list(in_threads(self._nearest_to, parts)))

        places = (self.vectors, self.titles, in_paths)
        cells = [each.rows * width + each.columns for each in places]
        keys = distinct(np.concatenate(cells))
        self._cell_of = HashLookup(keys, np.arange(1, len(keys) + 1, dtype=np.int32))
        self._weights = np.zeros((len(places), len(keys) + 1), np.float32)  # column 0 is for no cell
        for weights, found, each in zip(self._weights, cells, places, strict=True):
            weights[self._cell_of.get(found)] = each.values

    def cosines(self, vectors: Sparse, pages: Array) -> Array:
        """From each of `vectors` to every learnt page, but for the one of `pages` that it belongs to."""
        cosines = vectors.times(self._by_term)
        cosines[np.arange(len(pages)), pages] = 0
        return cosines

    def _nearest_to(self, pages: Array) -> Array:
        """For each page, its cosines to its nearest pages, the greatest first."""
        near = top_of_rows(self.cosines(self.vectors.take(pages), pages), NEAREST)
        cosines = np.zeros((len(pages), NEAREST), np.float32)
        cosines[near.rows, rank_within(near.rows, near.values)] = near.values
        return cosines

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
        """For each row of `terms`, their summed weights in the text of its target, in its title, and in its path."""
        cells = self._cell_of.get((targets[:, None] * self.vectors.shape[1] + terms).ravel())
        found = np.flatnonzero(cells)
        row, cells = found // terms.shape[1], cells[found]
        return np.array([np.bincount(row, weights[cells], len(targets)) for weights in self._weights])
