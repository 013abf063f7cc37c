"""A small neural network with shipped weights, and a correction to it that is fitted to each site."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linkcbr.arrays import Array

NEWTON_STEPS = 3
PULL = 80  # towards the shipped weights
DIRECT_FREEDOM = 0.7  # of the weights for the inputs, against those of the last layer
HOPELESS = -5  # log odds below which a negative example teaches nothing
WELL_LINKED = 0.8  # the share of the expected links below which a site is taken to be unfinished


@dataclass(frozen=True)
class Network:
    """Inputs have a row for each feature and a column for each example. The last row of a layer is its bias."""

    hidden: Sequence[Array]
    output: Array
    direct: Array | None = None  # a site's own weights for the inputs themselves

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
            curvature = (seen * np.maximum(chance * (1 - chance), np.abs(error) / 8)) @ seen.T
            change -= np.linalg.solve(curvature + pull * np.eye(len(change)), seen @ error + pull * change)
        direct = (change[: len(inputs)] * scale).astype(np.float32)
        output = self.output + change[len(inputs) :]
        output[-1] -= direct @ mean
        return replace(self, output=output, direct=direct)


def logistic(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
