"""Where pages mention the site's names."""

import numpy as np

from linkcbr.arrays import Array, Sparse, largest_by, order_by, run_starts
from linkcbr.model import Kind
from linkcbr.propose.batch import Batch
from linkcbr.propose.cues import Cues
from linkcbr.propose.names import Names, spelling
from linkcbr.text.corpus import Corpus
from linkcbr.text.tokens import HYPHEN, LOWER, MARK, SPACE, UPPER, Tokens

MAX_CODE_WORDS = 6  # a link takes in the whole of a code span, so a longer one is not linked for a part of it


class Mentions:
    """The arrays have an entry for each mention in the batch's prose, sorted by page and name, the best first.

    A mention is the words from `first` up to `last`. Its link would go from `wide_first` up to `wide_last`.
    """

    def __init__(self, batch: Batch, names: Names, cues: Cues) -> None:
        self.corpus = corpus = batch.corpus
        tokens = corpus.tokens
        first, last, name = names.trie.find(tokens, (corpus.kind == Kind.PROSE) & (corpus.key < 0))
        kept = names.only_user[name] != batch.numbers[tokens.owner[first]]
        kept &= (
            (last - first > 1) | ~tokens.is_function[first] | (tokens.shape[first] == UPPER) | (corpus.code[first] >= 0)
        )
        first, last, name = (column[kept & names.has_senses[name]] for column in (first, last, name))
        wide_first, wide_last = _with_code_spans(corpus, first, last)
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
        self.cue_odds = before, second_before, after, _ = cues.around(corpus)
        self.is_pointing = cues.is_pointing[tokens.term]
        is_glued = tokens.is_glued[first] | tokens.is_glued[last]
        merit = before[wide_first] + 0.5 * second_before[wide_first] + after[wide_last - 1]
        merit += 1.5 * (corpus.code[first] >= 0) + 0.5 * (tokens.shape[first] != LOWER)
        merit -= 1.5 * is_covered + 3.0 * (spare > 0) + 3.0 * is_glued
        merit -= 0.3 * np.log1p((first - tokens.bounds[page]) / 50)

        keys = page.astype(np.int64) * names.trie.size + name
        order = order_by(keys, merit)
        self.first, self.last, self.name, self.page = first[order], last[order], name[order], page[order]
        self.wide_first, self.wide_last = wide_first[order], wide_last[order]
        self.is_covered, self.is_part_of_code = is_covered[order], spare[order] > 0
        self.in_code = corpus.code[self.first] >= 0
        self.spelt = spelling(tokens, self.first, self.last)
        self.setting = _setting(tokens, self.first, self.last)
        self.link = np.where(corpus.link[self.first] == corpus.link[self.last - 1], corpus.link[self.first], -1)

        self.starts = run_starts(keys[order])  # of the groups: the mentions of one name on one page
        self.sizes = np.diff(self.starts, append=len(order))
        self.group = np.repeat(np.arange(len(self.starts)), self.sizes)

    def best(self, free_only: bool) -> Array:
        """The best mention of each name on each page; with `free_only`, of those that are not in a link."""
        if not free_only:
            return self.starts
        linked = np.append(0, np.cumsum(self.corpus.link >= 0))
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
        keys, which = np.unique(self.group[at] * width + link_target[link], return_inverse=True)
        best = largest_by(which, overlap, len(keys)).astype(np.float32)
        return Sparse(keys // width, keys % width, best, (len(self.starts), width))


def _with_code_spans(corpus: Corpus, first: Array, last: Array) -> tuple[Array, Array]:
    """Markdown cannot link a part of a code span."""
    opening, closing = corpus.code[first], corpus.code[last - 1]
    span_first, span_last = np.append(corpus.span_first, 0), np.append(corpus.span_last, 0)
    return np.where(opening >= 0, span_first[opening], first), np.where(closing >= 0, span_last[closing], last)


def _with_companions(corpus: Corpus, first: Array, last: Array, cues: Cues) -> tuple[Array, Array]:
    """With the other half of a hyphenated word, and a following word that links here take in, such as "guide"."""
    tokens = corpus.tokens
    is_free = np.append((corpus.code < 0) & (corpus.key < 0), False)
    emphasis = np.append(corpus.emphasis, -1)
    is_level = emphasis == np.roll(emphasis, 1)
    is_joined = (tokens.gap == MARK | HYPHEN) & is_free & np.roll(is_free, 1) & is_level
    first, last = first - is_joined[first], last + is_joined[last]
    follows = (tokens.gap == SPACE) & is_free & is_level & np.append(cues.is_companion[tokens.term], False)
    return first, last + (follows[last] & ~tokens.is_glued[np.minimum(last + 1, len(tokens))])


def _crosses_emphasis(corpus: Corpus, first: Array, last: Array) -> Array:
    """A link may lie within emphasis or around it, but not across its edge."""
    emphasis = np.append(corpus.emphasis, -1)
    is_inside = (emphasis >= 0) & (emphasis == np.roll(emphasis, 1))
    return (emphasis[first] != emphasis[last - 1]) & (is_inside[first] | is_inside[last])


def _setting(tokens: Tokens, first: Array, last: Array) -> Array:
    """A hash of each range of words with the word on each side, by which a stock sentence is known again."""
    sums = np.append(0, np.cumsum((tokens.term.astype(np.int64) + 1) * 0x2545F4914F6CDD1D >> 7))
    return sums[np.minimum(last + 1, len(tokens))] - sums[np.maximum(first - 1, 0)]
