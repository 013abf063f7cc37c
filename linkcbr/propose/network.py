"""A small neural network with shipped weights, whose last layer is fitted again to each site."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linkcbr.arrays import Array

NEWTON_STEPS = 3


@dataclass(frozen=True)
class Network:
    """Inputs have a row for each feature and a column for each example. The last row of a layer is its bias."""

    hidden: Sequence[Array]
    output: Array

    def describe(self, inputs: Array) -> Array:
        """What the last layer sees."""
        for layer in self.hidden:
            inputs = layer[:-1].T @ inputs
            inputs += layer[-1][:, None]
            np.maximum(inputs, 0, out=inputs)
        return inputs

    def log_odds(self, inputs: Array) -> Array:
        return np.asarray(self.output[:-1] @ self.describe(inputs) + self.output[-1])

    def fitted(self, inputs: Array, labels: Array, pull: float) -> "Network":
        """Logistic regression on a site's own examples, held to the shipped weights with the strength `pull`."""
        seen = np.vstack([self.describe(inputs), np.ones(len(labels), np.float32)])
        output = self.output.astype(np.float64)
        for _ in range(NEWTON_STEPS):
            chance = logistic(output.astype(np.float32) @ seen)
            slope = seen @ (chance - labels).astype(np.float32) + pull * (output - self.output)
            # The floor under the curvature keeps a step short where the network is sure and wrong.
            curvature = (
                seen * np.maximum(chance * (1 - chance), np.abs(chance - labels) / 8).astype(np.float32)
            ) @ seen.T
            output -= np.linalg.solve(curvature + pull * np.eye(len(output)), slope)
        return replace(self, output=output.astype(np.float32))


def logistic(log_odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-30, 30))))
