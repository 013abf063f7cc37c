"""In which sense a mention is meant, by its words and the keywords around it."""

import numpy as np

from linkcbr.arrays import Array, Features, Sparse
from linkcbr.cbr.link_cases import LinkCases
from linkcbr.propose.candidates.groups import Group
from linkcbr.propose.index.context import AROUND
from linkcbr.propose.index.topics import Topics
from linkcbr.text.corpus import Corpus


def context_features(inside: Array, around: Array, target: Array, topics: Topics) -> Features:
    """How rare the phrase's words are, and how much they and the words around them are the target's."""
    rarity = topics.rarity[inside] * (inside != 0) / topics.rarity.max()
    around_in_text, around_in_title = topics.weights_in(target, around)
    inside_in_text, inside_in_title = topics.weights_in(target, inside)
    return Group.CONTEXT.of(
        {
            "rarity": rarity.sum(axis=1),
            "greatest rarity": rarity.max(axis=1),
            "sqrt around in target": np.sqrt(around_in_text.sum(axis=1)),
            "sqrt around in title": np.sqrt(around_in_title.sum(axis=1)),
            "sqrt word before in target": np.sqrt(around_in_text[:, 0]),
            "sqrt word after in target": np.sqrt(around_in_text[:, AROUND]),
            "sqrt phrase in target": np.sqrt(inside_in_text.sum(axis=1)),
            "sqrt phrase in title": np.sqrt(inside_in_title.sum(axis=1)),
        }
    )


def subject_features(inside: Array, page: Array, corpus: Corpus, vectors: Sparse) -> Features:
    """How much the phrase is the subject of the page that it stands on."""
    titles = Sparse.marking(corpus.titles.owner, corpus.title_topic, vectors.shape)
    row, column = np.nonzero(inside)
    cells, count = (page[row].astype(np.int64), inside[row, column]), len(inside)
    return Group.CONTEXT.of(
        {
            "sqrt phrase in page": np.sqrt(np.bincount(row, vectors.at(*cells), count)),
            "share in page's title": np.bincount(row, titles.at(*cells), count)
            / np.bincount(row, minlength=count).clip(min=1),
        }
    )


def link_case_features(keywords: Array, page: Array, target: Array, inbound: Array, cases: LinkCases) -> Features:
    """How like the links to the target this place is. `inbound` is how many other pages make one."""
    row, column = np.nonzero(keywords * (inbound > 0)[:, None])
    counts, weights = cases.weights(page[row], target[row], keywords[row, column])
    is_around, count = column < 2 * AROUND, len(keywords)
    return Group.LINK_CASES.of(
        {
            "sqrt weight around": np.sqrt(np.bincount(row, weights * is_around, count)),
            "sqrt weight inside": np.sqrt(np.bincount(row, weights * ~is_around, count)),
            "sqrt typical around": np.sqrt(np.bincount(row, counts * is_around, count) / (inbound + 1)),
        }
    )
