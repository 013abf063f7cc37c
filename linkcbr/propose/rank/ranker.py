"""From features to probabilities, in two steps.

The first asks of each phrase whether an author would link it to its target. The second asks of each pair whether
the page would link to the target at all, given how its phrases did and how their rivals did.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from linkcbr.arrays import Array, Features, largest_by
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.rank.corrections import obvious_chances, odds_of_oversight, with_odds
from linkcbr.propose.rank.inputs import pair_inputs, phrase_inputs
from linkcbr.propose.rank.network import Network
from linkcbr.propose.rank.training import Truth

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

    def score(self, candidates: Candidates, as_new_text: bool = False) -> Scores:
        """The networks' chances, after the corrections."""
        chances = self.phrases.chances(phrase_inputs(candidates))
        pairs = self.pairs.chances(pair_inputs(candidates, chances))
        chances = np.maximum(chances, obvious_chances(candidates))
        best = largest_by(candidates.pair, chances, len(pairs))
        if not as_new_text:
            chances = with_odds(chances, odds_of_oversight(candidates))
        # A pair's odds shrink as those of its best phrase have.
        still = largest_by(candidates.pair, chances, len(pairs))
        factor = (still * (1 - best) + 1e-9) / (best * (1 - still) + 1e-9)
        return Scores(chances, with_odds(np.maximum(pairs, best), factor).clip(max=SUREST))

    def fitted(self, examples: Sequence[tuple[Candidates, Truth]]) -> "Ranker":
        """To a site's own links."""
        if not examples:
            return self
        of_phrases = [phrase_inputs(candidates) for candidates, _ in examples]
        is_known = np.concatenate([truth.is_known[candidates.pair] for candidates, truth in examples])
        phrases = _fitted(self.phrases, of_phrases, [truth.phrase for _, truth in examples], is_known)

        of_pairs = [pair_inputs(c, phrases.chances(seen)) for (c, _), seen in zip(examples, of_phrases, strict=True)]
        is_known = np.concatenate([truth.is_known for _, truth in examples])
        return Ranker(phrases, _fitted(self.pairs, of_pairs, [truth.pair for _, truth in examples], is_known))

    def save(self, path: Path) -> None:
        """The weights, with the names of the features that they are for."""
        np.savez(path, allow_pickle=False, **self.phrases.arrays("phrases"), **self.pairs.arrays("pairs"))


def _fitted(network: Network, features: list[Features], labels: list[Array], is_known: Array) -> Network:
    inputs = np.hstack([network.inputs(each) for each in features])
    return network.fitted(inputs[:, is_known], np.concatenate(labels)[is_known])


@cache
def shipped_ranker(path: Path = WEIGHTS_FILE) -> Ranker:
    """Before any fit to a site."""
    with np.load(path) as arrays:
        return Ranker(Network.from_arrays(arrays, "phrases"), Network.from_arrays(arrays, "pairs"))
