"""Splitting text into words, as arrays of numbers."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from linkcbr.arrays import Array, distinct, integers, look_up, run_starts
from linkcbr.derived import derived
from linkcbr.model import BLOCK_END
from linkcbr.text.languages import fold, function_words, stems
from linkcbr.text.scripts import is_unspaced
from linkcbr.text.words import is_letter

# What a character is. `Tokens.gap` holds the union of these for all that stands before a word.
SPACE, MARK, FULL_STOP, BLOCK, QUOTE, HYPHEN, _LETTER, _UNSPACED = 1, 2, 4, 8, 16, 32, 64, 128
GAP_KINDS = _LETTER

LOWER, CAPITALISED, MIXED, UPPER, NUMBER = range(5)  # the shapes of words
UNKNOWN_TERM = 0
_BASE = 0x9E3779B97F4A7C15
_ROW = 1024


class Vocabulary:
    """Numbers for words as they are spelt, for forms, which are words in lower case, and for terms: their stems."""

    def __init__(self, language: str | None) -> None:
        self.language = language
        self.terms: dict[str, int] = {"": UNKNOWN_TERM}
        self.forms: dict[str, int] = {"": UNKNOWN_TERM}
        self.is_closed = False  # once a site is learnt, a stem or form that it never used is the unknown one
        self._hashes, self._word_of_hash = np.zeros(0, np.uint64), np.zeros(0, np.int32)  # sorted by hash
        self.spellings: list[str] = []
        self.term_of = np.zeros(0, np.int32)  # these have an entry for each word
        self.form_of = np.zeros(0, np.int32)
        self.shape_of = np.zeros(0, np.int8)
        self.length_of = np.zeros(0, np.int32)
        self.is_function = np.zeros(0, bool)
        self.is_unspaced = np.zeros(0, bool)

    def number(self, hashes: Array, spell: Callable[[Array], list[str]]) -> Array:
        """For distinct words by their sorted hashes. `spell` gives the letters of those at some places among them."""
        numbers = look_up(self._hashes, self._word_of_hash, hashes, -1)
        if len(unknown := np.flatnonzero(numbers < 0)):
            numbers[unknown] = np.arange(len(unknown)) + len(self.spellings)
            places = np.searchsorted(self._hashes, hashes[unknown])
            self._hashes = np.insert(self._hashes, places, hashes[unknown])
            self._word_of_hash = np.insert(self._word_of_hash, places, numbers[unknown])
            new = spell(unknown)
            folded = list(map(fold, new))
            known = function_words(self.language)
            self.spellings += new
            self.term_of = np.append(self.term_of, self.number_terms(stems(folded, self.language)).astype(np.int32))
            self.form_of = np.append(self.form_of, self._numbered(self.forms, folded).astype(np.int32))
            self.shape_of = np.append(self.shape_of, np.fromiter(map(_shape, new), np.int8))
            self.is_function = np.append(self.is_function, np.fromiter(map(known.__contains__, folded), bool))
            self.length_of = np.append(self.length_of, np.fromiter(map(len, new), np.int32))
            self.is_unspaced = np.append(self.is_unspaced, [_class(ord(word[0])) == _UNSPACED for word in new])
        return numbers

    def number_terms(self, terms: list[str]) -> Array:
        return self._numbered(self.terms, terms)

    def _numbered(self, known: dict[str, int], keys: list[str]) -> Array:
        if self.is_closed:
            return integers(known.get(key, UNKNOWN_TERM) for key in keys)
        return integers(known.setdefault(key, len(known)) for key in keys)

    def terms_of(self, words: Sequence[str]) -> Array:
        return self.number_terms(stems(list(map(fold, words)), self.language))

    def marking(self, words: Sequence[str]) -> Array:
        """For each term, whether it is the stem of one of `words`. Only for a closed vocabulary."""
        marks = np.zeros(len(self.terms), bool)
        marks[self.terms_of(words)] = True
        marks[UNKNOWN_TERM] = False
        return marks

    def spelt_among(self, forms: Iterable[int]) -> dict[int, str]:
        """For each term that one of these forms has, the shortest of them."""
        words = sorted(
            self._word_of_form[integers(sorted(set(forms) - {UNKNOWN_TERM}))].tolist(),
            key=lambda word: -len(self.spellings[word]),
        )
        return {int(self.term_of[word]): self.spellings[word].lower() for word in words}

    @cached_property
    def _word_of_form(self) -> Array:
        words = np.zeros(len(self.forms), int)
        words[self.form_of] = np.arange(len(self.form_of))
        return words

    def word_for(self, term: int) -> str:
        """The shortest word on the site that has this stem. Only for a closed vocabulary."""
        word = self._shortest_words[term]
        return self.spellings[word].lower() if word >= 0 else self._term_names[term]

    @cached_property
    def _shortest_words(self) -> Array:
        shortest_last = np.argsort(-integers(map(len, self.spellings)), kind="stable")
        words = np.full(len(self.terms), -1)
        words[self.term_of[shortest_last]] = shortest_last
        return words

    @cached_property
    def _term_names(self) -> list[str]:
        return list(self.terms)


@dataclass(frozen=True)
class Tokens:
    """The words of several texts. Offsets count through all of them, end to end with one character between."""

    texts: Sequence[str]
    vocabulary: Vocabulary
    offsets: Array  # where each text begins
    bounds: Array  # text `t` is the words from `bounds[t]` up to `bounds[t + 1]`
    start: Array  # from here on, an entry for each word
    gap: Array  # these two have one entry more, for the end
    in_address: Array  # the word goes on an address, a path or a tag: it follows "@", "/" or "#", or a bare dot
    word: Array

    def __len__(self) -> int:
        return len(self.start)

    @derived
    def owner(self) -> Array:
        """Which text each word is in."""
        count = len(self.texts)
        return np.repeat(np.arange(count, dtype=np.int16 if count + 1 < 1 << 15 else np.int32), np.diff(self.bounds))

    @derived
    def end(self) -> Array:
        return np.add(self.start, self.vocabulary.length_of.take(self.word))

    @derived
    def is_unspaced(self) -> Array:
        return self.vocabulary.is_unspaced.take(self.word)

    @derived
    def term(self) -> Array:
        return self.vocabulary.term_of.take(self.word)

    @derived
    def shape(self) -> Array:
        return self.vocabulary.shape_of.take(self.word)

    @derived
    def is_function(self) -> Array:
        return self.vocabulary.is_function.take(self.word)

    @derived
    def is_glued(self) -> Array:
        """To the word before, as in "pip-tools" or "go.dev"."""
        return self.gap & (MARK | SPACE) == MARK

    @cached_property
    def sentence_starts(self) -> Array:
        """With one more, for the end."""
        return np.flatnonzero(self.starts_sentence).astype(np.int32)

    def sentences_of(self, words: Array) -> Array:
        return np.searchsorted(self.sentence_starts, words, side="right") - 1

    @derived
    def starts_sentence(self) -> Array:
        return ((self.gap & BLOCK) != 0) | ((self.gap & (FULL_STOP | SPACE)) == (FULL_STOP | SPACE))

    def marks_between(self, first: Array, last: Array) -> Array:
        """How many commas, brackets and the like stand between the words of each range."""
        return np.asarray(self._marks_so_far[last - 1] - self._marks_so_far[first])

    def is_punctuated(self, first: Array, last: Array) -> Array:
        return self.marks_between(first, last) > 0

    @derived
    def _marks_so_far(self) -> Array:
        return np.cumsum(self.gap & (MARK | SPACE) == (MARK | SPACE), dtype=np.int32)

    def within(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """For ranges of characters, the ranges of the words that they touch."""
        first = np.searchsorted(self.end, starts.astype(self.end.dtype), side="right")
        return first, np.maximum(np.searchsorted(self.start, ends.astype(self.start.dtype)), first)


class Split:
    """Texts cut into words, which have no numbers yet. Cutting frees the interpreter's lock, so threads can share it.

    A word is a run of letters, digits and underscores, or one character of a script without spaces.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._text = text = BLOCK_END + BLOCK_END.join(texts) + BLOCK_END
        points = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
        classes = _classes(points)
        in_word = (classes & _LETTER) != 0
        edges = np.flatnonzero(in_word[1:] != in_word[:-1]).astype(np.int32) + 1
        singles = np.flatnonzero(classes >= _UNSPACED).astype(np.int32)
        self._start = start = np.sort(np.append(edges[0::2], singles), kind="stable")
        self._end = end = np.sort(np.append(edges[1::2], singles + 1), kind="stable")
        self._offsets = np.cumsum([1, *(len(part) + 1 for part in texts)])
        self._gap = np.bitwise_or.reduceat(classes, np.append(0, end)) & (GAP_KINDS - 1)
        self._in_address = _in_address(points, start, self._gap)
        self._hashes, self._examples, self._which = _same_words(points * (classes >= _LETTER), start)

    def numbered(self, vocabulary: Vocabulary) -> Tokens:
        text, start, end, offsets = self._text, self._start, self._end, self._offsets

        def spell(places: Array) -> list[str]:
            words = self._examples[places]
            return [text[a:b] for a, b in zip(start[words].tolist(), end[words].tolist(), strict=True)]

        word = vocabulary.number(self._hashes, spell).take(self._which)
        bounds = np.searchsorted(start, offsets.astype(start.dtype))
        return Tokens(self._texts, vocabulary, offsets[:-1], bounds, start, self._gap, self._in_address, word)


def tokenize(texts: Sequence[str], vocabulary: Vocabulary) -> Tokens:
    return Split(texts).numbered(vocabulary)


def _in_address(points: Array, start: Array, gap: Array) -> Array:
    found, marked = np.zeros(len(gap), bool), np.flatnonzero(gap[:-1] & MARK)
    before = points[start[marked] - 1]
    found[marked] = np.isin(before, list(b"@/\\#")) | ((before == ord(".")) & (gap[marked] == MARK | FULL_STOP))
    return found


def _same_words(letters: Array, start: Array) -> tuple[Array, Array, Array]:
    """The hash and an example of each distinct word, and which of them each word is. `letters` is 0 between words.

    Words are told apart by a polynomial hash, since making a string of each takes twice as long.
    """
    rows = len(letters) // _ROW + 1
    terms = np.zeros((rows, _ROW), np.uint64)
    terms.ravel()[: len(letters)] = letters
    low, high = _powers(_BASE, rows)
    terms *= low
    terms *= high[:, None]
    low, high = _powers(pow(_BASE, -1, 1 << 64), rows)
    hashes = np.add.reduceat(terms.ravel(), start) * low[start & _ROW - 1] * high[start // _ROW]
    order = np.argsort(hashes)
    firsts = run_starts(hashes[order])
    which = np.empty(len(order), np.int32)
    which[order] = np.repeat(np.arange(len(firsts), dtype=np.int32), np.diff(firsts, append=len(order)))
    return hashes[order[firsts]], order[firsts], which


def _powers(base: int, rows: int) -> tuple[Array, Array]:
    """Modulo 2 ** 64, as a factor for each column and one for each row: a whole table would be as large as the text."""
    low = np.cumprod(np.full(_ROW, base, np.uint64))
    return low, np.cumprod(np.full(rows, low[-1]))


def _classes(points: Array) -> Array:
    rare = distinct(points[points > 127])
    table = np.zeros(max(128, int(points.max()) + 1), np.uint8)
    table[:128] = [_class(point) for point in range(128)]
    table[rare] = [_class(point) for point in rare.tolist()]
    return table.take(points)


@cache
def _class(point: int) -> int:
    character = chr(point)
    if character == BLOCK_END:
        return BLOCK | SPACE
    if character.isspace():
        return SPACE
    if is_letter(character) or character in "_\u00ad":
        return _UNSPACED if is_unspaced(character) else _LETTER
    if character in "-‐‑":
        return MARK | HYPHEN
    has_own_space = unicodedata.east_asian_width(character) in "WF"
    return (
        MARK
        | SPACE * has_own_space
        | (FULL_STOP if character in ".!?;。！？；" else QUOTE if character in '"“”„«»「」' else 0)
    )


def _shape(word: str) -> int:
    if word[0].isdigit():
        return NUMBER
    if word.islower() or word == word.lower():
        return LOWER
    if word.isupper() and len(word) > 1:
        return UPPER
    return CAPITALISED if word.istitle() else MIXED
