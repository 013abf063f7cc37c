"""A batch of pages as arrays with an entry for each word."""

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter

import numpy as np

from linkcbr.arrays import Array, owners, ranges
from linkcbr.derived import derived
from linkcbr.model import Kind, Link, Page, Style
from linkcbr.parallel import in_threads
from linkcbr.text.tokens import Split, Tokens, Vocabulary, tokenize

# Small enough for the processor's caches and to share among threads, large enough to keep numpy's overhead low.
BATCH_CHARACTERS = 800_000
BATCH_PAGES = 256


def corpora_of(pages: Sequence[Page], vocabulary: Vocabulary) -> list["Corpus"]:
    parts = list(_batches(pages))
    texts = in_threads(lambda part: Split([page.text for page in part]), parts)
    return [Corpus(part, text, vocabulary) for part, text in zip(parts, texts, strict=True)]


def _batches(pages: Sequence[Page]) -> Iterator[Sequence[Page]]:
    start = size = 0
    for end, page in enumerate(pages, 1):
        size += len(page.text)
        if size > BATCH_CHARACTERS or end - start == BATCH_PAGES or end == len(pages):
            yield pages[start:end]
            start, size = end, 0


class Corpus:
    def __init__(self, pages: Sequence[Page], text: Split, vocabulary: Vocabulary) -> None:
        self.pages = pages
        self.tokens = tokens = text.numbered(vocabulary)
        self.titles = tokenize([page.title for page in pages], vocabulary)
        self.descriptions = tokenize([page.meta.description for page in pages], vocabulary)
        _ = self.topic  # now, as it adds terms to the vocabulary
        self.title_topic = topics_of(self.titles)
        self.description_topic = topics_of(self.descriptions)

        fields = ("start", "kind", "level", "in_table", "is_off")
        page, start, kind, level, in_table, is_off = _columns([p.blocks for p in pages], *fields)
        first = np.searchsorted(tokens.start, (start + tokens.offsets[page]).astype(np.int32))
        self.block_sizes = np.diff(first, append=len(tokens))
        self._block_kinds = kind.astype(np.int8)
        self.block_levels, self.block_in_table = level.astype(np.int8), in_table.astype(bool)
        self._block_is_off = is_off.astype(bool)

        page, start, end, style = _columns([p.spans for p in pages], "start", "end", "style")
        start, end = start + tokens.offsets[page], end + tokens.offsets[page]
        first, last = tokens.within(start, end)
        self._styled = {each: np.array([first, last], np.int32)[:, style == each] for each in Style}
        code = np.array([first, last, start, end], np.int32)[:, (style == Style.CODE) & (last > first)]
        # Spans are listed as they close. Only the outermost are kept.
        later_firsts = np.append(np.minimum.accumulate(code[0, ::-1])[::-1], len(tokens))[1:]
        self.code_spans = np.ascontiguousarray(code[:, code[0] < later_firsts])

        self.link_first, self.link_last = self.place([page.links for page in pages])
        self.sizes = np.bincount(tokens.owner[self.kind != Kind.TEMPLATE], minlength=len(pages))
        self.prose_sizes = np.bincount(tokens.owner[self.kind == Kind.PROSE], minlength=len(pages))

    @derived
    def topic(self) -> Array:
        return topics_of(self.tokens)

    @derived
    def block(self) -> Array:
        return np.repeat(np.arange(len(self.block_sizes), dtype=np.int32), self.block_sizes)

    @derived
    def kind(self) -> Array:
        return np.repeat(self._block_kinds, self.block_sizes)

    @derived
    def in_code(self) -> Array:
        return self.marks(*self._styled[Style.CODE]) >= 0

    @derived
    def in_emphasis(self) -> Array:
        return self.marks(*self._styled[Style.EMPHASIS]) >= 0

    @derived
    def in_key(self) -> Array:
        return self.marks(*self._styled[Style.KEY]) >= 0

    @derived
    def is_level(self) -> Array:
        """No emphasis begins or ends before this word. With one more, for the end."""
        emphasis = np.append(self.marks(*self._styled[Style.EMPHASIS]), -1)
        return np.equal(emphasis, np.roll(emphasis, 1))

    @derived
    def in_link(self) -> Array:
        return self.marks(self.link_first, self.link_last) >= 0

    def takes_no_link(self) -> Array:
        """For each word, whether a comment or the page's format rules a new link out there."""
        barred = self._block_is_off[self.block]
        is_flat = np.array([page.has_flat_markup for page in self.pages])
        if is_flat.any():
            is_marked_up = self.in_code | self.in_emphasis | self.block_in_table[self.block]
            barred |= is_flat[self.tokens.owner] & is_marked_up
        return barred

    def forms_on(self, page: int, vocabulary: Vocabulary) -> set[int]:
        """The words of the page's title and own text, as forms."""
        text, title = (slice(*each.bounds[page : page + 2]) for each in (self.tokens, self.titles))
        found = np.append(self.tokens.word[text][self.kind[text] != Kind.TEMPLATE], self.titles.word[title])
        return set(vocabulary.form_of[found].tolist())

    def place(self, links: Sequence[Sequence[Link]]) -> tuple[Array, Array]:
        """For the links of each page in turn: the first word, and the word after the last."""
        page, start, end = _columns(links, "start", "end")
        return self.tokens.within(start + self.tokens.offsets[page], end + self.tokens.offsets[page])

    def code_span(self, words: Array) -> Array:
        """Of the code span that each word is in: its first and last words, and its first and last characters.

        For a word in none, those of the word itself. "Last" is one past the end.
        """
        found = np.array([words, words + 1, self.tokens.start[words], self.tokens.end[words]])
        inside = np.flatnonzero(self.in_code[words])
        spans = np.searchsorted(self.code_spans[1], words[inside].astype(np.int32), side="right")
        found[:, inside] = self.code_spans[:, spans]
        return found

    def marks(self, first: Array, last: Array, chosen: Array | None = None) -> Array:
        """For each word, which of the `chosen` ranges of words it is in, or -1."""
        picked = np.arange(len(first)) if chosen is None else np.flatnonzero(chosen)
        owner, words = ranges(first[picked], (last - first)[picked])
        marks = np.full(len(self.tokens), -1, np.int32)
        marks[words] = picked[owner]
        return marks


def _columns(parts: Sequence[Sequence[object]], *fields: str) -> list[Array]:
    """For the blocks, spans or links of each page in turn: the page, and the values of `fields`."""
    page, everything = owners(parts), list(chain.from_iterable(parts))
    return [page, *(np.fromiter(map(attrgetter(field), everything), np.int64, len(page)) for field in fields)]


def topics_of(tokens: Tokens) -> Array:
    """For each word, the term that says what a text is about: its stem, or without spaces, two characters."""
    vocabulary = tokens.vocabulary
    topics = np.where(tokens.is_function, 0, tokens.term)
    pairs = np.flatnonzero(tokens.is_unspaced[:-1] & tokens.is_unspaced[1:] & (tokens.gap[1:-1] == 0))
    pairs = pairs[~tokens.is_function[pairs] & ~tokens.is_function[pairs + 1]]
    topics[tokens.is_unspaced] = 0
    spelt = vocabulary.spellings
    words = zip(tokens.word[pairs].tolist(), tokens.word[pairs + 1].tolist(), strict=True)
    topics[pairs] = vocabulary.number_terms([spelt[first] + spelt[second] for first, second in words])
    return topics
