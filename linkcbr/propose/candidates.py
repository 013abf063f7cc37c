"""The links that some pages might make, each with its features."""

from dataclasses import dataclass, replace

import numpy as np

from linkcbr.arrays import Array, Features, Sparse, distinct, largest_by, look_up, rank_within
from linkcbr.propose.labels import Origin
from linkcbr.propose.mentions import Mentions
from linkcbr.propose.names import MAX_WORDS, Names
from linkcbr.propose.pairs import Pairs, Topics
from linkcbr.propose.precedents import Precedents
from linkcbr.propose.wording import wording_features
from linkcbr.text.corpus import Corpus

CONTEXT_WORDS = 6  # content words on each side of a mention
MIN_PHRASES = 60  # kept for each page, and one more for each `WORDS_PER_PHRASE` of its prose
WORDS_PER_PHRASE = 15

# Roughly how many links each kind of label is worth, for a first sifting.
_LABEL_WORTH = {
    Origin.TITLE: 1.0, Origin.TITLE_PART: 0.15, Origin.HEADING: 0.3, Origin.HEADING_PART: 0.03, Origin.TERM: 0.3,
    Origin.ID: 0.3, Origin.FILE: 0.3, Origin.EMPHASIS: 0.03, Origin.LEAD: 0.1, Origin.SYNOPSIS: 0.2,
    Origin.KEYWORD: 0.1, Origin.OWN_LINK: 0.3,
}  # fmt: skip
_WORTH = sum(worth * (np.arange(1 << Origin.LINK) >> origin & 1) for origin, worth in _LABEL_WORTH.items())


@dataclass(frozen=True)
class Candidates:
    """Pairs of a page and a target, and the phrases that could link them."""

    page: Array  # these three have an entry for each pair; `page` counts within the batch
    target: Array
    pair_features: Features
    pair: Array  # and these for each phrase
    mention: Array
    sense: Array
    first: Array
    last: Array
    sentence: Array
    phrase_features: Features
    links: Array  # how many other pages link the phrase to the target
    passed_over: Array  # and how many that have links mention it, and do not link to the target at all
    site_links: int
    neighbours: Sparse  # for each page of the batch, how alike its nearest pages are

    def without_features(self) -> "Candidates":
        return replace(self, pair_features={}, phrase_features={})


def find_candidates(
    corpus: Corpus, rows: Array, mentions: Mentions, pairs: Pairs, is_open: Array, as_drafts: bool,
    names: Names, precedents: Precedents, topics: Topics,
) -> Candidates:  # fmt: skip
    """For the pages of the corpus in `rows`. `is_open` has a row for each, and says which targets it may get."""
    row_of = np.full(len(corpus.pages), -1)
    row_of[rows] = np.arange(len(rows))
    best = mentions.best(free_only=not as_drafts)
    best = best[row_of[mentions.page[best]] >= 0]

    senses = names.senses.take(mentions.name[best])
    which, sense = senses.rows, senses.columns
    row, target = row_of[mentions.page[best]][which], names.target[sense]
    page = pairs.numbers[row]
    links, parts, listings = precedents.evidence(page, sense)
    worth = links + 0.3 * parts + 0.3 * listings + _WORTH[names.origins[sense]]
    total_worth = np.bincount(which, worth, len(best))
    spread = precedents.mentioned.column_counts[names.name[sense]]
    promise = worth / (spread + 1) * (0.03 + pairs.promise[row, target].clip(min=0))
    promise *= np.where(mentions.is_covered[best], 0.4, 1)[which] * np.where(mentions.in_code[best], 2, 1)[which]
    # Nothing is known of an outside page but the text of links to it, so only that very text may stand for it.
    is_named = (worth > 0) & ((target < precedents.page_count) | (links > 0))
    kept = np.flatnonzero(is_named & is_open[row, target])
    room = MIN_PHRASES + corpus.prose_sizes[rows] // WORDS_PER_PHRASE
    kept = kept[rank_within(row[kept], promise[kept]) < room[row[kept]]]
    # Where a page's whole title or heading stands, a part of it is no way to link that page, unless authors have done so.
    span = (row * is_open.shape[1] + target)[kept], mentions.first[best[which[kept]]], mentions.last[best[which[kept]]]
    is_whole = names.origins[sense[kept]] & (1 << Origin.TITLE | 1 << Origin.HEADING) != 0
    is_title = names.origins[sense[kept]] & 1 << Origin.TITLE != 0
    is_lesser = _is_within_longer(*span, is_title) | (_is_within_longer(*span, is_whole) & ~is_whole)
    kept = kept[(links[kept] > 0) | ~is_lesser]
    which, sense, row, target, page = which[kept], sense[kept], row[kept], target[kept], page[kept]

    width = is_open.shape[1]
    nearest = pairs.nearest(is_open)
    keys = distinct(np.append(row * width + target, nearest.rows * width + nearest.columns))
    pair = look_up(keys, np.arange(len(keys)), row * width + target)
    mention = best[which]
    pair_features = pairs.features(keys // width, keys % width)
    sentence = corpus.tokens.sentence[mentions.first[mention]]
    cosine = pair_features["cosine"][pair]
    features = {
        **wording_features(mentions, mention, as_drafts),
        **precedents.name_features(page, mentions, mention),
        **precedents.sense_features(page, sense, mentions, mention),
        **_topic_features(corpus, mentions, mention, target, topics),
        "share of name's worth": worth[kept] / total_worth[which],
        "cosine behind rival": largest_by(which, cosine, len(best))[which] - cosine,
        "within longer phrase": _is_within_longer(
            pair, mentions.first[mention], mentions.last[mention], np.ones(len(pair), bool)
        ),
        "promise in pair": promise[kept] / largest_by(pair, promise[kept], len(keys))[pair],
        "place in pair": np.log1p(rank_within(pair, -mentions.first[mention].astype(np.float32))),
        "promise in sentence": promise[kept]
        / largest_by(sentence, promise[kept], sentence.max(initial=0) + 1)[sentence],
        "phrase promise": np.log(promise[kept]),
    }
    first, last = mentions.wide_first[mention], mentions.wide_last[mention]
    near = Sparse(rows[pairs.near.rows], pairs.near.columns, pairs.near.values, (len(row_of), width))
    counts = (links[kept], precedents.passed_over(page, sense), precedents.site_links)
    of_pairs = (rows[keys // width], keys % width, pair_features)
    return Candidates(*of_pairs, pair, mention, sense, first, last, sentence, features, *counts, near)


def _is_within_longer(pair: Array, first: Array, last: Array, counts: Array) -> Array:
    """Whether another phrase for the same pair, of those that `counts` marks, has all of these words and more."""
    offset = pair * (last.max(initial=0) + 1)
    order = np.argsort((offset + first) * 2 * MAX_WORDS - (last - first))
    end = (offset + last)[order]
    is_within = np.zeros(len(pair), bool)
    is_within[order[1:]] = np.maximum.accumulate(end * counts[order])[:-1] >= end[1:]
    return is_within


def _topic_features(corpus: Corpus, mentions: Mentions, mention: Array, target: Array, topics: Topics) -> Features:
    """How rare the phrase's words are, and how much they and the words around them are the target's."""
    content = np.flatnonzero(corpus.topic)
    padding = np.zeros(CONTEXT_WORDS + 1, np.int32)
    terms = np.concatenate([padding, corpus.topic[content], padding])
    blocks = np.concatenate([padding - 1, corpus.block[content], padding - 1])
    before = np.append(0, np.cumsum(corpus.topic != 0)) + len(padding)
    first, last = before[mentions.first[mention]], before[mentions.last[mention]]
    steps = np.arange(CONTEXT_WORDS)
    around = np.concatenate([first[:, None] - 1 - steps, last[:, None] + steps], axis=1)
    inside = first[:, None] + steps[:4]
    context = terms[around] * (blocks[around] == corpus.block[mentions.first[mention]][:, None])
    phrase = terms[inside] * (inside < last[:, None])
    rarity = topics.rarity[phrase] * (phrase != 0)
    context_in_text, context_in_title = topics.weights_in(target, context)
    phrase_in_text, phrase_in_title = topics.weights_in(target, phrase)
    return {
        "rarity": rarity.sum(axis=1) / topics.rarity.max(),
        "greatest rarity": rarity.max(axis=1) / topics.rarity.max(),
        "context in target": np.sqrt(context_in_text.sum(axis=1) / 255),
        "context in title": np.sqrt(context_in_title.sum(axis=1) / 255),
        "phrase in target": np.sqrt(phrase_in_text.sum(axis=1) / 255),
        "phrase in title": np.sqrt(phrase_in_title.sum(axis=1) / 255),
    }
