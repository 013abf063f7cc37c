"""A small neural network with shipped weights, and a correction to it that is fitted to each site."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linkcbr.arrays import Array, Features
from linkcbr.errors import LinkcbrError

NEWTON_STEPS = 3
PULL = 80  # towards the shipped weights
DIRECT_FREEDOM = 0.7  # of the weights for the inputs, against those of the last layer
HOPELESS = -5  # log odds below which a negative example teaches nothing
WELL_LINKED = 0.8  # the share of the expected links below which a site is taken to be unfinished


@dataclass(frozen=True)
class Network:
    """Inputs have a row for each feature and a column for each example. The last row of a layer is its bias."""

    features: tuple[str, ...]  # the name of each row of the inputs
    hidden: Sequence[Array]
    output: Array
    usual: Array  # the mean of each input in training
    direct: Array | None = None  # a site's own weights for the inputs themselves

    @staticmethod
    def from_arrays(arrays: Mapping[str, Array], name: str) -> "Network":
        """The inverse of `arrays`."""
        *hidden, output = (arrays[key] for key in sorted(arrays) if key.removeprefix(f"{name} ").isdigit())
        return Network(tuple(arrays[f"{name} features"].tolist()), hidden, output, arrays[f"{name} usual"])

    def arrays(self, name: str) -> dict[str, Array]:
        """For saving, under keys that begin with `name`."""
        layers = {f"{name} {n}": layer.astype(np.float32) for n, layer in enumerate([*self.hidden, self.output])}
        return layers | {f"{name} features": np.array(self.features), f"{name} usual": self.usual}

    def inputs(self, features: Features) -> Array:
        """The features in the order of the weights. With other features the weights would give nonsense, silently."""
        if odd := features.keys() ^ set(self.features):
            raise LinkcbrError(
                f"the ranker's weights were learnt for other features ({', '.join(sorted(odd))}); "
                "reinstall linkcbr, or after changing a feature, run `python scripts/train_ranker.py`."
            )
        return np.array([features[name] for name in self.features], np.float32)

    def chances(self, features: Features) -> Array:
        """The probability of each example."""
        return logistic(self.log_odds(self.inputs(features)))

    def describe(self, inputs: Array) -> Array:
        """What the last layer sees."""
        for layer in self.hidden:
            inputs = layer[:-1].T @ inputs
            inputs += layer[-1][:, None]
            np.maximum(inputs, 0, out=inputs)
        return inputs

    def log_odds(self, inputs: Array) -> Array:
        shipped = self.output[:-1] @ self.describe(inputs) + self.output[-1]
        return shipped if self.direct is None else shipped + self.direct @ inputs

    def fitted(self, inputs: Array, labels: Array) -> "Network":
        """Logistic regression on a site's own examples, held to the shipped weights.

        On an unfinished site most negative examples are merely missing links. There the weights move less, and the
        shortfall is not learnt, or the sites that lack most links would get the fewest proposals.
        """
        prior = self.log_odds(inputs)
        at = (prior > HOPELESS) | (labels > 0)
        if not at.any():
            return self
        inputs, labels, prior = inputs[:, at], labels[at], prior[at]
        finished = min(1, (labels.sum() + 1) / (logistic(prior).sum() + 1) / WELL_LINKED)
        pull = PULL / finished**3
        mean, scale = inputs.mean(axis=1), DIRECT_FREEDOM / (inputs.std(axis=1) + 0.2)
        seen = np.vstack(
            [(inputs - mean[:, None]) * scale[:, None], self.describe(inputs), np.ones(len(labels), np.float32)]
        )
        change = np.zeros(len(seen), np.float32)
        for _ in range(NEWTON_STEPS):
            chance = logistic(prior + change @ seen) * np.float32(finished)
            error = (chance - labels).astype(np.float32)
            # The floor under the curvature keeps a step short where the network is sure and wrong.
            weighted = seen * np.sqrt(np.maximum(chance * (1 - chance), np.abs(error) / 8))
            curvature = weighted @ weighted.T
            change -= np.linalg.solve(curvature + pull * np.eye(len(change)), seen @ error + pull * change)
        direct = (change[: len(inputs)] * scale).astype(np.float32)
        output = self.output + change[len(inputs) :]
        output[-1] -= direct @ mean
        return replace(self, output=output, direct=direct)


def logistic(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))


def log_odds_of(chances: Array) -> Array:
    """Nothing counts as certain."""
    chances = chances.clip(1e-6, 0.99)
    return np.log(chances / (1 - chances))
