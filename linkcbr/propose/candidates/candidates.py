"""The links that some pages might make, each with its features."""

from dataclasses import dataclass

import numpy as np

from linkcbr.arrays import Array, Features, Sparse, distinct, integers, largest_by, ranges, rank_within
from linkcbr.cbr.link_cases import LinkCases
from linkcbr.propose.candidates.context_features import context_features, link_case_features, subject_features
from linkcbr.propose.candidates.groups import Group
from linkcbr.propose.candidates.pair_features import pair_features
from linkcbr.propose.candidates.pairs import Pairs
from linkcbr.propose.candidates.phrase_features import phrase_features
from linkcbr.propose.candidates.precedents import Precedents
from linkcbr.propose.candidates.shortlist import Phrases, is_within_longer, shortlist
from linkcbr.propose.index.context import keywords_at
from linkcbr.propose.index.mentions import Mentions
from linkcbr.propose.index.names import Names
from linkcbr.propose.index.topics import Topics


@dataclass(frozen=True)
class Candidates:
    """Pairs of a page and a target, and the phrases that could link them.

    A feature's name is its group of evidence, then "log", "log1p" or "sqrt" if its values are that function of the
    plain figure, then that figure.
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


def find_candidates(
    mentions: Mentions, pairs: Pairs, names: Names, precedents: Precedents, topics: Topics, cases: LinkCases
) -> Candidates:
    """The pairs that have a phrase, and each page's nearest targets as "see also"."""
    phrases, nearest, width = shortlist(mentions, pairs, names, precedents), pairs.see_also(), pairs.is_open.shape[1]
    mention, sense, page = phrases.mention, phrases.sense, pairs.numbers[phrases.row]
    placed = phrases.row * width + names.target[sense]
    keys = distinct(np.append(placed, nearest.rows * width + nearest.columns))
    pair, (row, target) = np.searchsorted(keys, placed), np.divmod(keys, width)
    of_pairs = pair_features(pairs, row, target)
    sentence = mentions.corpus.tokens.sentences_of(mentions.first[mention])
    inside, around = keywords_at(mentions.corpus, mentions.first[mention], mentions.last[mention])
    inbound = np.expm1(of_pairs["graph: log1p inbound"][pair])
    features = (
        phrase_features(mentions, mention, pairs.as_drafts)
        | precedents.features(page, sense, mentions, mention)
        | context_features(inside, around, target[pair], topics)
        | subject_features(inside, around, mentions.page[mention], mentions.corpus, pairs.vectors)
        | link_case_features(np.hstack([around, inside]), page, target[pair], inbound, cases)
        | _rough_features(mentions, phrases, pair, sentence)
    )
    fits = {
        "pair": of_pairs["rough: sqrt pair score"][pair] + of_pairs["topics: sqrt path in page"][pair],
        "context": np.sum([features[f"context: sqrt around in {place}"] for place in ("target", "title", "path")], 0),
    }
    features |= _rival_features(mentions, phrases, pair, fits) | _longer_names(mentions, mention, pairs, precedents)
    features |= Group.CONTEXT.of({"share of title anywhere": _best_of(pair, features["context: share of title here"])})
    near = pairs.near
    return Candidates(
        page=pairs.rows[row],
        target=target,
        pair_features=of_pairs,
        pair=pair,
        mention=mention,
        sense=sense,
        first=mentions.wide_first[mention],
        last=mentions.wide_last[mention],
        sentence=sentence,
        phrase_features=features,
        links=phrases.links,
        passed_over=precedents.passed_over(page, sense),
        page_links=integers(0 if pairs.as_drafts else len(page.links) for page in mentions.corpus.pages),
        site_links=precedents.site_links,
        neighbours=Sparse(pairs.rows[near.rows], near.columns, near.values, (len(mentions.corpus.pages), width)),
    )


def _rough_features(mentions: Mentions, phrases: Phrases, pair: Array, sentence: Array) -> Features:
    score = phrases.rough_score
    return Group.ROUGH.of(
        {
            "log score": np.log(score),
            "score to pair's best": score / _best_of(pair, score),
            "score to sentence's best": score / _best_of(sentence, score),
        }
    )


def _rival_features(mentions: Mentions, phrases: Phrases, pair: Array, fits: Features) -> Features:
    """How a phrase compares with the other senses of its words, and with the other phrases of its pair."""
    mention = phrases.mention
    return Group.RIVALS.of(
        {
            "share of name's worth": phrases.share,
            "within longer phrase": is_within_longer(mentions, mention, pair, np.ones(len(pair), bool)),
            "log1p place in pair": np.log1p(rank_within(pair, -mentions.first[mention])),
            **{f"{name} behind rival": _best_of(mention, fit) - fit for name, fit in fits.items()},
        }
    )


def _longer_names(mentions: Mentions, chosen: Array, pairs: Pairs, precedents: Precedents) -> Features:
    """How well established the best name is that runs across the start of the phrase, and across its end."""
    row_of = pairs.row_of[mentions.page]
    long = np.flatnonzero((mentions.last - mentions.first > 1) & (row_of >= 0))
    rates = precedents.link_rates(pairs.numbers[row_of[long]], mentions.name[long].astype(np.int64))
    owner, words = ranges(mentions.first[long] + 1, (mentions.last - mentions.first)[long] - 1)
    joins = np.sqrt(largest_by(words, rates[owner], len(mentions.corpus.tokens) + 1))  # each word to the one before
    return Group.RIVALS.of(
        {
            "sqrt name across start": joins[mentions.wide_first[chosen]],
            "sqrt name across end": joins[mentions.wide_last[chosen]],
        }
    )


def _best_of(groups: Array, values: Array) -> Array:
    return largest_by(groups, values, groups.max(initial=0) + 1)[groups]
