"""The site's dictionary: each name that could be link text, and its senses, the targets that it could mean."""

import numpy as np

from linkcbr.arrays import Array, Sparse, Tally, largest_by, scrambled, sums_before
from linkcbr.propose.index.graph import NOWHERE, LinkGraph
from linkcbr.propose.index.name_sources import Entries
from linkcbr.propose.index.page_names import Origin
from linkcbr.propose.index.trie import Trie
from linkcbr.text.tokens import MARK, UNKNOWN_TERM, Tokens

MAX_SENSES = 12
MAX_OWNERS = 8  # a heading or term on more pages than this, such as "Examples", names none of them
COMMON_SHARE = 0.15  # a lone word on more of the pages than this is no name, unless a title or link makes it one


class Names:
    """`spread` is the share of the pages on which each term stands, and `in_code` says so of each edge."""

    def __init__(self, entries: Entries, graph: LinkGraph, spread: Array, in_code: Array) -> None:
        tokens, (pages, targets) = entries.tokens, graph.shape
        is_common = ~np.isin(entries.origin, (Origin.TITLE, Origin.LINK)) & (entries.last - entries.first == 1)
        is_common &= spread[tokens.term[entries.first]] > COMMON_SHARE + 10 / pages
        unknown = sums_before(tokens.term == UNKNOWN_TERM)  # words that no page has
        entries.keep(~is_common & (unknown[entries.last] == unknown[entries.first]))
        self.trie = Trie(tokens.term, entries.first, entries.last, len(spread))
        size, name = self.trie.size, self.trie.numbers

        is_label = entries.origin < Origin.LINK
        self.defined = Sparse.marking(entries.page[is_label], name[is_label], (pages, size))
        kept = (self.defined.column_counts[name] <= MAX_OWNERS) | ~is_label | (entries.origin == Origin.TITLE)
        keys, sense = np.unique((name * targets + entries.target)[kept], return_inverse=True)
        entries.keep(kept)
        self.entries = entries
        name, is_label = name[kept], is_label[kept]

        self.name, self.target = np.divmod(keys, targets)  # these have an entry for each sense
        self.origins = np.zeros(len(keys), np.int64)
        np.bitwise_or.at(self.origins, sense[is_label], 1 << entries.origin[is_label])
        self.label_share = largest_by(sense[is_label], entries.share[is_label], len(keys))
        spelt = spelling(tokens, entries.first, entries.last)
        self.label_spellings = np.sort(spelt[is_label] + sense[is_label])

        def pages_by(ids: Array, width: int, origin: Origin) -> Sparse:
            chosen = entries.origin == origin
            return Sparse.marking(entries.page[chosen], ids[chosen], (pages, width))

        self.links = pages_by(sense, len(keys), Origin.LINK)
        self.link_parts = pages_by(sense, len(keys), Origin.LINK_PART)
        self.listings = pages_by(sense, len(keys), Origin.LISTED)
        self.name_links = pages_by(name, size, Origin.LINK)
        is_code = np.append(in_code, np.zeros(len(graph.accepted) + 1, bool))[np.where(is_label, -1, entries.place)]
        at = np.flatnonzero(entries.origin == Origin.LINK)
        self.spelt_links = Tally([Tally.cells(entries.page[at], keyed(spelt[at], is_code[at], entries.target[at]))])

        # A name that only one page's links use does not exist for that page.
        users = Sparse.marking(name, np.where(is_label, pages, entries.page), (size, pages + 1))
        self.only_user = np.full(size, NOWHERE)
        self.only_user[users.rows] = np.where(users.row_counts[users.rows] == 1, users.columns, NOWHERE)
        self.has_senses = users.row_counts > 0

        strength = self.links.column_counts + 0.3 * self.link_parts.column_counts + 0.2 * self.listings.column_counts
        strength += 0.5 * (self.origins != 0) + 2 * (self.origins & 1 << Origin.TITLE)
        self.senses = Sparse(self.name, np.arange(len(keys)), strength, (size, len(keys))).top(MAX_SENSES)
        self._by_sense = Sparse.marking(sense, np.arange(len(sense)), (len(keys), len(sense)))

    def comes_from(self, senses: Array, origin: Origin) -> Array:
        return self.origins[senses] & 1 << origin != 0

    def uses(self, sense: int) -> list[tuple[Origin, int, int]]:
        """Each origin of a sense, with the page that it stands on and its place there."""
        at, entries = self._by_sense.row(sense)[0], self.entries
        return list(
            zip(entries.origin[at].tolist(), entries.page[at].tolist(), entries.place[at].tolist(), strict=True)
        )


def keyed(hashes: Array, in_code: Array, target: Array | int = NOWHERE) -> Array:
    """A key for a tally: some words, in code or not, and perhaps the target that they are linked to."""
    return scrambled(hashes + 2 * target + in_code) >> 24


def spelling(tokens: Tokens, first: Array, last: Array) -> Array:
    """A hash of each range of words as it is spelt, with the punctuation inside it."""
    marks = (tokens.gap[:-1] & MARK).astype(np.int64) * 0x51ED270B5D3
    sums = sums_before(scrambled(tokens.word) + marks)
    return sums[last] - sums[first] - marks[first]
