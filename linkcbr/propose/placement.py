"""Choosing the words for each link, so that no two proposals claim the same ones."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from linkcbr.arrays import order_by
from linkcbr.model import BLOCK_END, Quote
from linkcbr.propose.candidates import Candidates
from linkcbr.propose.ranker import Scores
from linkcbr.text.corpus import Corpus

CONTEXT_CHARACTERS = 60
MIN_PHRASE_SHARE = 0.15  # of the pair's probability; with less, the link is likely but these are not its words

_SPACES = re.compile(r"\s+")
_CLOSERS = {"(": ")", "[": "]", "“": "”", "„": "“", "«": "»", "»": "«"}


class Choice(NamedTuple):
    page: int  # within the batch
    target: int
    probability: float
    sense: int | None
    quote: Quote | None


def choose(corpus: Corpus, candidates: Candidates, scores: Scores, min_probability: float) -> Iterator[Choice]:
    """Page by page, the likeliest first. What a choice gets does not depend on `min_probability`."""
    wanted = np.flatnonzero(scores.pair.round(3) >= min_probability)
    wanted = wanted[order_by(candidates.page[wanted], scores.pair[wanted])]
    fitting = np.flatnonzero(scores.phrase >= MIN_PHRASE_SHARE * scores.pair[candidates.pair])
    fitting = fitting[np.isin(candidates.pair[fitting], wanted)]
    fitting = fitting[order_by(candidates.pair[fitting], scores.phrase[fitting])]
    phrases: dict[int, list[tuple[int, int, int]]] = {}
    columns = (candidates.pair, candidates.sense, candidates.first, candidates.last)
    for pair, sense, first, last in zip(*(column[fitting].tolist() for column in columns), strict=True):
        phrases.setdefault(pair, []).append((sense, first, last))

    claimed: set[int] = set()
    columns = (np.arange(len(scores.pair)), candidates.page, candidates.target, scores.pair)
    for pair, page, target, chance in zip(*(column[wanted].tolist() for column in columns), strict=True):
        for sense, first, last in phrases.get(pair, ()):
            if claimed.isdisjoint(range(first, last)):
                claimed.update(range(first, last))
                yield Choice(page, target, round(chance, 3), sense, _quote(corpus, page, first, last))
                break
        else:
            yield Choice(page, target, round(chance, 3), None, None)


def _quote(corpus: Corpus, page: int, first: int, last: int) -> Quote:
    start, end = _bounds(corpus, first, last)
    text = corpus.tokens.text
    reach = 4 * CONTEXT_CHARACTERS  # white space as written may be most of it
    before = text[max(start - reach, 0) : start].rpartition(BLOCK_END)[2]
    after = text[end : end + reach].partition(BLOCK_END)[0]
    quote = Quote(
        _SPACES.sub(" ", before).lstrip()[-CONTEXT_CHARACTERS:],
        " ".join(text[start:end].split()),
        _SPACES.sub(" ", after).rstrip()[:CONTEXT_CHARACTERS],
    )
    earlier = text[corpus.tokens.offsets[page] : start]
    whole = quote.before + quote.phrase + quote.after
    if earlier.count(max(whole.split(), key=len)) and earlier.count(quote.phrase.split()[0]):
        repeat = " ".join(earlier.split()).count(whole.strip())
        return Quote(quote.before, quote.phrase, quote.after, repeat)
    return quote


def _bounds(corpus: Corpus, first: int, last: int) -> tuple[int, int]:
    """The characters of a range of words, with the whole of a code span, a call's brackets, and closing marks."""
    text = corpus.tokens.text
    start, end = int(corpus.tokens.start[first]), int(corpus.tokens.end[last - 1])
    if (span := corpus.code[first]) >= 0:
        start = int(corpus.span_start[span])
    if (span := corpus.code[last - 1]) >= 0:
        end = int(corpus.span_end[span])
    elif text.startswith("()", end):
        end += 2
    for opener, closer in _CLOSERS.items():
        if text[end] == closer and text.count(opener, start, end) > text.count(closer, start, end):
            end += 1
    inner = text[start:end]
    return start + len(inner) - len(inner.lstrip()), start + len(inner.rstrip())
