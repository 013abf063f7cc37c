"""What is known of each learnt page and outside URL by itself."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, Sparse, integers
from linkcbr.model import Page
from linkcbr.names import bare_path
from linkcbr.propose.index.dates import Timeline, times_of
from linkcbr.propose.index.folders import FolderLinks
from linkcbr.propose.index.graph import LinkGraph
from linkcbr.propose.order import is_history
from linkcbr.text.corpus import Corpus

MAX_RELATED = 150
OWN_PATH, FOLDER, TOP_FOLDER, FILE_PREFIX = range(4)  # the columns of `Targets.paths`


class Targets:
    def __init__(self, pages: Sequence[Page], corpora: Sequence[Corpus], graph: LinkGraph, is_allowed: Array) -> None:
        outside = np.zeros(graph.shape[1] - len(pages))
        self.is_allowed = is_allowed
        self.size = np.concatenate([*(corpus.sizes for corpus in corpora), outside])
        self.prose_size = np.concatenate([*(corpus.prose_sizes for corpus in corpora), outside])
        self.inside_links = graph.prose.where(graph.prose.columns < len(pages))
        self.link_density = link_density(self.inside_links.row_counts, self.prose_size[: len(pages)])

        self._numbers: dict[str, int] = {}
        paths = self.paths_of(pages)
        self.paths = np.concatenate([paths, np.full((len(outside), 4), -1)])
        self._series: dict[str, int] = {}
        self.times = np.concatenate([self.times_of(pages), np.full((len(outside), 3), np.nan)])
        self.timeline = Timeline(self.times)
        self.places_in_time = self.timeline.places(self.times)
        self.folder_links = FolderLinks(paths[:, FOLDER], self.inside_links)
        is_home = [url.rstrip("/").count("/") == 2 for url in graph.names[len(pages) :]]
        self.is_outside_home = np.append(np.zeros(len(pages)), is_home) > 0
        self.is_history = np.append([is_history(page.name) for page in pages], outside) > 0
        self.is_index = np.append(np.isin(paths[:, OWN_PATH], paths[:, FOLDER]), outside)

        # Links of any kind. Each counts for less the more its page has.
        related = Sparse.stacked([graph.prose, graph.listed, graph.adjacent], graph.shape[1])
        related = Sparse.marking(related.rows % len(pages), related.columns, graph.shape)
        self.related = related.with_values(1 / np.sqrt(related.row_counts[related.rows])).top(MAX_RELATED)

    def times_of(self, pages: Sequence[Page]) -> Array:
        """Their dates, and their places in the site's series."""
        return times_of(pages, self._series)

    def paths_of(self, pages: Sequence[Page]) -> Array:
        """For each page, numbers for its own path, its folder, its top folder, and the start of its file name."""
        keys = []
        for page in pages:
            path = bare_path(page.address)
            folder, _, file = path.rpartition("/")
            keys += [path, folder, folder.partition("/")[0], f"{folder}/{file.rpartition('-')[0] or file[:4]}*"]
        return integers(self._numbers.setdefault(key, len(self._numbers)) for key in keys).reshape(-1, 4)


def link_density(links: Array | int, words: Array) -> Array:
    """Links for each 500 words, as log1p."""
    return np.log1p(500 * links / (words + 100))
