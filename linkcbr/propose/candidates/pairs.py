"""Scores from some pages to all targets, by their topics and by who links where."""

import numpy as np

from linkcbr.arrays import Array, Sparse, top_of_rows
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.graph import LinkGraph
from linkcbr.propose.index.targets import Targets
from linkcbr.propose.index.topics import Topics

NEIGHBOURS = 20
SEE_ALSO = 15
ORPHAN_NEIGHBOURS = 8  # a page that nobody links to is a candidate for this many of its nearest pages


class Pairs:
    """Scores from some pages of a batch, its `rows`, to all targets. `as_drafts`, their own links are unknown.

    `words` are the batch's counts of terms, its vectors, and the terms of its sentences that suggest a link.
    """

    def __init__(
        self, batch: Batch, rows: Array, as_drafts: bool, words: tuple[Sparse, Sparse, Sparse], case_scores: Array,
        topics: Topics, targets: Targets, graph: LinkGraph,
    ) -> None:  # fmt: skip
        self.batch, self.rows, self.as_drafts, self.targets, self.graph = batch, rows, as_drafts, targets, graph
        self.numbers = numbers = batch.numbers[rows]
        self.row_of = np.full(len(batch.numbers), -1)  # for each page of the batch
        self.row_of[rows] = np.arange(len(rows))
        self.is_open = np.tile(targets.is_allowed, (len(rows), 1))  # the targets that each page may get
        self.is_open[np.arange(len(rows)), numbers] = False
        if not as_drafts:
            linked = batch.linked.take(rows)
            self.is_open[linked.rows, linked.columns] = False

        pages = graph.page_count
        own = (np.arange(len(rows)), numbers)
        self.vectors = words[1]
        counts, vectors, invited = (each.take(rows) for each in words)
        cosine, self.nearest_of_targets = topics.cosines(vectors, numbers), topics.nearest
        self.near = near = top_of_rows(cosine, NEIGHBOURS)
        votes = near.with_values(near.values**3).normalised(power=1)
        self.near_density = np.bincount(votes.rows, votes.values * targets.link_density[votes.columns], len(rows))
        self.nearness = np.bincount(near.rows, near.values, len(rows)) / NEIGHBOURS
        chosen = [batch.corpus.pages[row] for row in rows.tolist()]
        self.paths, self.times = targets.paths_of(chosen), targets.times_of(chosen)

        # Fellows link to what this page links to. Linkers link to this page, and to others beside it.
        mine = batch.prose.take(rows)
        self.mine = mine = mine.where(np.full(len(mine.rows), not as_drafts))
        fellows = mine.with_values(1 / graph.prose.column_counts[mine.columns].clip(min=1)).times(
            graph.prose.transposed
        )
        fellows[own] = 0
        linkers = targets.related.transposed.take(numbers).top(NEIGHBOURS)
        present = counts.with_values(np.minimum(counts.values, 4) ** 0.25 / 4**0.25)
        self.scores = {
            "case score": case_scores,
            "cosine": cosine,
            "vote": votes.times(graph.prose),
            "title in page": present.times(topics.titles_by_term),
            "title invited": invited.times(topics.titles_by_term),
            "path in page": vectors.times(topics.paths_by_term),
            "linked beside": linkers.times(targets.related),
            "linked by fellows": top_of_rows(fellows, NEIGHBOURS).normalised(power=1).times(graph.prose),
        }
        self.largest = {name: scores.max(axis=1) for name, scores in self.scores.items()}
        # A rough sum, by which candidates are sifted before the ranker sees them.
        self.rough_score = case_scores + self.scores["vote"] * 0.5 + self.scores["linked by fellows"] * 0.2
        self.rough_score[:, :pages] += cosine * (0.5 + self.scores["title in page"])
        self.rough_score += 0.1 * np.sqrt(self.scores["linked beside"])

    def see_also(self) -> Sparse:
        """Each page's most promising targets among those that are open to it, and the orphans that it is near to."""
        pages = self.graph.page_count
        is_open, cosine = self.is_open[:, :pages], self.scores["cosine"]
        best = top_of_rows(self.rough_score[:, :pages] * is_open, SEE_ALSO)
        lone = np.flatnonzero(self.graph.prose.column_counts[:pages] <= 1)
        row, at = np.nonzero((cosine[:, lone] > self.nearest_of_targets[lone, ORPHAN_NEIGHBOURS]) & is_open[:, lone])
        is_orphan = self.graph.prose.others(self.numbers[row], lone[at]) == 0
        return Sparse.marking(
            np.append(best.rows, row[is_orphan]), np.append(best.columns, lone[at][is_orphan]), best.shape
        )
