"""The links that some pages might make, each with its features."""

from dataclasses import dataclass, replace

import numpy as np

from linkcbr.arrays import Array, Features, Sparse, distinct, integers, largest_by, rank_within, sums_before
from linkcbr.propose.candidates.pair_features import Pairs
from linkcbr.propose.candidates.phrase_features import phrase_features
from linkcbr.propose.candidates.precedents import Precedents
from linkcbr.propose.candidates.shortlist import Phrases, is_within_longer, shortlist
from linkcbr.propose.index.mentions import Mentions
from linkcbr.propose.index.names import Names
from linkcbr.propose.index.topics import Topics

CONTEXT_WORDS = 6  # content words on each side of a mention


@dataclass(frozen=True)
class Candidates:
    """Pairs of a page and a target, and the phrases that could link them.

    A feature's name begins with "log", "log1p" or "sqrt" if its values are that function of the plain figure.
    """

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
    page_links: Array  # for each page of the batch, how many links of any kind its content has
    neighbours: Sparse  # for each page of the batch, how alike its nearest pages are

    def without_features(self) -> "Candidates":
        return replace(self, pair_features={}, phrase_features={})


def find_candidates(
    mentions: Mentions, pairs: Pairs, names: Names, precedents: Precedents, topics: Topics
) -> Candidates:
    """The pairs that have a phrase, and each page's nearest targets as "see also"."""
    phrases, nearest, width = shortlist(mentions, pairs, names, precedents), pairs.nearest(), pairs.is_open.shape[1]
    mention, sense, page = phrases.mention, phrases.sense, pairs.numbers[phrases.row]
    placed = phrases.row * width + names.target[sense]
    keys = distinct(np.append(placed, nearest.rows * width + nearest.columns))
    pair, (row, target) = np.searchsorted(keys, placed), np.divmod(keys, width)
    pair_features = pairs.features(row, target)
    sentence = mentions.corpus.tokens.sentences_of(mentions.first[mention])
    near = pairs.near
    return Candidates(
        page=pairs.rows[row],
        target=target,
        pair_features=pair_features,
        pair=pair,
        mention=mention,
        sense=sense,
        first=mentions.wide_first[mention],
        last=mentions.wide_last[mention],
        sentence=sentence,
        phrase_features={
            **phrase_features(mentions, mention, pairs.as_drafts),
            **precedents.features(page, sense, mentions, mention),
            **_topic_features(mentions, mention, target[pair], topics),
            **_rivalry_features(mentions, phrases, pair, sentence, pair_features["sqrt cosine"][pair]),
        },
        links=phrases.links,
        passed_over=precedents.passed_over(page, sense),
        page_links=integers(0 if pairs.as_drafts else len(page.links) for page in mentions.corpus.pages),
        site_links=precedents.site_links,
        neighbours=Sparse(pairs.rows[near.rows], near.columns, near.values, (len(mentions.corpus.pages), width)),
    )


def _rivalry_features(mentions: Mentions, phrases: Phrases, pair: Array, sentence: Array, cosine: Array) -> Features:
    """How a phrase stands among the other senses of its words, and the other phrases of its pair and its sentence."""

    def best_of(groups: Array, values: Array) -> Array:
        return largest_by(groups, values, groups.max(initial=0) + 1)[groups]

    mention, rough_score = phrases.mention, phrases.rough_score
    return {
        "share of name's worth": phrases.share,
        "cosine behind rival": best_of(mention, cosine) - cosine,
        "within longer phrase": is_within_longer(mentions, mention, pair, np.ones(len(pair), bool)),
        "rough score to pair's best": rough_score / best_of(pair, rough_score),
        "log1p place in pair": np.log1p(rank_within(pair, -mentions.first[mention])),
        "rough score to sentence's best": rough_score / best_of(sentence, rough_score),
        "log rough score": np.log(rough_score),
    }


def _topic_features(mentions: Mentions, mention: Array, target: Array, topics: Topics) -> Features:
    """How rare the phrase's words are, and how much they and the words around them are the target's."""
    corpus = mentions.corpus
    content = np.flatnonzero(corpus.topic)
    padding = np.zeros(CONTEXT_WORDS + 1, np.int32)
    terms = np.concatenate([padding, corpus.topic[content], padding])
    blocks = np.concatenate([padding - 1, corpus.block[content], padding - 1])
    before = sums_before(corpus.topic != 0) + len(padding)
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
        "sqrt context in target": np.sqrt(context_in_text),
        "sqrt context in title": np.sqrt(context_in_title),
        "sqrt phrase in target": np.sqrt(phrase_in_text),
        "sqrt phrase in title": np.sqrt(phrase_in_title),
    }
