"""How a page and a target stand to each other, whatever phrase might link them."""

import numpy as np

from linkcbr.arrays import Array, Features, Sparse, top_of_rows
from linkcbr.propose.candidates.groups import Group
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.dates import SERIAL, SERIES, YEAR
from linkcbr.propose.index.graph import LinkGraph
from linkcbr.propose.index.targets import FILE_PREFIX, FOLDER, OWN_PATH, TOP_FOLDER, Targets, link_density
from linkcbr.propose.index.topics import Topics

NEIGHBOURS = 20
SEE_ALSO = 15
INVITED_TERMS = 40

_GROUPS = {
    "case score": Group.PAGE_CASES,
    **dict.fromkeys(["cosine", "title in page", "title invited", "topic invited"], Group.TOPICS),
    **dict.fromkeys(["vote", "linked beside", "linked by fellows"], Group.GRAPH),
}


class Pairs:
    """Scores from some pages of a batch, its `rows`, to all targets. `as_drafts`, their own links are unknown.

    `words` are the batch's counts of terms, its vectors, and the terms of its sentences that suggest a link.
    """

    def __init__(
        self, batch: Batch, rows: Array, as_drafts: bool, words: tuple[Sparse, Sparse, Sparse], case_scores: Array,
        topics: Topics, targets: Targets, graph: LinkGraph,
    ) -> None:  # fmt: skip
        self._batch, self.rows, self.as_drafts, self._targets, self._graph = batch, rows, as_drafts, targets, graph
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
        cosine = vectors.times(topics.by_term)
        cosine[own] = 0
        self.near = near = top_of_rows(cosine, NEIGHBOURS)
        votes = near.with_values(near.values**3).normalised(power=1)
        self._near_density = np.bincount(votes.rows, votes.values * targets.link_density[votes.columns], len(rows))
        self._nearness = np.bincount(near.rows, near.values, len(rows)) / NEIGHBOURS
        chosen = [batch.corpus.pages[row] for row in rows.tolist()]
        self._paths, self._times = targets.paths_of(chosen), targets.times_of(chosen)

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
            "title invited": invited.times(topics.titles_by_term),
            "topic invited": invited.with_values(invited.values * topics.rarity[invited.columns])
            .top(INVITED_TERMS)
            .times(topics.by_term)
            / 10,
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
        return (
            self._of_scores(row, target)
            | Group.ROUGH.of({"sqrt pair score": np.sqrt(self.rough_score[row, target].clip(min=0))})
            | Group.GRAPH.of(self._of_links(self.numbers[row], target))
            | Group.FOLDERS.of(self._of_folders(row, target))
            | Group.DATES.of(self._of_dates(row, target))
            | Group.SIZES.of(self._of_sizes(row, target))
        )

    def _of_scores(self, row: Array, target: Array) -> Features:
        features: Features = {}
        for name, scores in self._scores.items():
            is_scored = target < scores.shape[1]  # some scores are for the site's own pages only
            found = scores[row, target * is_scored].clip(min=0) * is_scored
            to_best = found / (self._largest[name][row] + 0.01)
            features |= _GROUPS[name].of({f"sqrt {name}": np.sqrt(found), f"{name} to best": to_best})
        return features

    def _of_links(self, page: Array, target: Array) -> Features:
        graph = self._graph
        inside, inbound = np.where(target < graph.page_count, target, page), graph.prose.others(page, target)
        return {
            "log1p inbound": np.log1p(inbound),
            "log inbound share": np.log((inbound + 1) / graph.page_count),
            "log1p inbound listed": np.log1p(graph.listed.others(page, target)),
            "links back": graph.prose.transposed.at(page, inside),
            "lists back": graph.listed.transposed.at(page, inside),
            "adjacent": graph.adjacent.at(page, target),
            "adjacent back": graph.adjacent.transposed.at(page, inside),
        }

    def _of_folders(self, row: Array, target: Array) -> Features:
        ours, theirs = self._paths[row].T, self._targets.paths[target].T
        return {
            "outside": target >= self._graph.page_count,
            "outside home": (target >= self._graph.page_count) & (self._targets.outside_depth[target] == 0),
            "outside top folder": self._targets.outside_depth[target] == 1,  # most often a person or a project
            "same folder": ours[FOLDER] == theirs[FOLDER],
            "same top folder": ours[TOP_FOLDER] == theirs[TOP_FOLDER],
            "same file prefix": ours[FILE_PREFIX] == theirs[FILE_PREFIX],
            "child": ours[OWN_PATH] == theirs[FOLDER],
            "parent": ours[FOLDER] == theirs[OWN_PATH],
            "target is index": self._targets.is_index[target],
            "target is home": self._targets.is_home[target],
        }

    def _of_dates(self, row: Array, target: Array) -> Features:
        ours, theirs = self._times[row].T, self._targets.times[target].T
        in_series = ours[SERIES] == theirs[SERIES]
        return {
            "page is history": self._targets.is_history[self.numbers[row]],
            "target is history": self._targets.is_history[target],
            "page is dated": ~np.isnan(ours[YEAR]),
            "target is dated": ~np.isnan(theirs[YEAR]),
            "target is later": theirs[YEAR] > ours[YEAR],
            "log1p months apart": np.log1p(12 * np.nan_to_num(np.abs(theirs[YEAR] - ours[YEAR]))),
            "page is numbered": ~np.isnan(ours[SERIES]),
            "target is numbered": ~np.isnan(theirs[SERIES]),
            "earlier in series": in_series & (theirs[SERIAL] < ours[SERIAL]),
            "later in series": in_series & (theirs[SERIAL] > ours[SERIAL]),
        }

    def _of_sizes(self, row: Array, target: Array) -> Features:
        """How long and how well linked the page, the target and the site are."""
        targets, corpus, pages = self._targets, self._batch.corpus, self._graph.page_count
        own_links = np.bincount(self._mine.rows, self._mine.columns < pages, len(self.rows))
        prose_size, is_page = corpus.prose_sizes[self.rows], target < pages
        site_density = link_density(len(targets.inside_links.rows), targets.prose_size.sum())
        return {
            "log1p target size": np.log1p(targets.size[target]),
            "target prose": targets.prose_size[target] / (targets.size[target] + 1),
            "log1p target link density": targets.link_density[target * is_page] * is_page,
            "log1p page size": np.log1p(prose_size)[row],
            "page prose": (prose_size / (corpus.sizes[self.rows] + 1))[row],
            "page has links": (own_links > 0)[row],
            "log1p page link density": link_density(own_links, prose_size)[row],
            "log1p neighbours' link density": self._near_density[row],
            "nearness": self._nearness[row],
            "log site size": np.full(len(row), np.log(pages)),
            "log1p site link density": np.full(len(row), site_density),
        }
