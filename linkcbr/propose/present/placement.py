"""Choosing the words for each link, so that no two proposals claim the same ones."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from linkcbr.arrays import largest_by, order_by
from linkcbr.model import Quote
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.rank.ranker import Scores
from linkcbr.text.corpus import Corpus
from linkcbr.text.quotes import quote_at

_CLOSERS = {"(": ")", "[": "]", "“": "”", "„": "“", "«": "»", "»": "«", '"': '"'}


class Choice(NamedTuple):
    page: int  # within the batch
    target: int
    probability: float
    pair: int
    phrase: int | None
    words: range  # empty for a "see also"


def choose(candidates: Candidates, scores: Scores, min_probability: float) -> list[Choice]:
    """Page by page, the likeliest first. What a choice gets does not depend on `min_probability`."""
    best = np.maximum(scores.pair, largest_by(candidates.pair, scores.placed, len(scores.pair)))
    is_wanted = best >= min_probability - 0.001
    fitting = np.flatnonzero(is_wanted[candidates.pair] & (scores.placed > 0))
    fitting = fitting[order_by(candidates.pair[fitting], scores.preference[fitting])]
    phrases = defaultdict(list)
    of_phrases = (
        candidates.pair[fitting],
        scores.placed[fitting],
        fitting,
        candidates.first[fitting],
        candidates.last[fitting],
    )
    for pair, chance, phrase, first, last in zip(*(column.tolist() for column in of_phrases), strict=True):
        phrases[pair].append((chance, phrase, range(first, last)))

    wanted = np.flatnonzero(is_wanted)
    wanted = wanted[order_by(candidates.page[wanted], best[wanted])]
    columns = (wanted, candidates.page[wanted], candidates.target[wanted], scores.pair[wanted])
    choices: list[Choice] = []
    claimed: set[int] = set()
    for pair, page, target, unplaced in zip(*(column.tolist() for column in columns), strict=True):
        free = (found for found in phrases[pair] if claimed.isdisjoint(found[2]))
        chance, phrase, words = next(free, (unplaced, None, range(0)))
        claimed.update(words)
        if (probability := round(chance, 3)) >= min_probability:
            choices.append(Choice(page, target, probability, pair, phrase, words))
    return sorted(choices, key=lambda choice: (choice.page, -choice.probability, choice.target))


def quote_of(corpus: Corpus, choice: Choice) -> Quote:
    """The chosen words among their neighbours, by which they are found in the source."""
    return quote_at(corpus.pages[choice.page].text, *_bounds(corpus, choice))


def _bounds(corpus: Corpus, choice: Choice) -> tuple[int, int]:
    """The characters of a range of words, with the whole of a code span, a call's brackets, and closing marks."""
    text, last = corpus.pages[choice.page].text, choice.words[-1]
    spans = corpus.code_span(np.array([choice.words[0], last])) - corpus.tokens.offsets[choice.page]
    start, end = int(spans[2, 0]), int(spans[3, 1])
    if not corpus.in_code[last] and text.startswith("()", end):
        end += 2
    for opener, closer in _CLOSERS.items():
        opened = text.count(opener, start, end)
        is_open = opened % 2 == 1 if opener == closer else opened > text.count(closer, start, end)
        if is_open and text.startswith(closer, end):
            end += 1
    inner = text[start:end]
    return start + len(inner) - len(inner.lstrip()), start + len(inner.rstrip())
