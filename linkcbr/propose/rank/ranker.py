"""From features to probabilities, in two steps.

The first asks of each phrase whether an author would link it to its target. The second asks of each pair whether
the page would link to the target at all, given how its phrases did and how their rivals did.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from linkcbr.arrays import Array, Features, largest_by, order_by, ranges, rank_within, run_starts
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.rank.deliberate import odds_of_oversight, with_odds
from linkcbr.propose.rank.network import Network, logistic
from linkcbr.propose.rank.obvious import obvious_chances
from linkcbr.propose.rank.training import Labels

SUREST = 0.99
WEIGHTS_FILE = Path(__file__).parents[2] / "data" / "ranker.npz"


@dataclass(frozen=True)
class Scores:
    phrase: Array  # the probability of each phrase
    pair: Array  # and of each pair


@dataclass(frozen=True)
class Ranker:
    phrases: Network
    pairs: Network

    def score(self, candidates: Candidates) -> Scores:
        inputs = phrase_inputs(candidates)
        chances = logistic(self.phrases.log_odds(inputs))
        pairs = logistic(self.pairs.log_odds(pair_inputs(candidates, inputs, chances)))
        chances = np.maximum(chances, obvious_chances(candidates))
        best = largest_by(candidates.pair, chances, len(pairs))
        chances = with_odds(chances, odds_of_oversight(candidates))
        # A pair's odds shrink as those of its best phrase have.
        still = largest_by(candidates.pair, chances, len(pairs))
        factor = (still * (1 - best) + 1e-9) / (best * (1 - still) + 1e-9)
        return Scores(chances, with_odds(np.maximum(pairs, best), factor).clip(max=SUREST))

    def fitted(self, examples: Sequence[tuple[Candidates, Labels]]) -> "Ranker":
        """To a site's own links."""
        if not examples:
            return self
        seen = [phrase_inputs(candidates) for candidates, _ in examples]
        is_known = np.concatenate([truth.is_known[candidates.pair] for candidates, truth in examples])
        labels = np.concatenate([truth.phrase for _, truth in examples])
        phrases = self.phrases.fitted(np.hstack(seen)[:, is_known], labels[is_known])

        seen = [
            pair_inputs(c, each, logistic(phrases.log_odds(each))) for (c, _), each in zip(examples, seen, strict=True)
        ]
        is_known = np.concatenate([truth.is_known for _, truth in examples])
        labels = np.concatenate([truth.pair for _, truth in examples])
        return Ranker(phrases, self.pairs.fitted(np.hstack(seen)[:, is_known], labels[is_known]))

    def save(self, path: Path) -> None:
        arrays: dict[str, Array] = {}
        for name, network in (("phrases", self.phrases), ("pairs", self.pairs)):
            arrays |= {
                f"{name} {n}": layer.astype(np.float32) for n, layer in enumerate([*network.hidden, network.output])
            }
        np.savez(path, allow_pickle=False, **arrays)


@cache
def shipped_ranker(path: Path = WEIGHTS_FILE) -> Ranker:
    with np.load(path) as arrays:
        layers = [[arrays[key] for key in sorted(arrays) if key.startswith(name)] for name in ("phrases", "pairs")]
    return Ranker(*(Network(found[:-1], found[-1]) for found in layers))


def phrase_inputs(candidates: Candidates) -> Array:
    of_pairs = [values[candidates.pair] for values in _by_name(candidates.pair_features)]
    return np.array([*_by_name(candidates.phrase_features), *of_pairs], np.float32)


def _by_name(features: Features) -> list[Array]:
    """The weights go by this order. After adding or renaming a feature, run scripts/train_ranker.py."""
    return [features[name] for name in sorted(features)]


def pair_inputs(candidates: Candidates, inputs: Array, chances: Array) -> Array:
    """The pair's own features, those of its best phrase, and how that phrase stands among the others."""
    pair, count = candidates.pair, len(candidates.target)
    order = order_by(pair, chances)
    starts = run_starts(pair[order])
    best, placed = order[starts], pair[order[starts]]

    owner, words = ranges(candidates.first[best], (candidates.last - candidates.first)[best])
    claims = chances[best][owner]
    size = int(words.max(initial=0)) + 1
    strongest, all_claims = largest_by(words, claims, size), np.bincount(words, claims, size)
    best_of_pair = best[np.searchsorted(placed, pair)]
    is_other = (candidates.first >= candidates.last[best_of_pair]) | (candidates.last <= candidates.first[best_of_pair])
    sentence = candidates.sentence[best]
    of_best = {
        "has phrase": np.ones(len(best)),
        "log chance": np.log(chances[best] + 1e-4) - np.log(1e-4),
        "chance": chances[best],
        "behind rival": np.sqrt(largest_by(owner, strongest[words] - claims, len(best))),
        "rivals in sentence": np.sqrt((np.bincount(sentence, chances[best])[sentence] - chances[best]).clip(min=0)),
        "rivals": np.sqrt(largest_by(owner, all_claims[words] - claims, len(best))),
    }
    width = len(candidates.phrase_features)
    spread = np.zeros((width + len(of_best), count), np.float32)
    spread[:width, placed] = inputs[:width, best]
    spread[width:, placed] = list(of_best.values())
    chance = spread[width + 2]
    page = candidates.page
    standing = {
        "second chance": np.sqrt(largest_by(pair[is_other], chances[is_other], count)),
        "all chances": np.sqrt(np.bincount(pair, chances**2, count)),
        "rank by phrase": np.log1p(rank_within(page, chance)) * spread[width],
        "rank by promise": np.log1p(rank_within(page, candidates.pair_features["promise"])),
        "page's chances": np.log1p(np.bincount(page, chance)[page] - chance + 1e-6),
    }
    return np.vstack([spread, np.array([*_by_name(candidates.pair_features), *standing.values()], np.float32)])
