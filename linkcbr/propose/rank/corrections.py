"""Two corrections to the networks' chances.

The networks were trained on grown sites, and can be far off on a handful of short pages or on a page of two lines.
There, a phrase is at least as likely as plain counts say.

They also learn from links that were hidden at random. On a page that its author has already linked, what is missing
is not random: it is often in another sense, or pointless. There, the judgement of what is worth adding counts most.
"""

import numpy as np

from linkcbr.arrays import Array
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.rank.network import log_odds_of, logistic

TITLE_CHANCE = 0.55  # that the words of a title, if it has several, are worth linking
NAME_CHANCE = 0.8  # if they are also spelt as the title is, with capitals
TITLE_WEIGHT = 3  # pages that must pass a title over to halve either
SMALL_SITE = 300  # links, at which the counts have faded by half
SHORT_PAGE = 100  # words of prose, likewise

# The weights of the log odds of a link and of its being worth adding, and a constant. docs/ranking.md has the method.
FINISHED, NEW = (0.45, 1.0, -0.1), (1.0, 0.5, 0.35)
OUTSIDE = -0.5  # at equal scores, fewer outside links than inside ones were labelled as worth adding
WORTHWHILE = 0.4
GONE_OVER = 30  # links; a site with far fewer has not been gone over, so all its text is as good as new


def obvious_chances(candidates: Candidates) -> Array:
    """For each phrase."""
    features, pair = candidates.phrase_features, candidates.pair

    def seen(name: str) -> Array:
        return np.asarray(features[name] > 0.5)

    links, passed_over = candidates.links, candidates.passed_over
    is_whole = ~(
        seen("spelling: covered")
        | seen("wording: glued before")
        | seen("wording: glued after")
        | seen("spelling: part of code")
    )
    is_whole &= ~seen("place: linked here") & ~seen("own names: defined here") & seen("rivals: share of name's worth")
    is_long = features["spelling: log1p content words"] > np.log1p(np.where(seen("spelling: unspaced"), 3.5, 1.5))
    is_marked = seen("spelling: capitalised") | seen("spelling: ends capitalised") | seen("spelling: unspaced")
    is_title = seen("own names: from title") & is_long
    prior = np.where(is_marked & seen("own names: spelt as own name"), NAME_CHANCE, TITLE_CHANCE)
    chance = np.where(is_title, (links + prior * TITLE_WEIGHT) / (links + passed_over + TITLE_WEIGHT), 0)
    chance = np.maximum(chance, links / (links + passed_over / 2 + 1) * (is_long | seen("own names: from title")))

    is_small = 1 / (1 + (candidates.site_links / SMALL_SITE) ** 2)
    is_short = 1 / (
        1 + (np.expm1(candidates.pair_features["sizes: log1p page size"][pair], dtype=float) / SHORT_PAGE) ** 2
    )
    return chance * is_whole * np.where(is_title, np.maximum(is_small, is_short), is_short)


def with_worth(chances: Array, worth: Array, candidates: Candidates, pair: Array, as_new_text: bool) -> Array:
    """The chances of links for these pairs, corrected by the log odds that each is worth adding."""
    seen = candidates.pair_features
    has_any_link = candidates.page_links[candidates.page] > 0
    is_finished = (np.maximum(seen["sizes: page has links"], seen["folders: outside"] * has_any_link) > 0.5)[pair] & (
        not as_new_text
    )
    gone_over = is_finished * candidates.site_links / (candidates.site_links + GONE_OVER)
    link_weight, worth_weight, constant = (
        new + gone_over * (old - new) for new, old in zip(NEW, FINISHED, strict=True)
    )
    link = log_odds_of(chances)
    corrected = logistic(
        link_weight * link + worth_weight * worth + constant + OUTSIDE * seen["folders: outside"][pair]
    )
    return np.where(corrected < WORTHWHILE, _falling_short(chances), corrected)


def _falling_short(chances: Array) -> Array:
    """The chances, bent so as to stay below `WORTHWHILE`. Down there, their order finds a forgotten link best."""
    return (chances.clip(min=1e-9) ** -3 + WORTHWHILE**-3) ** (-1 / 3)
