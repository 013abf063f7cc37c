"""What raised a proposal and what lowered it: the ranker is asked again with one group of evidence made ordinary."""

from dataclasses import replace

import numpy as np

from linkcbr.arrays import Array, Features
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.candidates.groups import Group
from linkcbr.propose.rank.ranker import Ranker


def influences(ranker: Ranker, candidates: Candidates, pair: int, phrase: int | None) -> dict[Group, float]:
    """For each group, how much of the probability is due to it. A "see also" has no `phrase`."""
    usual = dict(zip(ranker.phrases.features, ranker.phrases.usual.tolist(), strict=True))

    def probability(seen: Candidates) -> float:
        phrases, pairs = ranker.link_chances(seen)
        if phrase is None:
            return float(ranker.unplaced(pairs)[pair])
        return float(ranker.placed(seen, phrases, pairs, np.array([phrase]))[0][0])

    def without(group: Group) -> Candidates:
        return replace(
            candidates,
            pair_features=_made_usual(candidates.pair_features, group, np.array([pair]), usual),
            phrase_features=_made_usual(candidates.phrase_features, group, candidates.pair == pair, usual),
        )

    whole = probability(candidates)
    return {group: whole - probability(without(group)) for group in Group}


def _made_usual(features: Features, group: Group, chosen: Array, usual: dict[str, float]) -> Features:
    changed = {name: values.astype(np.float32) for name, values in features.items() if group.has(name)}
    for name, values in changed.items():
        values[chosen] = usual[name]
    return features | changed
