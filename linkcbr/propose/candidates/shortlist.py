"""Of all that a page's words could mean, the phrases that are worth ranking."""

from typing import NamedTuple

import numpy as np

from linkcbr.arrays import Array, rank_within
from linkcbr.propose.candidates.pairs import Pairs
from linkcbr.propose.candidates.precedents import Precedents
from linkcbr.propose.index.mentions import Mentions
from linkcbr.propose.index.name_sources import MAX_WORDS
from linkcbr.propose.index.names import Names
from linkcbr.propose.index.page_names import Origin
from linkcbr.text.tokens import UPPER

AGREEMENT = 0.75  # of the pages that link some words, the share that must use one outside address
MIN_PHRASES = 60  # kept for each page, and one more for each `WORDS_PER_PHRASE` of its prose
WORDS_PER_PHRASE = 15
MIN_ROUGH_SCORE = 0.0005  # below this lie half of all phrases, and two in a hundred of those that are links

# Roughly how many links each kind of name is worth.
_ORIGIN_WORTH = {
    Origin.TITLE: 1.0,
    **dict.fromkeys([Origin.HEADING, Origin.TERM, Origin.ID, Origin.FILE, Origin.OWN_LINK], 0.3),
    Origin.SYNOPSIS: 0.2,
    Origin.TITLE_PART: 0.15,
    **dict.fromkeys([Origin.LEAD, Origin.KEYWORD, Origin.INITIALS], 0.1),
    **dict.fromkeys([Origin.HEADING_PART, Origin.EMPHASIS], 0.03),
}
_WORTH = np.sum(
    [worth * (np.arange(1 << Origin.LINK) >> origin & 1) for origin, worth in _ORIGIN_WORTH.items()], axis=0
)


class Phrases(NamedTuple):
    """Mentions, each in one sense."""

    row: Array  # of the page, in `Pairs`
    mention: Array
    sense: Array
    links: Array  # how many other pages link it so
    share: Array  # of the worth of all the name's senses
    rough_score: Array


def shortlist(mentions: Mentions, pairs: Pairs, names: Names, precedents: Precedents) -> Phrases:
    """The best mention of each name in each of its senses, cut down by a rough score to what the ranker can afford."""
    row_of = pairs.row_of
    best = mentions.best(free_only=not pairs.as_drafts)
    best = best[row_of[mentions.page[best]] >= 0]
    senses = names.senses.take(mentions.name[best])
    which, sense = senses.rows, senses.columns
    row, target = row_of[mentions.page[best]][which], names.target[sense]

    links, parts, listings = precedents.evidence(pairs.numbers[row], sense)
    worth = links + 0.3 * parts + 0.3 * listings + _WORTH[names.origins[sense]]
    rough_score = worth / (precedents.mentioned.column_counts[names.name[sense]] + 1)
    rough_score *= 0.03 + pairs.rough_score[row, target].clip(min=0)
    rough_score *= (np.where(mentions.is_covered[best], 0.4, 1) * np.where(mentions.in_code[best], 2, 1))[which]
    phrases = Phrases(
        row, best[which], sense, links, worth / np.bincount(which, worth)[which].clip(min=1e-9), rough_score
    )

    phrases = _only(phrases, pairs.is_open[row, target] & (rough_score > MIN_ROUGH_SCORE))
    phrases = _only(phrases, _is_named(phrases, pairs.numbers[phrases.row], mentions, names, precedents))
    room = MIN_PHRASES + mentions.corpus.prose_sizes[pairs.rows] // WORDS_PER_PHRASE
    phrases = _only(phrases, rank_within(phrases.row, phrases.rough_score) < room[phrases.row])

    # Where a whole title or heading stands, a part of it is no way to link there, unless authors have done so.
    pair = phrases.row * pairs.is_open.shape[1] + names.target[phrases.sense]
    is_title = names.comes_from(phrases.sense, Origin.TITLE)
    is_whole = is_title | names.comes_from(phrases.sense, Origin.HEADING)
    is_lesser = is_within_longer(mentions, phrases.mention, pair, is_title)
    is_lesser |= is_within_longer(mentions, phrases.mention, pair, is_whole) & ~is_whole
    return _only(phrases, (phrases.links > 0) | ~is_lesser)


def _is_named(phrases: Phrases, page: Array, mentions: Mentions, names: Names, precedents: Precedents) -> Array:
    """Initials count in capitals only. Nothing is known of an outside address but links, so they must agree on it."""
    is_agreed = (phrases.links > 1) & (phrases.links >= AGREEMENT * precedents.name_links(page, phrases.sense))
    is_initials = (names.origins[phrases.sense] == 1 << Origin.INITIALS) & (phrases.links == 0)
    is_upper = mentions.corpus.tokens.shape[mentions.first[phrases.mention]] == UPPER
    return np.where(names.target[phrases.sense] < precedents.page_count, is_upper | ~is_initials, is_agreed)


def is_within_longer(mentions: Mentions, chosen: Array, pair: Array, counts: Array) -> Array:
    """Whether another phrase for the same pair, of those that `counts` marks, has all of these words and more."""
    first, last = mentions.first[chosen], mentions.last[chosen]
    offset = pair * (len(mentions.corpus.tokens) + 1)
    order = np.argsort((offset + first) * 2 * MAX_WORDS - (last - first))
    end = (offset + last)[order]
    is_within = np.zeros(len(pair), bool)
    is_within[order[1:]] = np.maximum.accumulate(end * counts[order])[:-1] >= end[1:]
    return is_within


def _only(phrases: Phrases, wanted: Array) -> Phrases:
    kept = np.flatnonzero(wanted)
    return Phrases(*(column[kept] for column in phrases))
