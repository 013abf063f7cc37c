"""The array code agrees with the plain way of computing the same."""

import random
import re

import numpy as np
import pytest

from linkcbr.arrays import Sparse, rank_within
from linkcbr.propose.index.trie import Trie
from linkcbr.text.tokens import Vocabulary, tokenize

seeds = pytest.mark.parametrize("seed", range(10))


def random_matrix(rng, shape):
    count = rng.integers(0, 40)
    cells = rng.integers(shape[0], size=count), rng.integers(shape[1], size=count), rng.random(count)
    dense = np.zeros(shape)
    np.add.at(dense, cells[:2], cells[2])
    return Sparse.summed(*cells, shape), dense


@seeds
def test_sparse_matrices(seed):
    rng = np.random.default_rng(seed)
    (a, dense_a), (b, dense_b) = random_matrix(rng, (6, 9)), random_matrix(rng, (9, 4))
    assert a.times(b) == pytest.approx(dense_a @ dense_b, abs=1e-5)
    assert a.transposed.take(np.array([3, 3, 0])).dense() == pytest.approx(dense_a.T[[3, 3, 0]], abs=1e-6)
    assert a.top(2).dense().sum(axis=1) == pytest.approx(np.sort(dense_a)[:, -2:].sum(axis=1), abs=1e-5)
    assert a.others(np.full(9, 2), np.arange(9)).tolist() == (np.delete(dense_a, 2, axis=0) > 0).sum(axis=0).tolist()


@seeds
def test_ranks(seed):
    rng = np.random.default_rng(seed)
    groups, scores = rng.integers(4, size=30), rng.normal(size=30)
    expected = [((groups == group) & (scores > score)).sum() for group, score in zip(groups, scores, strict=True)]
    assert rank_within(groups, scores).tolist() == expected


@seeds
def test_words(seed):
    rng, vocabulary = random.Random(seed), Vocabulary("en")
    texts = ["".join(rng.choices("abé_1 .-林", k=rng.randrange(60))) for _ in range(5)]
    tokens = tokenize(texts, vocabulary)
    found = [(owner, vocabulary.spellings[word]) for owner, word in zip(tokens.owner, tokens.word, strict=True)]
    assert found == [(n, word) for n, text in enumerate(texts) for word in re.findall("林|[abé_1]+", text)]


@seeds
def test_the_trie_finds_every_mention(seed):
    rng, vocabulary = random.Random(seed), Vocabulary("en")
    phrases = [rng.choices("xyz", k=rng.randint(1, 4)) for _ in range(8)]
    words = rng.choices("wxyz", k=80)
    text, names = tokenize([" ".join(words)], vocabulary), tokenize([" ".join(p) for p in phrases], vocabulary)
    bounds = np.cumsum([0, *map(len, phrases)])
    first, last, _ = Trie(names.term, bounds[:-1], bounds[1:], len(vocabulary.terms)).find(text, np.ones(80, bool))
    expected = {(at, at + len(p)) for p in phrases for at in range(80) if words[at : at + len(p)] == p}
    assert sorted(zip(first.tolist(), last.tolist(), strict=True)) == sorted(expected)
