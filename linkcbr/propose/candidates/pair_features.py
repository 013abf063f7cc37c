"""How a page and a target stand to each other, whatever phrase might link them."""

import numpy as np

from linkcbr.arrays import Array, Features, Sparse, top_of_rows
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.graph import LinkGraph
from linkcbr.propose.index.targets import FILE_PREFIX, FOLDER, OWN_PATH, TOP_FOLDER, Targets, link_density
from linkcbr.propose.index.topics import Topics

NEIGHBOURS = 20
SEE_ALSO = 15


class Pairs:
    """Scores from some pages of a batch, its `rows`, to all targets. `as_drafts`, their own links are unknown.

    `words` are the batch's counts of terms, and its vectors.
    """

    def __init__(
        self, batch: Batch, rows: Array, as_drafts: bool, words: tuple[Sparse, Sparse], case_scores: Array,
        topics: Topics, targets: Targets, graph: LinkGraph,
    ) -> None:  # fmt: skip
        self._batch, self.rows, self.as_drafts, self._targets, self._graph = batch, rows, as_drafts, targets, graph
        self.numbers = numbers = batch.numbers[rows]
        self.is_open = np.tile(targets.is_allowed, (len(rows), 1))  # the targets that each page may get
        self.is_open[np.arange(len(rows)), numbers] = False
        if not as_drafts:
            linked = batch.linked.take(rows)
            self.is_open[linked.rows, linked.columns] = False

        pages = graph.page_count
        own = (np.arange(len(rows)), numbers)
        counts, vectors = (each.take(rows) for each in words)
        cosine = vectors.times(topics.by_term)
        cosine[own] = 0
        self.near = near = top_of_rows(cosine, NEIGHBOURS)
        votes = near.with_values(near.values**3).normalised(power=1)
        self._near_density = np.bincount(votes.rows, votes.values * targets.link_density[votes.columns], len(rows))
        self._nearness = np.bincount(near.rows, near.values, len(rows)) / NEIGHBOURS
        self._paths = targets.paths_of([batch.corpus.pages[row] for row in rows.tolist()])

        # Fellows link to what this page links to. Linkers link to this page, and to others beside it.
        mine = batch.prose.take(rows)
        self._mine = mine = mine.where(np.full(len(mine.rows), not as_drafts))
        fellows = mine.with_values(1 / graph.prose.column_counts[mine.columns].clip(min=1)).times(
            graph.prose.transposed
        )
        fellows[own] = 0
        linkers = targets.related.transposed.take(numbers).top(NEIGHBOURS)
        present = counts.with_values(np.minimum(counts.values, 4) ** 0.25 / 4**0.25)
        self._scores = {
            "case score": case_scores,
            "cosine": cosine,
            "vote": votes.times(graph.prose),
            "title in page": present.times(topics.titles_by_term),
            "linked beside": linkers.times(targets.related),
            "linked by fellows": top_of_rows(fellows, NEIGHBOURS).normalised(power=1).times(graph.prose),
        }
        self._largest = {name: scores.max(axis=1) for name, scores in self._scores.items()}
        # A rough sum, by which candidates are sifted before the ranker sees them.
        self.rough_score = case_scores + self._scores["vote"] * 0.5 + self._scores["linked by fellows"] * 0.2
        self.rough_score[:, :pages] += cosine * (0.5 + self._scores["title in page"])
        self.rough_score += 0.1 * np.sqrt(self._scores["linked beside"])

    def nearest(self) -> Sparse:
        """Each page's most promising targets among those that are open to it: its candidates for a "see also"."""
        pages = self._graph.page_count
        return top_of_rows(self.rough_score[:, :pages] * self.is_open[:, :pages], SEE_ALSO)

    def features(self, row: Array, target: Array) -> Features:
        graph, targets, corpus = self._graph, self._targets, self._batch.corpus
        page, is_page = self.numbers[row], target < graph.page_count
        inside = np.where(is_page, target, page)
        features = {}
        for name, scores in self._scores.items():
            found = scores[row, target if scores.shape[1] > graph.page_count else inside].clip(min=0)
            found = found * is_page if scores.shape[1] == graph.page_count else found
            features[f"sqrt {name}"] = np.sqrt(found)
            features[f"{name} to best"] = found / (self._largest[name][row] + 0.01)
        ours, theirs = self._paths[row].T, targets.paths[target].T
        own_links = np.bincount(self._mine.rows, self._mine.columns < graph.page_count, len(self.rows))
        prose_size = corpus.prose_sizes[self.rows]
        return features | {
            "sqrt rough pair score": np.sqrt(self.rough_score[row, target].clip(min=0)),
            "outside": ~is_page,
            "log1p inbound": np.log1p(graph.prose.others(page, target)),
            "log inbound share": np.log((graph.prose.others(page, target) + 1) / graph.page_count),
            "log1p inbound listed": np.log1p(graph.listed.others(page, target)),
            "links back": graph.prose.transposed.at(page, inside),
            "lists back": graph.listed.transposed.at(page, inside),
            "adjacent": graph.adjacent.at(page, target),
            "adjacent back": graph.adjacent.transposed.at(page, inside),
            "same folder": ours[FOLDER] == theirs[FOLDER],
            "same top folder": ours[TOP_FOLDER] == theirs[TOP_FOLDER],
            "same file prefix": ours[FILE_PREFIX] == theirs[FILE_PREFIX],
            "child": ours[OWN_PATH] == theirs[FOLDER],
            "parent": ours[FOLDER] == theirs[OWN_PATH],
            "target is index": targets.is_index[target],
            "target is home": targets.is_home[target],
            "log1p target size": np.log1p(targets.size[target]),
            "target prose": targets.prose_size[target] / (targets.size[target] + 1),
            "log1p target link density": targets.link_density[inside] * is_page,
            "log1p page size": np.log1p(prose_size)[row],
            "page prose": (prose_size / (corpus.sizes[self.rows] + 1))[row],
            "page has links": (own_links > 0)[row],
            "log1p page link density": link_density(own_links, prose_size)[row],
            "log1p neighbours' link density": self._near_density[row],
            "nearness": self._nearness[row],
            "log site size": np.full(len(row), np.log(graph.page_count)),
            "log1p site link density": np.full(
                len(row), link_density(len(targets.inside_links.rows), targets.prose_size.sum())
            ),
        }
