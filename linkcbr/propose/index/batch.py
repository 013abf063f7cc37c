"""Some pages that are scored together."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, integers
from linkcbr.propose.index.context import keywords_at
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

    def link_cases(self) -> tuple[Array, Array, Array]:
        """For each link in prose to another page: its page, its target, and the keywords around it and in it."""
        corpus = self.corpus
        at = np.flatnonzero(self.link_is_prose & (self.link_target >= 0) & (corpus.link_last > corpus.link_first))
        at = at[self.link_target[at] != self.numbers[corpus.tokens.owner[corpus.link_first[at]]]]
        inside, around = keywords_at(corpus, corpus.link_first[at], corpus.link_last[at])
        page = self.numbers[corpus.tokens.owner[corpus.link_first[at]]]
        return page, self.link_target[at], np.hstack([around, inside])

    def links_in_code(self) -> Array:
        """Whether each link begins in a code span."""
        return np.append(self.corpus.in_code, False)[self.corpus.link_first]
