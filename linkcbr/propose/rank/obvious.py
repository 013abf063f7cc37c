"""The two plainest kinds of evidence, counted rather than learnt.

The networks were trained on grown sites, and can be far off on a handful of short pages or on a page of two lines.
There, a phrase is at least as likely as these counts say. On a grown site they fade away.
"""

import numpy as np

from linkcbr.arrays import Array
from linkcbr.propose.candidates.candidates import Candidates

TITLE_CHANCE = 0.55  # that the words of a title, if it has several, are worth linking
NAME_CHANCE = 0.8  # if they are also spelt as the title is, with capitals
TITLE_WEIGHT = 3  # pages that must pass a title over to halve either
SMALL_SITE = 300  # links, at which the counts have faded by half
SHORT_PAGE = 100  # words of prose, likewise


def obvious_chances(candidates: Candidates) -> Array:
    """For each phrase."""
    seen, pair = candidates.phrase_features, candidates.pair
    links, passed_over = candidates.links, candidates.passed_over
    is_whole = ~(seen["covered"] | seen["glued before"] | seen["glued after"] | seen["part of code"])
    is_whole &= ~seen["linked here"] & (seen["defined here"] == 0) & (seen["share of name's worth"] > 0.5)
    is_long = seen["content words"] > np.log1p(np.where(seen["unspaced"], 3.5, 1.5))
    is_marked = seen["capitalised"] | seen["ends capitalised"] | seen["unspaced"]
    is_title = seen["from title"] & is_long
    prior = np.where(is_marked & seen["spelt as label"], NAME_CHANCE, TITLE_CHANCE)
    chance = np.where(is_title, (links + prior * TITLE_WEIGHT) / (links + passed_over + TITLE_WEIGHT), 0)
    chance = np.maximum(chance, links / (links + passed_over / 2 + 1) * (is_long | seen["from title"]))

    is_small = 1 / (1 + (candidates.site_links / SMALL_SITE) ** 2)
    is_short = 1 / (1 + (np.expm1(candidates.pair_features["page size"][pair]) / SHORT_PAGE) ** 2)
    return chance * is_whole * np.where(is_title, np.maximum(is_small, is_short), is_short)
