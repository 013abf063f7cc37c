"""Links that an author left out on purpose.

The networks learn from links that were hidden at random. On a page that its author has already linked, what is
missing is not random: a plain word that they passed over was more often a choice than a name was. These factors
come from reading proposals for finished sites, since hiding links cannot show them.
"""

import numpy as np

from linkcbr.arrays import Array
from linkcbr.propose.candidates.candidates import Candidates

PLAIN_WORD = 0.3  # one word in lower case: "project", "index"
ONE_OFF = 0.35  # words that one other link happened to use, and that the target does not call itself
UNHEARD_OF = 0.35  # a heading or a part of a title that none of the links to that page has used
SELDOM_LINKED = 0.3  # words that other pages nearly always leave plain
SERVED_SENTENCE = 0.3  # "See [the guide] to get started" has the link that it points to
INFINITIVE = 0.2  # "to get started" is grammar, though a page is called "Getting started"
HOME_PAGE = 0.3  # every page leads there already
OUTSIDE_ONLY = 0.7  # how far a page counts as gone over if none of its links is to this site
SMALL_SITE = 200  # links; a site with far fewer has not been gone over


def odds_of_oversight(candidates: Candidates) -> Array:
    """For each phrase, the factor by which its odds shrink."""
    seen, of_pair = candidates.phrase_features, candidates.pair_features
    is_marked = seen["in code"] | seen["capitalised"] | seen["capitals inside"] | seen["unspaced"] | seen["emphasised"]
    is_plain = (seen["words"] == 0) & ~seen["added words"] & ~is_marked
    is_label = np.any([seen[f"from {origin}"] for origin in ("title", "title_part", "heading", "term", "id")], axis=0)
    is_one_off = (candidates.links <= 1) & (seen["links in part"] < np.log1p(2)) & ~is_label & ~seen["in code"]
    is_used = (candidates.links > 0) | (seen["links in part"] > 0) | (seen["listings"] > 0)
    is_unheard_of = ~is_used & ~seen["from title"] & ~seen["from id"] & (of_pair["inbound"][candidates.pair] > 0)
    is_served = (seen["links in sentence"] > 0) & (seen["pointers earlier"] > 0) & ~seen["pointer before"]
    factor = (
        PLAIN_WORD**is_plain
        * ONE_OFF**is_one_off
        * UNHEARD_OF ** (is_unheard_of & ~is_one_off)
        * SERVED_SENTENCE**is_served
    )
    factor *= INFINITIVE ** (seen["after to"] & ~is_marked & ~seen["pointer before"] & (seen["spelt links"] == 0))
    is_seldom = (seen["part rate"] < np.log(0.06)) & (seen["name spread"] > np.log1p(2))
    factor *= SELDOM_LINKED ** (is_seldom & (of_pair["inbound"][candidates.pair] > 0))
    factor *= HOME_PAGE ** of_pair["target is home"][candidates.pair]
    is_gone_over = np.maximum(of_pair["page has links"], OUTSIDE_ONLY * (candidates.page_links[candidates.page] > 1))[
        candidates.pair
    ]
    return factor ** (is_gone_over * candidates.site_links / (candidates.site_links + SMALL_SITE))


def with_odds(chances: Array, factor: Array) -> Array:
    return chances * factor / (chances * factor + 1 - chances)
