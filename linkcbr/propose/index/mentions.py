"""Where pages mention the site's names."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from linkcbr.arrays import Array, Sparse, largest_by, ranges, run_starts, scrambled, sums_before
from linkcbr.derived import derived
from linkcbr.model import Kind
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.cues import Cues
from linkcbr.propose.index.names import Names, spelling
from linkcbr.text.corpus import Corpus
from linkcbr.text.tokens import CAPITALISED, HYPHEN, LOWER, MARK, NUMBER, SPACE, UPPER, Tokens

INVITING = 0.5  # of `Cues.invitations`; about one sentence in six is above it
MAX_SENTENCE_WORDS = 50
MAX_CODE_WORDS = 6  # a link takes in the whole of a code span, so a longer one is not linked for a part of it


class Mentions:
    """The arrays have an entry for each mention in the batch's prose, sorted by page, name and place.

    A mention is the words from `first` up to `last`. Its link would go from `wide_first` up to `wide_last`.
    """

    def __init__(self, batch: Batch, names: Names, cues: Cues) -> None:
        self.corpus, self.cues = batch.corpus, cues
        corpus, tokens = batch.corpus, batch.corpus.tokens
        found = _linkable(corpus, *_found_names(batch, names))
        is_covered = _is_covered(found, len(tokens))
        found = _widened(corpus, found, is_covered, cues)

        self.invitations = cues.invitations(tokens)
        page = tokens.owner[found.first]
        keys = page.astype(np.int64) * names.trie.size + found.name
        order = np.argsort(keys, kind="stable")
        self.page, self.is_covered, self.is_part_of_code = page[order], is_covered[order], found.spare[order] > 0
        self.name, self.first, self.last, self.wide_first, self.wide_last = (
            column[order].astype(np.int32) for column in found[:5]
        )
        self.in_code = corpus.in_code[self.first]

        self.starts = run_starts(keys[order])  # of the groups: the mentions of one name on one page

    @derived
    def sizes(self) -> Array:
        """Of each group."""
        return np.diff(self.starts, append=len(self.name))

    @derived
    def group(self) -> Array:
        return np.repeat(np.arange(len(self.starts), dtype=np.int32), self.sizes)

    @derived
    def spelt(self) -> Array:
        return spelling(self.corpus.tokens, self.first, self.last)

    @derived
    def setting(self) -> Array:
        return _setting(self.corpus.tokens, self.first, self.last)

    @derived
    def link(self) -> Array:
        """The link that each mention lies in, or -1."""
        link = self.corpus.marks(self.corpus.link_first, self.corpus.link_last)
        return np.where(link[self.first] == link[self.last - 1], link[self.first], -1)

    def counts(self, names: Names) -> Sparse:
        """How often each page mentions each name."""
        page, shape = self.page[self.starts].astype(np.int64), (len(self.corpus.pages), names.trie.size)
        return Sparse(page, self.name[self.starts].astype(np.int64), self.sizes.astype(np.float32), shape)

    @cached_property
    def invited(self) -> Sparse:
        """For each page, the terms of the sentences that suggest a link, each weighted by the one that does most."""
        corpus, starts = self.corpus, self.corpus.tokens.sentence_starts
        inviting = np.flatnonzero((self.invitations > INVITING) & (corpus.kind[starts[:-1]] == Kind.PROSE))
        sentence, words = ranges(starts[inviting], np.diff(starts)[inviting].clip(max=MAX_SENTENCE_WORDS))
        width = self.cues.term_count
        keys = corpus.tokens.owner[words].astype(np.int64) * width + corpus.topic[words]
        is_keyword = corpus.topic[words] != 0
        keys, which = np.unique(keys[is_keyword], return_inverse=True)
        weights = largest_by(which, self.invitations[inviting][sentence[is_keyword]] - INVITING / 2, len(keys))
        return Sparse(keys // width, keys % width, weights, (len(corpus.pages), width))

    def best(self, free_only: bool) -> Array:
        """The best mention of each name on each page; with `free_only`, of those where one may be added."""
        merit = self.merit
        if free_only:
            barred = sums_before(self.corpus.in_link | self.corpus.takes_no_link())
            merit = merit * (barred[self.wide_last] == barred[self.wide_first])
        best = np.flatnonzero((merit == largest_by(self.group, merit, len(self.starts))[self.group]) & (merit > 0))
        return best[run_starts(self.group[best])]

    @derived
    def merit(self) -> Array:
        """How good a place for a link each mention is, as odds against the page's other mentions of its name."""
        tokens, first = self.corpus.tokens, self.first
        before, second_before, after = self.cues.around(tokens, self.wide_first, self.wide_last)
        is_glued = tokens.is_glued[first] | tokens.is_glued[self.last]
        merit = before + 0.5 * second_before + after
        merit += 0.7 * np.repeat(self.invitations, np.diff(tokens.sentence_starts))[first]
        merit += 1.5 * self.in_code + 0.8 * (tokens.shape[first] != LOWER)
        merit -= 1.5 * self.is_covered + 3.0 * self.is_part_of_code + 3.0 * is_glued
        merit -= 0.3 * np.log1p((first - tokens.bounds[self.page]) / 50)
        return np.exp(merit.clip(-30, 30))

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


class _Found(NamedTuple):
    name: Array
    first: Array
    last: Array
    wide_first: Array
    wide_last: Array
    spare: Array  # words of its code span that are not the name's


def _found_names(batch: Batch, names: Names) -> tuple[Array, Array, Array]:
    """Each name in the prose, with its first word and the word after its last."""
    corpus, tokens = batch.corpus, batch.corpus.tokens
    first, last, name = names.trie.find(tokens, (corpus.kind == Kind.PROSE) & ~corpus.in_key)
    kept = names.has_senses[name] & (names.only_user[name] != batch.numbers[tokens.owner[first]])
    kept &= (last - first > 1) | ~tokens.is_function[first] | (tokens.shape[first] == UPPER) | corpus.in_code[first]
    kept &= names.is_punctuated[name] | ~tokens.is_punctuated(first, last)
    return name[kept], first[kept], last[kept]


def _linkable(corpus: Corpus, name: Array, first: Array, last: Array) -> _Found:
    """Those that a link can enclose, together with their code spans."""
    wide_first, wide_last = corpus.code_span(first)[0], corpus.code_span(last - 1)[1]
    spare = (wide_last - wide_first) - (last - first)
    kept = (spare < MAX_CODE_WORDS) & ~_crosses_emphasis(corpus, wide_first, wide_last)
    kept &= corpus.in_code[first] | ~_is_part_of_address(corpus.tokens, first, last)
    return _Found(*(column[kept] for column in (name, first, last, wide_first, wide_last, spare)))


def _is_part_of_address(tokens: Tokens, first: Array, last: Array) -> Array:
    """As in "compost@example.org", "data/compost.csv" or "#compost". A name such as "@babel/cli" is whole."""
    begins_inside = tokens.in_address[first] & (tokens.is_glued[first] | (last - first == 1))
    return begins_inside | (tokens.in_address[last] & tokens.is_glued[last])


def _is_covered(found: _Found, word_count: int) -> Array:
    """Whether each mention lies within a longer one."""
    reach = largest_by(found.first, found.last, word_count + 1)
    earlier_reach = np.append(0, np.maximum.accumulate(reach))
    return (reach[found.first] > found.last) | (earlier_reach[found.first] >= found.last)


def _widened(corpus: Corpus, found: _Found, is_covered: Array, cues: Cues) -> _Found:
    """With the neighbouring words that an author would take into the link."""
    words = found.wide_first, found.wide_last
    first, last = np.where(is_covered, words, _with_companions(corpus, *words, cues))
    return found._replace(wide_first=first - _is_version(corpus, first), wide_last=last)


def _with_companions(corpus: Corpus, first: Array, last: Array, cues: Cues) -> tuple[Array, Array]:
    """With the rest of a hyphenated word, and a usual last word such as "guide"."""
    tokens = corpus.tokens
    is_free = np.append(~corpus.in_code & ~corpus.in_key, False)
    is_joined = (tokens.gap == MARK | HYPHEN) & is_free & np.roll(is_free, 1) & corpus.is_level
    first, last = first - is_joined[first], last + is_joined[last]
    follows = (tokens.gap[last] == SPACE) & is_free[last] & corpus.is_level[last]
    follows &= cues.is_companion[cues.forms(tokens, np.minimum(last, len(tokens) - 1))]
    return first, last + (follows & ~tokens.is_glued[np.minimum(last + 1, len(tokens))])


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
