"""In which sense a mention is meant, by its words and the keywords around it."""

import numpy as np

from linkcbr.arrays import Array, Features, HashLookup, Sparse
from linkcbr.cbr.link_cases import LinkCases
from linkcbr.propose.candidates.groups import Group
from linkcbr.propose.index.context import AROUND
from linkcbr.propose.index.topics import Topics
from linkcbr.text.corpus import Corpus

CLOSE = 4  # keywords on each side of a phrase, among which the rest of a title is looked for


def context_features(inside: Array, around: Array, target: Array, topics: Topics) -> Features:
    """How rare the phrase's words are, and how much they and the words around them are the target's."""
    rarity = topics.rarity[inside] * (inside != 0) / topics.rarity.max()
    around_in_text, around_in_title, around_in_path = topics.weights_in(target, around)
    inside_in_text, inside_in_title, inside_in_path = topics.weights_in(target, inside)
    close = np.sort(np.hstack([inside, around[:, :CLOSE], around[:, AROUND : AROUND + CLOSE]]), axis=1)
    close[:, 1:] *= close[:, 1:] != close[:, :-1]  # each word once
    return Group.CONTEXT.of(
        {
            "rarity": rarity.sum(axis=1),
            "greatest rarity": rarity.max(axis=1),
            "sqrt around in target": np.sqrt(around_in_text),
            "sqrt around in title": np.sqrt(around_in_title),
            "sqrt around in path": np.sqrt(around_in_path),
            "sqrt phrase in target": np.sqrt(inside_in_text),
            "sqrt phrase in title": np.sqrt(inside_in_title),
            "sqrt phrase in path": np.sqrt(inside_in_path),
            "share of title here": topics.weights_in(target, close)[1],
        }
    )


def subject_features(inside: Array, around: Array, page: Array, corpus: Corpus, vectors: Sparse) -> Features:
    """How much the phrase and the words around it are the subject of the page that they stand on."""
    titles = Sparse.marking(corpus.titles.owner, corpus.title_topic, vectors.shape)
    width = vectors.shape[1]
    in_text, in_title = (HashLookup(each.rows * width + each.columns, each.values) for each in (vectors, titles))

    def summed(weights: HashLookup, terms: Array) -> Array:
        found = weights.get((page.astype(np.int64)[:, None] * width + terms).ravel())
        return (found.reshape(terms.shape) * (terms != 0)).sum(axis=1)

    return Group.CONTEXT.of(
        {
            "sqrt around in page": np.sqrt(summed(in_text, around)),
            "sqrt phrase in page": np.sqrt(summed(in_text, inside)),
            "share in page's title": summed(in_title, inside) / np.count_nonzero(inside, axis=1).clip(min=1),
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
