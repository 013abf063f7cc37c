"""The site's dictionary: each name that could be link text, and its senses, the targets that it could mean."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, Sparse, largest_by, ranges
from linkcbr.model import Page
from linkcbr.propose.graph import NOWHERE, LinkGraph, Role
from linkcbr.propose.labels import MAX_LABEL_CHARACTERS, WHOLE_PAGE, Origin, labels
from linkcbr.propose.trie import Trie
from linkcbr.text.languages import VAGUE_WORDS
from linkcbr.text.tokens import FULL_STOP, MARK, NUMBER, SPACE, UNKNOWN_TERM, UPPER, Tokens, Vocabulary, tokenize

MAX_WORDS = 20
MAX_PART_WORDS = 6
MAX_SENSES = 12
MAX_OWNERS = 8  # a heading or term on more pages than this, such as "Examples", names none of them
COMMON_SHARE = 0.15  # a lone word on more of the pages than this is no name, unless a title or link makes it one

_HAS_PARTS = (Origin.TITLE, Origin.HEADING, Origin.LINK)


class Entries:
    """Each occurrence of a name as a label or a link's text. The arrays have an entry for each."""

    def __init__(self, pages: Sequence[Page], graph: LinkGraph, keywords: Sparse, vocabulary: Vocabulary) -> None:
        rows: list[tuple[str, int, int, int, int]] = []
        self.fragments: list[str] = []
        for number, page in enumerate(pages):
            rows += [(text, origin, number, number, block) for text, origin, block in labels(page)]
        for number, term in zip(keywords.rows.tolist(), keywords.columns.tolist(), strict=True):
            rows.append((vocabulary.word_for(term), Origin.KEYWORD, number, number, WHOLE_PAGE))
        edges = [(number, edge) for number, found in enumerate(graph.edges) for edge in found]
        for number, edge in (*edges, *graph.accepted):
            if edge.target != NOWHERE and edge.role is not Role.NAVIGATION:
                origin = Origin.LINK if edge.role is Role.PROSE else Origin.LISTED
                origin = Origin.OWN_LINK if edge.target == number else origin
                rows.append((edge.text[:MAX_LABEL_CHARACTERS], origin, number, edge.target, len(self.fragments)))
            self.fragments.append(edge.fragment)
        texts, *columns = zip(*rows, strict=True) if rows else [()] * 5
        origin, page_number, target, place = (np.array(column, np.int64) for column in columns)
        self.tokens = tokenize(texts, vocabulary)
        bounds = self.tokens.bounds
        is_vague = (
            np.isin(self.tokens.term, vocabulary.terms_of(VAGUE_WORDS)) & (origin != Origin.TITLE)[self.tokens.owner]
        )
        which, self.first, self.last, is_part = _with_parts(self.tokens, bounds, np.isin(origin, _HAS_PARTS), is_vague)
        self.origin = origin[which] + is_part
        self.page, self.target = page_number[which], target[which]
        self.place = place[which]  # for a label its block, and for a link its place in `fragments`
        self.share = (self.last - self.first) / np.diff(bounds)[which]  # of the whole name's words

    def keep(self, kept: Array) -> None:
        for name in ("first", "last", "origin", "page", "target", "place", "share"):
            setattr(self, name, getattr(self, name)[kept])


class Names:
    """`spread` is the share of the pages on which each term stands, and `in_code` says so of each edge."""

    def __init__(self, entries: Entries, graph: LinkGraph, spread: Array, in_code: Array) -> None:
        tokens, (pages, targets) = entries.tokens, graph.shape
        is_vague = ~np.isin(entries.origin, (Origin.TITLE, Origin.LINK)) & (entries.last - entries.first == 1)
        unknown = np.append(0, np.cumsum(tokens.term == UNKNOWN_TERM))  # words that no page has
        is_vague &= spread[tokens.term[entries.first]] > COMMON_SHARE + 10 / pages
        entries.keep(~is_vague & (unknown[entries.last] == unknown[entries.first]))
        self.trie = Trie(tokens.term, entries.first, entries.last, len(spread))
        size, name = self.trie.size, self.trie.numbers

        is_label = entries.origin < Origin.LINK
        self.defined = Sparse.marking(entries.page[is_label], name[is_label], (pages, size))
        kept = (self.defined.column_counts[name] <= MAX_OWNERS) | ~is_label | (entries.origin == Origin.TITLE)
        keys, sense = np.unique((name * targets + entries.target)[kept], return_inverse=True)
        entries.keep(kept)
        self.entries, self._entry_sense = entries, sense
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
        self.spelling_slots = 1 << max(16, (16 * len(name)).bit_length())
        is_code = np.append(in_code, np.zeros(len(graph.accepted) + 1, bool))[np.where(is_label, -1, entries.place)]
        self.spelt_links = pages_by(self.slot(spelt, is_code, entries.target), self.spelling_slots, Origin.LINK)

        # A name that only one page's links use does not exist for that page.
        users = Sparse.marking(name, np.where(is_label, pages, entries.page), (size, pages + 1))
        self.only_user = np.full(size, NOWHERE)
        self.only_user[users.rows] = np.where(users.row_counts[users.rows] == 1, users.columns, NOWHERE)
        self.has_senses = users.row_counts > 0

        strength = self.links.column_counts + 0.3 * self.link_parts.column_counts + 0.2 * self.listings.column_counts
        strength += 0.5 * (self.origins != 0) + 2 * (self.origins & 1 << Origin.TITLE)
        self.senses = Sparse(self.name, np.arange(len(keys)), strength, (size, len(keys))).top(MAX_SENSES)
        self._by_sense = Sparse.marking(sense, np.arange(len(sense)), (len(keys), len(sense)))

    def slot(self, spelt: Array, in_code: Array, target: Array | int = NOWHERE) -> Array:
        """A place in a table for a spelling, or for a spelling and a target."""
        return ((spelt + 2 * target + in_code) * 0x1E3779B97F4A7C15 >> 24) & (self.spelling_slots - 1)

    def uses(self, sense: int) -> list[tuple[Origin, int, int]]:
        """Each origin of a sense, with the page that it stands on and its place there."""
        at, entries = self._by_sense.row(sense)[0], self.entries
        return list(
            zip(entries.origin[at].tolist(), entries.page[at].tolist(), entries.place[at].tolist(), strict=True)
        )


def spelling(tokens: Tokens, first: Array, last: Array) -> Array:
    """A hash of each range of words as it is spelt, with the punctuation inside it."""
    words = (tokens.word.astype(np.int64) + 1) * 0x2545F4914F6CDD1D
    words ^= words >> 29
    marks = (tokens.gap[:-1] & MARK).astype(np.int64) * 0x51ED270B5D3
    sums = np.append(0, np.cumsum(words + marks))
    return np.asarray(sums[last] - sums[first] - marks[first])


def _with_parts(tokens: Tokens, bounds: Array, has_parts: Array, is_vague: Array) -> tuple[Array, Array, Array, Array]:
    """Each whole name, then each part of one: which name it is from, its range of words, and whether it is a part."""
    is_glued = tokens.gap & (FULL_STOP | SPACE) == FULL_STOP  # "go.dev" and "1.22" are names, and their halves are not
    is_telling = (~tokens.is_function | (tokens.shape == UPPER)) & (tokens.shape != NUMBER)
    is_telling[:-1] |= (tokens.shape[:-1] == NUMBER) & (tokens.shape[1:] == NUMBER) & is_glued[1:-1]
    told = np.append(0, np.cumsum(is_telling & ~is_vague))
    lengths = np.diff(bounds)
    whole = np.flatnonzero((told[bounds[1:]] > told[bounds[:-1]]) & (lengths <= MAX_WORDS))

    starts = np.flatnonzero(has_parts[tokens.owner] & is_telling)
    room = np.minimum(bounds[1:][tokens.owner[starts]] - starts, MAX_PART_WORDS)
    owner, last = ranges(starts + 1, room)
    first = starts[owner]
    which = tokens.owner[first]
    least = np.where(tokens.is_unspaced[first], 2, 1)
    is_part = ~tokens.is_function[last - 1] & (last - first < lengths[which]) & (last - first >= least)
    is_part &= told[last] > told[first]
    is_part &= ~is_glued[last] & ~(is_glued[first] & (tokens.shape[first] == NUMBER))
    return (
        np.append(whole, which[is_part]),
        np.append(bounds[:-1][whole], first[is_part]),
        np.append(bounds[1:][whole], last[is_part]),
        np.arange(len(whole) + is_part.sum()) >= len(whole),
    )
