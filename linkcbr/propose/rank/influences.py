"""What raised a proposal and what lowered it: the ranker is asked again with some of the evidence made ordinary."""

from collections.abc import Set
from dataclasses import replace

import numpy as np

from linkcbr.arrays import Array, Features
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.candidates.groups import Group
from linkcbr.propose.rank.network import log_odds_of, logistic
from linkcbr.propose.rank.ranker import Ranker


def influences(ranker: Ranker, candidates: Candidates, pair: int, phrase: int | None) -> dict[Group, float]:
    """For each group, how much of the probability is due to it. A "see also" has no `phrase`.

    It is the mean of what is lost without the group, and what is gained by it alone. By the first alone, nothing
    would seem to matter for a sure proposal, as any one group can be spared there. Both are measured in log odds,
    since a probability hardly moves near 0 or 1, and are then scaled to the whole change in probability.
    """
    usual = dict(zip(ranker.phrases.features, ranker.phrases.usual.tolist(), strict=True))

    def odds(seen: Candidates) -> Array:
        phrases, pairs = ranker.link_chances(seen)
        if phrase is None:
            return log_odds_of(ranker.unplaced(pairs)[pair])
        return log_odds_of(ranker.placed(seen, phrases, pairs, np.array([phrase]))[0])

    def without(groups: Set[Group]) -> Candidates:
        return replace(
            candidates,
            pair_features=_made_usual(candidates.pair_features, groups, np.array([pair]), usual),
            phrase_features=_made_usual(candidates.phrase_features, groups, candidates.pair == pair, usual),
        )

    whole, nothing = odds(candidates), odds(without(set(Group)))
    between = logistic(np.linspace(nothing, whole))
    slope = np.mean(between * (1 - between))
    lost = {group: whole - odds(without({group})) for group in Group}
    gained = {group: odds(without(set(Group) - {group})) - nothing for group in Group}
    return {group: float(slope * (lost[group] + gained[group]) / 2) for group in Group}


def _made_usual(features: Features, groups: Set[Group], chosen: Array, usual: dict[str, float]) -> Features:
    changed = {name: values.astype(np.float32) for name, values in features.items() if name.partition(":")[0] in groups}
    for name, values in changed.items():
        values[chosen] = usual[name]
    return features | changed
