"""How a page and a target stand to each other, whatever phrase might link them."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, Features, Sparse, integers, top_of_rows
from linkcbr.model import Kind, Page
from linkcbr.propose.batch import Batch
from linkcbr.propose.graph import LinkGraph
from linkcbr.text.corpus import Corpus

TERMS_PER_PAGE = 120
PAGES_PER_TERM = 150  # keeps the cost of comparing pages from growing with the square of their number
NEIGHBOURS = 20
SEE_ALSO = 20
KEYWORDS = 6
TITLE_COUNT = 3
HEADING_COUNT = 2


def term_counts(corpus: Corpus, width: int) -> Sparse:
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
    """What each learnt page is about, as TF-IDF vectors."""

    def __init__(self, corpora: Sequence[Corpus], counts: Sequence[Sparse]) -> None:
        width = counts[0].shape[1]
        everything = Sparse.stacked(counts, width)
        self.spread = everything.column_counts / everything.shape[0]
        self.rarity = np.log((everything.shape[0] + 1) / (everything.column_counts + 0.5)).astype(np.float32)
        self.vectors = self.vectors_of(everything)
        self.by_term = self.vectors.transposed.top(PAGES_PER_TERM)
        titles = [Sparse.marking(c.titles.owner, c.title_topic, (len(c.pages), width)) for c in corpora]
        title_terms = Sparse.stacked(titles, width)
        title_terms = title_terms.where(everything.column_counts[title_terms.columns] > 1)
        self.titles = title_terms.with_values(self.rarity[title_terms.columns]).normalised(power=1)
        self.titles_by_term = self.titles.transposed.top(PAGES_PER_TERM)
        self._table = np.zeros((2, 1 << max(16, (16 * len(self.vectors.values)).bit_length())), np.uint8)
        for table, weights in zip(self._table, (self.vectors, self.titles), strict=True):
            table[self._slots(weights.rows, weights.columns)] = np.ceil(255 * weights.values.clip(max=1))

    def vectors_of(self, counts: Sparse) -> Sparse:
        weighted = counts.with_values((1 + np.log(counts.values)) * self.rarity[counts.columns])
        return weighted.normalised().top(TERMS_PER_PAGE)

    def keywords(self) -> Sparse:
        """For each page, the few terms that are most its own and that other pages use too."""
        return self.vectors.where(self.spread[self.vectors.columns] * self.vectors.shape[0] > 1.5).top(KEYWORDS)

    def weights_in(self, targets: Array, terms: Array) -> tuple[Array, Array]:
        """The weight of each of a row of `terms` in the text of the row's target, and in its title."""
        slots = self._slots(targets[:, None], terms)
        return self._table[0][slots], self._table[1][slots]

    def _slots(self, pages: Array, terms: Array) -> Array:
        return (pages * 0x9E3779B1 + terms).astype(np.int64) & (self._table.shape[1] - 1)


class Targets:
    """What is known of each learnt page and outside URL by itself."""

    def __init__(self, pages: Sequence[Page], corpora: Sequence[Corpus], graph: LinkGraph) -> None:
        outside = np.zeros(graph.shape[1] - len(pages))
        self.size = np.concatenate([*(corpus.sizes for corpus in corpora), outside])
        self.prose_size = np.concatenate([*(corpus.prose_sizes for corpus in corpora), outside])
        self.inside_links = graph.prose.where(graph.prose.columns < len(pages))
        self.link_density = _density(self.inside_links.row_counts, self.prose_size[: len(pages)])
        self._folders: dict[str, int] = {}
        self.folders = np.concatenate([self.folders_of(pages), np.full((len(outside), 4), -1)])
        self.is_index = np.append(
            np.bincount(self.folders[: len(pages), 1], minlength=len(self._folders))[self.folders[: len(pages), 0]] > 0,
            outside,
        )
        related = Sparse.stacked([graph.prose, graph.listed, graph.adjacent], graph.shape[1])
        related = Sparse.marking(related.rows % len(pages), related.columns, graph.shape)
        self.related = related.with_values(1 / np.sqrt(related.row_counts[related.rows])).top(PAGES_PER_TERM)

    def folders_of(self, pages: Sequence[Page]) -> Array:
        """For each page, numbers for its own path, its folder, its top folder, and the start of its file name."""
        keys = []
        for page in pages:
            path = page.address.removesuffix("index.html").removesuffix(".html").rstrip("/")
            folder, _, file = path.rpartition("/")
            keys += [
                path,
                folder,
                path.partition("/")[0] if folder else "",
                f"{folder}/{file.rpartition('-')[0] or file[:4]}*",
            ]
        return integers(self._folders.setdefault(key, len(self._folders)) for key in keys).reshape(-1, 4)


class Pairs:
    """Scores from some pages of a batch, its `rows`, to all targets. `as_drafts`, their own links are unknown."""

    def __init__(
        self, batch: Batch, rows: Array, counts: Sparse, case_scores: Array, topics: Topics, targets: Targets,
        graph: LinkGraph, as_drafts: bool,
    ) -> None:  # fmt: skip
        self._batch, self._rows, self._targets, self._graph = batch, rows, targets, graph
        self.numbers = numbers = batch.numbers[rows]
        pages = graph.page_count
        own = (np.arange(len(rows)), numbers)
        counts = counts.take(rows)
        cosine = topics.vectors_of(counts).times(topics.by_term)
        cosine[own] = 0
        self.near = near = top_of_rows(cosine, NEIGHBOURS)
        votes = near.with_values(near.values**3).normalised(power=1)
        self._near_density = np.bincount(votes.rows, votes.values * targets.link_density[votes.columns], len(rows))
        self._nearness = np.bincount(near.rows, near.values, len(rows)) / NEIGHBOURS
        self._folders = targets.folders_of([batch.corpus.pages[row] for row in rows.tolist()])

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
        self.promise = case_scores + self._scores["vote"] * 0.5 + self._scores["linked by fellows"] * 0.2
        self.promise[:, :pages] += cosine * (0.5 + self._scores["title in page"])
        self.promise += 0.1 * np.sqrt(self._scores["linked beside"])

    def nearest(self, is_open: Array) -> Sparse:
        """Each page's most promising targets among those that are open to it: its candidates for a "see also"."""
        pages = self._graph.page_count
        return top_of_rows(self.promise[:, :pages] * is_open[:, :pages], SEE_ALSO)

    def features(self, row: Array, target: Array) -> Features:
        graph, targets, corpus = self._graph, self._targets, self._batch.corpus
        page, is_page = self.numbers[row], target < graph.page_count
        inside = np.where(is_page, target, page)
        features = {}
        for name, scores in self._scores.items():
            found = scores[row, target if scores.shape[1] > graph.page_count else inside].clip(min=0)
            found = found * is_page if scores.shape[1] == graph.page_count else found
            features[name] = np.sqrt(found)
            features[f"{name} to best"] = found / (self._largest[name][row] + 0.01)
        ours, theirs = self._folders[row].T, targets.folders[target].T
        own_links = np.bincount(self._mine.rows, self._mine.columns < graph.page_count, len(self._rows))
        prose_size = corpus.prose_sizes[self._rows]
        return features | {
            "promise": np.sqrt(self.promise[row, target].clip(min=0)),
            "outside": ~is_page,
            "inbound": np.log1p(graph.prose.others(page, target)),
            "inbound share": np.log((graph.prose.others(page, target) + 1) / graph.page_count),
            "inbound listed": np.log1p(graph.listed.others(page, target)),
            "links back": graph.prose.transposed.at(page, inside),
            "lists back": graph.listed.transposed.at(page, inside),
            "adjacent": graph.adjacent.at(page, target),
            "adjacent back": graph.adjacent.transposed.at(page, inside),
            "same folder": ours[1] == theirs[1],
            "same top folder": ours[2] == theirs[2],
            "same file prefix": ours[3] == theirs[3],
            "child": ours[0] == theirs[1],
            "parent": ours[1] == theirs[0],
            "target is index": targets.is_index[target],
            "target size": np.log1p(targets.size[target]),
            "target prose": targets.prose_size[target] / (targets.size[target] + 1),
            "target link density": targets.link_density[inside] * is_page,
            "page size": np.log1p(prose_size)[row],
            "page prose": (prose_size / (corpus.sizes[self._rows] + 1))[row],
            "page has links": (own_links > 0)[row],
            "page link density": _density(own_links, prose_size)[row],
            "neighbours' link density": self._near_density[row],
            "nearness": self._nearness[row],
            "site size": np.full(len(row), np.log(graph.page_count)),
            "site link density": np.full(len(row), _density(len(targets.inside_links.rows), targets.prose_size.sum())),
        }


def _density(links: Array | int, words: Array) -> Array:
    return np.asarray(np.log1p(500 * links / (words + 100)))
