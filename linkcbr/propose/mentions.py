"""Where pages mention the site's names, and what can be seen of each mention."""

import numpy as np

from linkcbr.arrays import Array, Sparse, largest_by, order_by, run_starts
from linkcbr.model import Kind
from linkcbr.propose.batch import Batch
from linkcbr.propose.cues import Cues
from linkcbr.propose.names import Names, spelling
from linkcbr.text.tokens import CAPITALISED, LOWER, MARK, NUMBER, QUOTE, SPACE, UPPER, Tokens

Features = dict[str, Array]

MAX_CODE_WORDS = 6  # a link takes in the whole of a code span, so a longer one is not linked for a part of it


class Mentions:
    """The arrays have an entry for each mention in the batch's prose, sorted by page and name, the best first."""

    def __init__(self, batch: Batch, names: Names, cues: Cues) -> None:
        self._batch, self._cues = batch, cues
        corpus, tokens = batch.corpus, batch.corpus.tokens
        first, last, name = names.trie.find(tokens, (corpus.kind == Kind.PROSE) & (corpus.key < 0))
        page = tokens.owner[first]

        # Widened to whole code spans, which Markdown cannot link a part of.
        words = np.arange(len(tokens))
        wide_first = np.where(corpus.code >= 0, np.append(corpus.span_first, 0)[corpus.code], words)[first]
        wide_last = np.where(corpus.code >= 0, np.append(corpus.span_last, 0)[corpus.code], words + 1)[last - 1]
        spare = (wide_last - wide_first) - (last - first)
        kept = names.has_senses[name] & (names.only_user[name] != batch.numbers[page]) & (spare < MAX_CODE_WORDS)
        kept &= (
            (last - first > 1) | ~tokens.is_function[first] | (tokens.shape[first] == UPPER) | (corpus.code[first] >= 0)
        )
        # A link may lie within emphasis or around it, but not across its edge.
        emphasis = np.append(corpus.emphasis, -1)
        is_inside = (emphasis >= 0) & (emphasis == np.roll(emphasis, 1))
        kept &= (emphasis[first] == emphasis[last - 1]) | ~(is_inside[first] | is_inside[last])
        kept = np.flatnonzero(kept)
        first, last, name, page, spare = first[kept], last[kept], name[kept], page[kept], spare[kept]

        reach = largest_by(first, last, len(tokens) + 1)
        is_covered = (reach[first] > last) | (np.append(0, np.maximum.accumulate(reach))[first] >= last)
        self._odds = cues.around(corpus)
        self._is_glued = (tokens.gap & (MARK | SPACE)) == MARK
        is_glued = self._is_glued[first] | self._is_glued[last]
        merit = self._odds[0][first] + self._odds[2][last - 1] + 0.5 * self._odds[1][first]
        merit += 1.5 * (corpus.code[first] >= 0) - 1.5 * is_covered - 3.0 * (spare > 0) - 3.0 * is_glued
        self._page_start = np.searchsorted(tokens.owner, np.arange(len(corpus.pages) + 1))
        merit += 0.5 * (tokens.shape[first] != LOWER) - 0.3 * np.log1p((first - self._page_start[page]) / 50)

        keys = page.astype(np.int64) * names.trie.size + name
        order = order_by(keys, merit)
        self.first, self.last, self.name, self.page = first[order], last[order], name[order], page[order]
        self.wide_first, self.wide_last = wide_first[kept][order], wide_last[kept][order]
        self.is_covered = is_covered[order]
        self.in_code = corpus.code[self.first] >= 0
        self.spelt = spelling(tokens, self.first, self.last)

        self.setting = setting(tokens, self.first, self.last)
        self.link = np.where(corpus.link[self.first] == corpus.link[self.last - 1], corpus.link[self.first], -1)

        self.starts = run_starts(keys[order])  # of the groups: the mentions of one name on one page
        self.sizes = np.diff(self.starts, append=len(order))
        self.group = np.repeat(np.arange(len(self.starts)), self.sizes)

    def best(self, free_only: bool) -> Array:
        """The best mention of each name on each page; with `free_only`, of those that are not in a link."""
        if not free_only:
            return self.starts
        linked = np.append(0, np.cumsum(self._batch.corpus.link >= 0))
        free = np.flatnonzero(linked[self.wide_last] == linked[self.wide_first])
        return free[run_starts(self.group[free])]

    def agreement(self, link_first: Array, link_last: Array, link_target: Array, width: int) -> Sparse:
        """For each group and target, how well a mention matches a link there: the shared words over all of both."""
        link = self._batch.corpus.marks(link_first, link_last, link_target >= 0)
        link = np.maximum(link[self.wide_first], link[self.wide_last - 1])
        at = np.flatnonzero(link >= 0)
        first, last, link = self.wide_first[at], self.wide_last[at], link[at]
        shared = np.minimum(last, link_last[link]) - np.maximum(first, link_first[link])
        overlap = shared / (np.maximum(last, link_last[link]) - np.minimum(first, link_first[link]))
        keys, which = np.unique(self.group[at] * width + link_target[link], return_inverse=True)
        best = largest_by(which, overlap, len(keys)).astype(np.float32)
        return Sparse(keys // width, keys % width, best, (len(self.starts), width))

    def features(self, chosen: Array, as_drafts: bool) -> Features:
        corpus, tokens = self._batch.corpus, self._batch.corpus.tokens
        first, last, group = self.first[chosen], self.last[chosen], self.group[chosen]
        starts_sentence = tokens.starts_sentence()
        is_plain = tokens.gap <= SPACE
        is_content = np.append(~tokens.is_function, False)
        shape = np.append(tokens.shape, LOWER)

        def count(marked: Array, start: Array, end: Array) -> Array:
            sums = np.append(0, np.cumsum(marked, dtype=np.int32))
            return np.asarray(sums[np.minimum(end, len(marked))] - sums[np.maximum(start, 0)])

        def share(marked: Array) -> Array:
            return np.bincount(self.group, marked, len(self.sizes))[group] / self.sizes[group]

        has_links, block = not as_drafts, corpus.block[first]
        linked_words = corpus.link_first[corpus.link_last > corpus.link_first]
        in_block = np.bincount(corpus.block[linked_words], minlength=len(corpus.block_sizes) + 1)
        is_pointing = self._cues.is_pointing[tokens.term]
        page, page_start = self.page[chosen], self._page_start
        return {
            "words": np.log(last - first),
            "content words": np.log1p(count(is_content, first, last)),
            "starts with function word": tokens.is_function[first],
            "unspaced": tokens.is_unspaced[first],
            "mentions": np.log(self.sizes[group]),
            "covered": self.is_covered[chosen],
            "share covered": share(self.is_covered),
            "in code": self.in_code[chosen],
            "share in code": share(self.in_code),
            "part of code": (self.wide_last - self.wide_first)[chosen] > last - first,
            "emphasised": corpus.emphasis[first] >= 0,
            "in table": corpus.in_table[first],
            "capitalised": (shape[first] == CAPITALISED) & ~starts_sentence[first],
            "ends capitalised": (shape[last - 1] == CAPITALISED) & (last - first > 1),
            "capitals inside": (shape[first] > CAPITALISED) & (shape[first] != NUMBER),
            "ends in number": shape[last - 1] == NUMBER,
            "starts sentence": starts_sentence[first],
            "ends sentence": starts_sentence[last],
            "punctuation inside": count(tokens.gap & (MARK | SPACE) == (MARK | SPACE), first + 1, last) > 0,
            "glued before": self._is_glued[first],
            "glued after": self._is_glued[last],
            "quoted": (tokens.gap[first] & tokens.gap[last] & QUOTE) != 0,
            "content word before": is_plain[first] & is_content[first - 1],
            "content word after": is_plain[last] & is_content[last],
            "capital before": is_plain[first] & (shape[first - 1] != LOWER) & ~starts_sentence[first - 1],
            "capital after": is_plain[last] & (shape[last] != LOWER),
            "cue before": self._odds[0][first],
            "second cue before": self._odds[1][first],
            "cue after": self._odds[2][last - 1],
            "second cue after": self._odds[3][last - 1],
            "pointer before": count(is_pointing, first - 3, first) > 0,
            "pointer inside": count(is_pointing, first, last) > 0,
            "pointer after": count(is_pointing, last, last + 1) > 0,
            "pointers near": count(is_pointing, first - 8, last + 5).clip(max=3),
            "linked here": (share(self.link >= 0) > 0) & has_links,
            "links in block": np.log1p(in_block[block]) * has_links,
            "links near block": np.log1p(in_block[block - 1] + in_block[block + 1]) * has_links,
            "code in block": np.log1p(np.bincount(corpus.block[corpus.code >= 0], minlength=len(in_block))[block]),
            "words left in block": np.log1p(np.cumsum(corpus.block_sizes)[block] - last),
            "block size": np.log(corpus.block_sizes[corpus.block[first]]),
            "depth in page": (first - page_start[page]) / np.diff(page_start)[page],
        }


def setting(tokens: Tokens, first: Array, last: Array) -> Array:
    """A hash of each range of words with the word on each side, by which a stock sentence is known again."""
    sums = np.append(0, np.cumsum((tokens.term.astype(np.int64) + 1) * 0x2545F4914F6CDD1D >> 7))
    return sums[np.minimum(last + 1, len(tokens))] - sums[np.maximum(first - 1, 0)]
