"""From features to probabilities, in three steps.

The first asks of each phrase whether an author would link it to its target. The second asks of each pair whether
the page would link to the target at all, given how its phrases did and how their rivals did. The third asks of the
likely phrases whether an editor would find the link worth adding.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from linkcbr.arrays import Array, Features, largest_by
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.rank.corrections import obvious_chances, with_worth
from linkcbr.propose.rank.inputs import pair_inputs, phrase_inputs, worth_inputs
from linkcbr.propose.rank.network import Network
from linkcbr.propose.rank.training import Truth

SUREST = 0.99
MIN_SHARE = 0.1  # of the pair's probability; with less, the link is likely but these are not its words
WORDS_WEIGHT = 0.25  # how much the chance of its very words counts in a proposal, against that of its pair
UNPLACED_SHARE = 0.6  # on sites left out of training, pairs without a phrase were linked half as often as predicted
WEIGHTS_FILE = Path(__file__).parents[2] / "data" / "ranker.npz"


@dataclass(frozen=True)
class Scores:
    pair: Array  # the probability of each pair as a "see also"
    placed: Array  # and of each phrase as its pair's link; 0 if these are not its words
    preference: Array  # by which one of a pair's phrases is chosen


@dataclass(frozen=True)
class Ranker:
    phrases: Network
    pairs: Network
    worth: Network | None = None  # None while it is being trained

    def score(self, candidates: Candidates, as_new_text: bool = False) -> Scores:
        """`as_new_text`, nobody has gone over the pages for links yet, whatever links they have."""
        phrases, pairs = self.link_chances(candidates)
        fitting = np.flatnonzero(phrases >= MIN_SHARE * pairs[candidates.pair])
        placed = np.zeros(len(phrases))
        placed[fitting] = self.placed(candidates, phrases, pairs, fitting, as_new_text)
        # A link that is not worth its words must not come back as a "see also".
        best = largest_by(candidates.pair, placed, len(pairs))
        return Scores(self.unplaced(np.where(best > 0, best, pairs)), placed, phrases)

    def link_chances(self, candidates: Candidates) -> tuple[Array, Array]:
        """For each phrase and each pair, the chance that an author who is linking the page makes the link."""
        phrases = self.phrases.chances(phrase_inputs(candidates))
        pairs = self.pairs.chances(pair_inputs(candidates, phrases))
        phrases = np.maximum(phrases, obvious_chances(candidates))
        return phrases, np.maximum(pairs, largest_by(candidates.pair, phrases, len(pairs)))

    def placed(
        self, candidates: Candidates, phrases: Array, pairs: Array, chosen: Array, as_new_text: bool = False
    ) -> Array:
        """From `link_chances`, the probability of the `chosen` phrases."""
        worth = np.zeros(len(chosen))
        if self.worth is not None:
            worth = self.worth.log_odds(self.worth.inputs(worth_inputs(candidates, phrases, pairs, chosen)))
        pair = candidates.pair[chosen]
        chances = pairs[pair] ** (1 - WORDS_WEIGHT) * phrases[chosen] ** WORDS_WEIGHT
        return with_worth(chances, worth, candidates, pair, as_new_text).clip(max=SUREST)

    @staticmethod
    def unplaced(pairs: Array) -> Array:
        """The probability of each pair as a "see also"."""
        return UNPLACED_SHARE * pairs.clip(max=SUREST)

    def fitted(self, examples: Sequence[tuple[Candidates, Truth]]) -> "Ranker":
        """To a site's own links."""
        if not examples:
            return self
        of_phrases = [phrase_inputs(candidates) for candidates, _ in examples]
        is_known = np.concatenate([truth.is_known[candidates.pair] for candidates, truth in examples])
        phrases = _fitted(self.phrases, of_phrases, [truth.phrase for _, truth in examples], is_known)

        of_pairs = [pair_inputs(c, phrases.chances(seen)) for (c, _), seen in zip(examples, of_phrases, strict=True)]
        is_known = np.concatenate([truth.is_known for _, truth in examples])
        pairs = _fitted(self.pairs, of_pairs, [truth.pair for _, truth in examples], is_known)
        return replace(self, phrases=phrases, pairs=pairs)

    def save(self, path: Path) -> None:
        """The weights, with the names of the features that they are for."""
        arrays = [network.arrays(name) for name, network in vars(self).items() if network]
        np.savez(path, allow_pickle=False, **{key: array for each in arrays for key, array in each.items()})


def _fitted(network: Network, features: list[Features], labels: list[Array], is_known: Array) -> Network:
    inputs = np.hstack([network.inputs(each) for each in features])
    return network.fitted(inputs[:, is_known], np.concatenate(labels)[is_known])


@cache
def shipped_ranker(path: Path = WEIGHTS_FILE) -> Ranker:
    """Before any fit to a site."""
    with np.load(path) as arrays:
        return Ranker(*(Network.from_arrays(arrays, name) for name in ("phrases", "pairs", "worth")))
