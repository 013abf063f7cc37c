"""What each of the ranker's two networks sees."""

import numpy as np

from linkcbr.arrays import Array, Features, largest_by, order_by, ranges, rank_within, run_starts
from linkcbr.propose.candidates.candidates import Candidates


def phrase_inputs(candidates: Candidates) -> Features:
    """Each phrase's own features, and those of its pair."""
    of_pairs = {name: values[candidates.pair] for name, values in candidates.pair_features.items()}
    return candidates.phrase_features | of_pairs


def pair_inputs(candidates: Candidates, chances: Array) -> Features:
    """Each pair's own features, those of its best phrase, and how that phrase compares with the others."""
    order = order_by(candidates.pair, chances)
    best = order[run_starts(candidates.pair[order])]
    of_best = {name: values[best] for name, values in candidates.phrase_features.items()}
    of_best |= _against_rivals(candidates, chances, best)
    by_pair = np.zeros((len(of_best), len(candidates.target)), np.float32)  # 0 for a pair without a phrase
    by_pair[:, candidates.pair[best]] = list(of_best.values())
    features = dict(zip(of_best, by_pair, strict=True)) | candidates.pair_features
    return features | _of_other_phrases(candidates, chances, best) | _among_pairs(candidates.page, features)


def _against_rivals(candidates: Candidates, chances: Array, best: Array) -> Features:
    """For each pair's best phrase: its chance, and those of other pairs that want its words or its sentence."""
    chance, sentence = chances[best], candidates.sentence[best]
    owner, words = ranges(candidates.first[best], (candidates.last - candidates.first)[best])
    claims, size = chance[owner], int(words.max(initial=0)) + 1
    strongest, all_claims = largest_by(words, claims, size), np.bincount(words, claims, size)
    return {
        "has phrase": np.ones(len(best)),
        "log chance": np.log(chance + 1e-4) - np.log(1e-4),
        "chance": chance,
        "sqrt behind rival": np.sqrt(largest_by(owner, strongest[words] - claims, len(best))),
        "sqrt rivals in sentence": np.sqrt((np.bincount(sentence, chance)[sentence] - chance).clip(min=0)),
        "sqrt rivals": np.sqrt(largest_by(owner, all_claims[words] - claims, len(best))),
    }


def _of_other_phrases(candidates: Candidates, chances: Array, best: Array) -> Features:
    pair, count = candidates.pair, len(candidates.target)
    its_best = best[np.searchsorted(pair[best], pair)]
    is_elsewhere = (candidates.first >= candidates.last[its_best]) | (candidates.last <= candidates.first[its_best])
    return {
        "sqrt second chance": np.sqrt(largest_by(pair[is_elsewhere], chances[is_elsewhere], count)),
        "sqrt all chances": np.sqrt(np.bincount(pair, chances**2, count)),
    }


def _among_pairs(page: Array, features: Features) -> Features:
    """How each pair compares with the other pairs of its page."""
    chance = features["chance"]
    return {
        "log1p rank by phrase": np.log1p(rank_within(page, chance)) * features["has phrase"],
        "log1p rank by rough score": np.log1p(rank_within(page, features["rough: sqrt pair score"])),
        "log1p page's chances": np.log1p(np.bincount(page, chance)[page] - chance + 1e-6),
    }


def worth_inputs(candidates: Candidates, chances: Array, pair_chances: Array, chosen: Array) -> Features:
    """For the `chosen` phrases: their features, and what the two networks made of them."""
    pair = candidates.pair[chosen]
    features = {name: values[chosen] for name, values in candidates.phrase_features.items()}
    features |= {name: values[pair] for name, values in candidates.pair_features.items()}
    return features | {
        "log chance": np.log(chances[chosen] + 1e-3),
        "log pair's chance": np.log(pair_chances[pair] + 1e-3),
    }
