"""Some pages that are scored together."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, integers
from linkcbr.propose.index.graph import Edge, LinkGraph, Role
from linkcbr.text.corpus import Corpus


class Batch:
    """`numbers` says which learnt page each of the corpus's pages is, or is a later state of."""

    def __init__(self, corpus: Corpus, numbers: Array, edges: Sequence[Sequence[Edge]], graph: LinkGraph) -> None:
        self.corpus, self.numbers = corpus, numbers
        self.link_target = integers(edge.target for found in edges for edge in found)
        self.link_is_prose = np.fromiter((edge.role is Role.PROSE for found in edges for edge in found), bool)
        self.prose = graph.matrix(edges, numbers.tolist(), Role.PROSE)
        self.linked = graph.matrix(edges, numbers.tolist(), Role.PROSE, Role.LISTED)

    def links_in_code(self) -> Array:
        return np.append(self.corpus.in_code, False)[self.corpus.link_first]
