"""Where pages mention the site's names."""

import numpy as np

from linkcbr.arrays import Array, Sparse, largest_by, order_by, run_starts, scrambled, sums_before
from linkcbr.model import Kind
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.cues import Cues
from linkcbr.propose.index.names import Names, spelling
from linkcbr.text.corpus import Corpus
from linkcbr.text.tokens import CAPITALISED, HYPHEN, LOWER, MARK, NUMBER, SPACE, UPPER, Tokens

MAX_CODE_WORDS = 6  # a link takes in the whole of a code span, so a longer one is not linked for a part of it


class Mentions:
    """The arrays have an entry for each mention in the batch's prose, sorted by page and name, the best first.

    A mention is the words from `first` up to `last`. Its link would go from `wide_first` up to `wide_last`.
    """

    def __init__(self, batch: Batch, names: Names, cues: Cues) -> None:
        self.corpus, self.cues = batch.corpus, cues
        corpus, tokens = batch.corpus, batch.corpus.tokens
        first, last, name = names.trie.find(tokens, (corpus.kind == Kind.PROSE) & ~corpus.in_key)
        kept = names.only_user[name] != batch.numbers[tokens.owner[first]]
        kept &= (last - first > 1) | ~tokens.is_function[first] | (tokens.shape[first] == UPPER) | corpus.in_code[first]
        first, last, name = (column[kept & names.has_senses[name]] for column in (first, last, name))
        wide_first, wide_last = corpus.code_span(first)[0], corpus.code_span(last - 1)[1]
        spare = (wide_last - wide_first) - (last - first)
        kept = (spare < MAX_CODE_WORDS) & ~_crosses_emphasis(corpus, wide_first, wide_last)
        first, last, name, wide_first, wide_last, spare = (
            c[kept] for c in (first, last, name, wide_first, wide_last, spare)
        )

        page = tokens.owner[first]
        reach = largest_by(first, last, len(tokens) + 1)
        is_covered = (reach[first] > last) | (np.append(0, np.maximum.accumulate(reach))[first] >= last)
        wide_first, wide_last = np.where(
            is_covered, (wide_first, wide_last), _with_companions(corpus, wide_first, wide_last, cues)
        )
        wide_first -= _is_version(corpus, wide_first)
        before, second_before, after, _ = cues.around(tokens, wide_first, wide_last)
        is_glued = tokens.is_glued[first] | tokens.is_glued[last]
        merit = before + 0.5 * second_before + after
        merit += 1.5 * corpus.in_code[first] + 0.5 * (tokens.shape[first] != LOWER)
        merit -= 1.5 * is_covered + 3.0 * (spare > 0) + 3.0 * is_glued
        merit -= 0.3 * np.log1p((first - tokens.bounds[page]) / 50)

        keys = page.astype(np.int64) * names.trie.size + name
        order = order_by(keys, merit)
        self.name, self.page = name[order].astype(np.int32), page[order]
        self.first, self.last, self.wide_first, self.wide_last = (
            words[order].astype(np.int32) for words in (first, last, wide_first, wide_last)
        )
        self.is_covered, self.is_part_of_code = is_covered[order], spare[order] > 0
        self.in_code = corpus.in_code[self.first]
        self.spelt = spelling(tokens, self.first, self.last)
        self.setting = _setting(tokens, self.first, self.last)
        link = corpus.marks(corpus.link_first, corpus.link_last)
        self.link = np.where(link[self.first] == link[self.last - 1], link[self.first], -1)

        self.starts = run_starts(keys[order])  # of the groups: the mentions of one name on one page
        self.sizes = np.diff(self.starts, append=len(order))
        self.group = np.repeat(np.arange(len(self.starts), dtype=np.int32), self.sizes)

    def counts(self, names: Names) -> Sparse:
        """How often each page mentions each name."""
        page, shape = self.page[self.starts].astype(np.int64), (len(self.corpus.pages), names.trie.size)
        return Sparse(page, self.name[self.starts].astype(np.int64), self.sizes.astype(np.float32), shape)

    def best(self, free_only: bool) -> Array:
        """The best mention of each name on each page; with `free_only`, of those that are not in a link."""
        if not free_only:
            return self.starts
        linked = sums_before(self.corpus.in_link)
        free = np.flatnonzero(linked[self.wide_last] == linked[self.wide_first])
        return free[run_starts(self.group[free])]

    def agreement(self, link_first: Array, link_last: Array, link_target: Array, width: int) -> Sparse:
        """For each group and target, how well a mention matches a link there: the shared words over all of both."""
        link = self.corpus.marks(link_first, link_last, link_target >= 0)
        link = np.maximum(link[self.first], link[self.last - 1])
        at = np.flatnonzero(link >= 0)
        first, last, link = self.wide_first[at], self.wide_last[at], link[at]
        shared = np.minimum(last, link_last[link]) - np.maximum(first, link_first[link])
        overlap = shared / (np.maximum(last, link_last[link]) - np.minimum(first, link_first[link]))
        keys, which = np.unique(self.group[at].astype(np.int64) * width + link_target[link], return_inverse=True)
        best = largest_by(which, overlap, len(keys)).astype(np.float32)
        return Sparse(keys // width, keys % width, best, (len(self.starts), width))


def _with_companions(corpus: Corpus, first: Array, last: Array, cues: Cues) -> tuple[Array, Array]:
    """With the rest of a hyphenated word, and a usual last word such as "guide"."""
    tokens = corpus.tokens
    is_free = np.append(~corpus.in_code & ~corpus.in_key, False)
    is_joined = (tokens.gap == MARK | HYPHEN) & is_free & np.roll(is_free, 1) & corpus.is_level
    first, last = first - is_joined[first], last + is_joined[last]
    follows = (tokens.gap == SPACE) & is_free & corpus.is_level & np.append(cues.is_companion[tokens.term], False)
    return first, last + (follows[last] & ~tokens.is_glued[np.minimum(last + 1, len(tokens))])


def _is_version(corpus: Corpus, first: Array) -> Array:
    """Whether a phrase begins with a number that follows a name, as in "Go 1.22"."""
    tokens, name = corpus.tokens, first - 1
    is_name = (tokens.shape[name] == CAPITALISED) & ~tokens.is_function[name] & ~corpus.in_code[name]
    return (tokens.shape[first] == NUMBER) & (tokens.gap[first] == SPACE) & is_name & corpus.is_level[first]


def _crosses_emphasis(corpus: Corpus, first: Array, last: Array) -> Array:
    """A link may lie within emphasis or around it, but not across its edge."""
    edges = np.cumsum(~corpus.is_level, dtype=np.int32)
    is_inside = np.append(corpus.in_emphasis, False) & corpus.is_level
    return (edges[first] != edges[last - 1]) & (is_inside[first] | is_inside[last])


def _setting(tokens: Tokens, first: Array, last: Array) -> Array:
    """A hash of each range of words with the word on each side, by which a stock sentence is known again."""
    sums = sums_before(scrambled(tokens.term))
    return sums[np.minimum(last + 1, len(tokens))] - sums[np.maximum(first - 1, 0)]
