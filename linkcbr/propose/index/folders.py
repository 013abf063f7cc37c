"""Where the pages of each folder link to. Every count leaves out the page that asks."""

import numpy as np

from linkcbr.arrays import Array, Sparse


class FolderLinks:
    """`folders` has a number for the folder of each learnt page, and `links` the links between those pages."""

    def __init__(self, folders: Array, links: Sparse) -> None:
        numbers, self._folder = np.unique(folders, return_inverse=True)
        self._links, count = links, len(numbers)
        self._sizes, self._linking = np.bincount(self._folder), np.bincount(self._folder, links.row_counts > 0)
        source, goal = self._folder[links.rows], self._folder[links.columns]
        self._to_page = Sparse.summed(source, links.columns, links.values, (count, len(folders)))
        self._to_folder = Sparse.summed(source, goal, links.values, (count, count))
        self._own = self.by_folder(links)

    def by_folder(self, links: Sparse) -> Sparse:
        """For each row of links to learnt pages, how many go to each folder."""
        shape = (links.shape[0], len(self._sizes))
        return Sparse.summed(links.rows, self._folder[links.columns], links.values, shape)

    def beside(self, links: Sparse, row: Array, target: Array) -> Array:
        """How many of a row's links go to the target's folder."""
        return self.by_folder(links).at(row, self._folder[target])

    def rates(self, page: Array, target: Array) -> tuple[Array, Array]:
        """The share of the pages beside `page` that link to the target, and the same for any page beside the target."""
        ours, theirs = self._folder[page], self._folder[target]
        others = self._linking[ours] - (self._links.row_counts[page] > 0)
        to_page = self._to_page.at(ours, target) - self._links.at(page, target)
        to_folder = self._to_folder.at(ours, theirs) - self._own.at(page, theirs)
        return (to_page + 0.1) / (others + 1), (to_folder + 0.3) / (others * self._sizes[theirs] + 10)
