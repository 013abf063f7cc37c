"""Training the two networks that tell hidden links from all other candidates."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from linkcbr.arrays import Array, Features
from linkcbr.propose.candidates.groups import Group
from linkcbr.propose.rank.inputs import pair_inputs, phrase_inputs
from linkcbr.propose.rank.network import Network, logistic
from linkcbr.propose.rank.ranker import Ranker
from training.examples import Examples

BATCH_SIZE = 512


@dataclass(frozen=True)
class Recipe:
    hidden_units: tuple[int, ...] = (48, 24)
    epochs: float = 12
    step_size: float = 0.005
    decay: float = 0.2
    noise: float = 0.45  # added to each input, in standard deviations
    made: float = 0.92  # of the links that an author would want, the share that they did make
    without: tuple[Group, ...] = ()  # for an ablation


class Part(NamedTuple):
    features: Features
    labels: Array
    weights: Array
    chance: Array  # of using each negative example: most are plainly no links


def learn(examples: Sequence[Examples], recipe: Recipe) -> Ranker:
    phrases = train(_phrase_parts(examples), recipe)
    return Ranker(phrases, train(_pair_parts(examples, phrases), recipe))


def _phrase_parts(examples: Sequence[Examples]) -> Iterator[Part]:
    for each in examples:
        found = each.candidates
        chance = np.clip(np.exp(found.phrase_features["rough: log score"].astype(np.float32) / 2), 0.04, 0.6)
        chance = np.where(each.pair_labels[found.pair], 0.5, chance)
        yield Part(phrase_inputs(found), each.phrase_labels, each.pair_weights[found.pair], chance)


def _pair_parts(examples: Sequence[Examples], phrases: Network) -> Iterator[Part]:
    for each in examples:
        found = each.candidates
        chances = phrases.chances(phrase_inputs(found))
        rough = found.pair_features["rough: sqrt pair score"].astype(np.float32) ** 2
        chance = np.clip(10 * np.bincount(found.pair, chances, len(rough)) + rough / 2, 0.05, 1)
        yield Part(pair_inputs(found, chances), each.pair_labels, each.pair_weights, chance)


def train(parts: Iterable[Part], recipe: Recipe) -> Network:
    rng = np.random.default_rng(0)
    names, inputs, labels, weights = _sampled(parts, rng)
    mean, scale = inputs.mean(axis=0, dtype=np.float64), 1 / (inputs[::7].std(axis=0, dtype=np.float64) + 0.05)
    scale *= [not any(kind.has(name) for kind in recipe.without) for name in names]
    inputs -= mean.astype(np.float32)
    inputs *= scale.astype(np.float32)
    layers = _descend(inputs, labels, weights / weights.mean(), (scale > 0) * recipe.noise, recipe, rng)
    first = layers[0][:-1] * scale[:, None]
    layers[0] = np.vstack([first, layers[0][-1] - mean @ first]).astype(np.float32)
    return Network(names, layers[:-1], layers[-1][:, 0], mean.astype(np.float32))


def _sampled(parts: Iterable[Part], rng: np.random.Generator) -> tuple[tuple[str, ...], Array, Array, Array]:
    """The features' names, then a row of inputs, a label and a weight for each example that is used."""
    kept = []
    for features, labels, weights, chance in parts:
        chance = np.where(labels > 0, 1, chance) * np.minimum(3 * weights, 1)
        at = np.flatnonzero(rng.random(len(labels)) < chance)
        inputs = np.array([values[at] for values in features.values()], np.float32).T
        kept.append((inputs, labels[at].astype(np.float32), (weights[at] / chance[at]).astype(np.float32)))
    inputs, labels, weights = map(np.concatenate, zip(*kept, strict=True))
    return tuple(features), np.ascontiguousarray(inputs), labels, weights


def _descend(inputs: Array, labels: Array, weights: Array, noise: Array, recipe: Recipe, rng) -> list[Array]:
    """The layers, by Adam with weight decay."""
    sizes = [inputs.shape[1], *recipe.hidden_units, 1]
    layers = [np.vstack([rng.normal(0, a**-0.5, (a, b)), np.zeros(b)]).astype(np.float32) for a, b in pairwise(sizes)]
    layers[-1][-1] = np.log(np.average(labels, weights=weights) + 1e-6)
    speeds, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    noises = (rng.normal(0, 1, (8 * BATCH_SIZE, sizes[0])) * noise).astype(np.float32)
    steps = max(int(recipe.epochs * len(labels)) // BATCH_SIZE, 2)
    for step in range(1, steps + 1):
        at = rng.integers(len(labels), size=BATCH_SIZE)
        seen = [inputs[at] + noises[rng.integers(7 * BATCH_SIZE) :][:BATCH_SIZE]]
        for layer in layers[:-1]:
            seen.append(np.maximum(seen[-1] @ layer[:-1] + layer[-1], 0))
        chance, is_link = logistic(seen[-1] @ layers[-1][:-1] + layers[-1][-1]), labels[at, None]
        # The slope of the log loss of made * chance: a likely link that is not there may simply be missing.
        error = (1 - chance) * ((1 - is_link) * recipe.made * chance / (1 - recipe.made * chance + 1e-6) - is_link)
        error *= weights[at, None] / BATCH_SIZE
        rate = recipe.step_size * min(step / 200, 1 - step / steps)
        for layer, below, speed, square in reversed(list(zip(layers, seen, speeds, squares, strict=True))):
            slope = np.vstack([below.T @ error, error.sum(axis=0)])
            slope += 1e-12  # or the running means of a dead unit sink to subnormal numbers, which are very slow
            error = (error @ layer[:-1].T) * (below > 0) if below is not seen[0] else error
            speed += 0.1 * (slope - speed)
            square += 0.01 * (slope**2 - square)
            layer[:-1] *= 1 - rate * recipe.decay
            layer -= rate * speed / (np.sqrt(square) + 1e-7)
    return layers
