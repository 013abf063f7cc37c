"""Two corrections to the networks' chances.

The networks were trained on grown sites, and can be far off on a handful of short pages or on a page of two lines.
There, a phrase is at least as likely as plain counts say.

They also learn from links that were hidden at random. On a page that its author has already linked, what is missing
is not random: a plain word that they passed over was more often a choice than a name was.
"""

import numpy as np

from linkcbr.arrays import Array
from linkcbr.propose.candidates.candidates import Candidates

TITLE_CHANCE = 0.55  # that the words of a title, if it has several, are worth linking
NAME_CHANCE = 0.8  # if they are also spelt as the title is, with capitals
TITLE_WEIGHT = 3  # pages that must pass a title over to halve either
SMALL_SITE = 300  # links, at which the counts have faded by half
SHORT_PAGE = 100  # words of prose, likewise

PLAIN_WORD = 0.3  # one word in lower case: "project", "index"
ONE_OFF = 0.35  # words that one other link happened to use, and that the target does not call itself
UNHEARD_OF = 0.35  # a heading or a part of a title that none of the links to that page has used
SELDOM_LINKED = 0.3  # words that other pages nearly always leave plain
SERVED_SENTENCE = 0.3  # "See [the guide] to get started" has the link that it points to
INFINITIVE = 0.2  # "to get started" is grammar, though a page is called "Getting started"
HOME_PAGE = 0.3  # every page leads there already
OUTSIDE_ONLY = 0.7  # how far a page counts as gone over if none of its links is to this site
GONE_OVER = 200  # links; a site with far fewer has not been gone over


def obvious_chances(candidates: Candidates) -> Array:
    """For each phrase."""
    seen, pair = candidates.phrase_features, candidates.pair
    links, passed_over = candidates.links, candidates.passed_over
    is_whole = ~(
        seen["spelling: covered"]
        | seen["wording: glued before"]
        | seen["wording: glued after"]
        | seen["spelling: part of code"]
    )
    is_whole &= (
        ~seen["place: linked here"]
        & (seen["own names: defined here"] == 0)
        & (seen["rivals: share of name's worth"] > 0.5)
    )
    is_long = seen["spelling: log1p content words"] > np.log1p(np.where(seen["spelling: unspaced"], 3.5, 1.5))
    is_marked = seen["spelling: capitalised"] | seen["spelling: ends capitalised"] | seen["spelling: unspaced"]
    is_title = seen["own names: from title"] & is_long
    prior = np.where(is_marked & seen["own names: spelt as own name"], NAME_CHANCE, TITLE_CHANCE)
    chance = np.where(is_title, (links + prior * TITLE_WEIGHT) / (links + passed_over + TITLE_WEIGHT), 0)
    chance = np.maximum(chance, links / (links + passed_over / 2 + 1) * (is_long | seen["own names: from title"]))

    is_small = 1 / (1 + (candidates.site_links / SMALL_SITE) ** 2)
    is_short = 1 / (1 + (np.expm1(candidates.pair_features["sizes: log1p page size"][pair]) / SHORT_PAGE) ** 2)
    return chance * is_whole * np.where(is_title, np.maximum(is_small, is_short), is_short)


def odds_of_oversight(candidates: Candidates) -> Array:
    """For each phrase, the factor by which its odds shrink."""
    seen, of_pair = candidates.phrase_features, candidates.pair_features
    is_marked = (
        seen["spelling: in code"]
        | seen["spelling: capitalised"]
        | seen["spelling: capitals inside"]
        | seen["spelling: unspaced"]
        | seen["spelling: emphasised"]
    )
    is_plain = (seen["spelling: log words"] == 0) & ~seen["spelling: added words"] & ~is_marked
    is_own_name = np.any(
        [seen[f"own names: from {origin}"] for origin in ("title", "title_part", "heading", "term", "id")], axis=0
    )
    is_one_off = (
        (candidates.links <= 1)
        & (seen["precedents: log1p links in part"] < np.log1p(2))
        & ~is_own_name
        & ~seen["spelling: in code"]
    )
    is_used = (
        (candidates.links > 0)
        | (seen["precedents: log1p links in part"] > 0)
        | (seen["precedents: log1p listings"] > 0)
    )
    is_unheard_of = (
        ~is_used
        & ~seen["own names: from title"]
        & ~seen["own names: from id"]
        & (of_pair["graph: log1p inbound"][candidates.pair] > 0)
    )
    is_served = (
        (seen["place: log1p links in sentence"] > 0)
        & (seen["place: pointers earlier"] > 0)
        & ~seen["wording: pointer before"]
    )
    factor = (
        PLAIN_WORD**is_plain
        * ONE_OFF**is_one_off
        * UNHEARD_OF ** (is_unheard_of & ~is_one_off)
        * SERVED_SENTENCE**is_served
    )
    factor *= INFINITIVE ** (
        seen["wording: after to"]
        & ~is_marked
        & ~seen["wording: pointer before"]
        & (seen["precedents: log1p spelt links"] == 0)
    )
    is_seldom = (seen["precedents: log part rate"] < np.log(0.06)) & (
        seen["precedents: log1p name spread"] > np.log1p(2)
    )
    factor *= SELDOM_LINKED ** (is_seldom & (of_pair["graph: log1p inbound"][candidates.pair] > 0))
    factor *= HOME_PAGE ** of_pair["folders: target is home"][candidates.pair]
    is_gone_over = np.maximum(
        of_pair["sizes: page has links"], OUTSIDE_ONLY * (candidates.page_links[candidates.page] > 1)
    )[candidates.pair]
    return factor ** (is_gone_over * candidates.site_links / (candidates.site_links + GONE_OVER))


def with_odds(chances: Array, factor: Array) -> Array:
    """The chances whose odds are `factor` times as high."""
    return chances * factor / (chances * factor + 1 - chances)
