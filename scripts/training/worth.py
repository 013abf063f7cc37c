"""Learning what is worth adding to a finished page, from the model-labelled proposals in worth.tsv."""

import csv
import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linkcbr.arrays import Array
from linkcbr.names import bare_path
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.candidates.groups import Group
from linkcbr.propose.rank.inputs import worth_inputs
from linkcbr.propose.rank.network import Network
from linkcbr.propose.rank.ranker import Ranker
from linkcbr.propose.rank.training import Truth, own_examples
from linkcbr.propose.site_index import IndexedBatch, SiteIndex
from training.examples import halved
from training.learning import Part, Recipe, train

LABELS_FILE = Path(__file__).with_name("worth.tsv")
WRONG_WEIGHT = 4  # a link in the wrong sense does more harm than a pointless one
RECIPE = Recipe(hidden_units=(48,), epochs=50, step_size=0.003, decay=0.5, noise=0.5, made=1)


class Labelled(NamedTuple):
    """The labelled phrases among the candidates of one batch."""

    candidates: Candidates
    phrases: Array
    labels: list[str]  # "worth", "pointless" or "wrong"


class LabelledSite(NamedTuple):
    own_examples: list[tuple[Candidates, Truth]]  # for the ranker's fit to it
    batches: list[Labelled]


def pair_key(page: str, target: str) -> str:
    """The same whether the site is read from its sources or from its build."""
    return _hash(" ".join(name if "://" in name else bare_path(name).rpartition("/")[2] for name in (page, target)))


def phrase_key(phrase: str) -> str:
    return _hash(" ".join(re.findall(r"\w+", phrase)))


def _hash(text: str) -> str:
    return hashlib.blake2b(text.casefold().encode(), digest_size=4).hexdigest()


@cache
def labels_of(site: str) -> dict[tuple[str, str], str]:
    with LABELS_FILE.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {(row["pair"], row["phrase"]): row["label"] for row in rows if row["site"] == site}


def labelled(site: str, index: SiteIndex) -> LabelledSite:
    batches = [_labelled(labels_of(site), index, each) for each in index.batches]
    return LabelledSite([(halved(found), truth) for found, truth in own_examples(index)], batches)


def _labelled(labels: dict[tuple[str, str], str], index: SiteIndex, indexed: IndexedBatch) -> Labelled:
    corpus, tokens = indexed.batch.corpus, indexed.batch.corpus.tokens
    found = index.candidates(indexed, np.arange(len(corpus.pages)))
    pairs = zip(found.page.tolist(), found.target.tolist(), strict=True)
    keys = [pair_key(corpus.pages[page].name, index.graph.names[target]) for page, target in pairs]
    matches: dict[tuple[str, str], int] = {}
    for at in np.flatnonzero(np.isin(keys, [pair for pair, _ in labels])[found.pair]).tolist():
        page = found.page[found.pair[at]]
        start, end = np.array([tokens.start[found.first[at]], tokens.end[found.last[at] - 1]]) - tokens.offsets[page]
        if (key := (keys[found.pair[at]], phrase_key(corpus.pages[page].text[start:end]))) in labels:
            matches.setdefault(key, at)
    return Labelled(halved(found), np.array(list(matches.values()), int), [labels[key] for key in matches])


def learn_worth(sites: Iterable[LabelledSite], ranker: Ranker, without: tuple[Group, ...] = ()) -> Network:
    return train(_parts(sites, ranker), replace(RECIPE, without=without))


def _parts(sites: Iterable[LabelledSite], ranker: Ranker) -> Iterator[Part]:
    for site in sites:
        fitted = ranker.fitted(site.own_examples)
        for found, phrases, known in site.batches:
            features, labels = worth_inputs(found, *fitted.link_chances(found), phrases), np.array(known, str)
            yield Part(features, labels == "worth", np.where(labels == "wrong", WRONG_WEIGHT, 1), np.ones(len(labels)))
