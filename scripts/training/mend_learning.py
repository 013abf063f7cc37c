"""Training the network that ranks places for `mend`, and measuring it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from linkcbr.mend.mender import SURE
from linkcbr.mend.ranker import best, softmax
from linkcbr.propose.rank.network import Network
from training.broken_links import KINDS
from training.mend_examples import Examples

MEMBERS, HIDDEN_UNITS = 3, (64, 32)
REAL_WEIGHT = 2  # of an address that a link really had, as there are few
EPOCHS, STEP_SIZE, BATCH_SIZE, DECAY, NOISE = 15, 0.004, 64, 0.1, 0.3


def train(examples: Examples) -> Network:
    """The mean of several networks' scores, as one wide network. Single ones differ much on rare kinds of link."""
    members = [_train_one(examples, seed) for seed in range(MEMBERS)]
    firsts, seconds = zip(*(member.hidden for member in members), strict=True)
    gap = np.zeros_like(seconds[0][:-1])
    apart = np.block([[second[:-1] if second is own else gap for second in seconds] for own in seconds])
    hidden = [np.hstack(firsts), np.vstack([apart, np.hstack([second[-1] for second in seconds])])]
    output = np.append(np.hstack([member.output[:-1] for member in members]) / MEMBERS, np.float32(0))
    return Network(examples.names, hidden, output, members[0].usual)


def _train_one(examples: Examples, seed: int) -> Network:
    """Adam on the log loss of the right place plus that of the right page, with noise on the inputs."""
    rng, inputs = np.random.default_rng(seed), examples.inputs
    is_missing = ~examples.is_page.any(axis=1, keepdims=True)
    is_page = np.hstack([examples.is_page, is_missing])
    is_place = np.where(
        examples.is_place.any(axis=1, keepdims=True), np.pad(examples.is_place, ((0, 0), (0, 1))), is_page
    )
    sample = inputs[:: len(inputs) // 3000 + 1].reshape(-1, inputs.shape[2]).astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 0.1
    sizes = [inputs.shape[2], *HIDDEN_UNITS, 1]
    layers = [np.vstack([rng.normal(0, a**-0.5, (a, b)), np.zeros(b)]).astype(np.float32) for a, b in pairwise(sizes)]
    speeds, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    rows = BATCH_SIZE * inputs.shape[1]
    noise = (rng.normal(0, NOISE, (4 * rows, inputs.shape[2])) - mean / spread).astype(np.float32)
    steps, padding = EPOCHS * len(inputs) // BATCH_SIZE, _padding(examples)
    real = np.flatnonzero(examples.kind == KINDS.index("outdated"))
    drawn = np.append(np.arange(len(inputs)), np.repeat(real, REAL_WEIGHT - 1))
    for step in range(1, steps + 1):
        at = rng.choice(drawn, BATCH_SIZE)
        seen = [inputs[at].reshape(rows, -1).astype(np.float32) / spread + noise[rng.integers(3 * rows) :][:rows]]
        for layer in layers[:-1]:
            seen.append(np.maximum(seen[-1] @ layer[:-1] + layer[-1], 0))
        chances = softmax((seen[-1] @ layers[-1][:-1]).reshape(BATCH_SIZE, -1) + padding[at])
        wanted = [(chances + 1e-12) * right[at] for right in (is_place, is_page)]
        error = (2 * chances - sum(each / each.sum(axis=1, keepdims=True) for each in wanted)).reshape(rows, 1)
        rate = STEP_SIZE * min(step / 200, 1 - step / steps)
        for layer, below, speed, square in reversed(list(zip(layers, seen, speeds, squares, strict=True))):
            slope = np.vstack([below.T @ error, error.sum(axis=0)])
            error = (error @ layer[:-1].T) * (below > 0) if below is not seen[0] else error
            speed += 0.1 * (slope - speed)
            square += 0.01 * (slope**2 - square)
            layer[:-1] *= 1 - rate * DECAY
            layer -= rate * speed / (np.sqrt(square) + 1e-4)
    first = layers[0][:-1] / spread[:, None]
    layers[0] = np.vstack([first, layers[0][-1] - mean @ first])
    return Network(examples.names, layers[:-1], layers[-1][:, 0], mean)


def _padding(examples: Examples) -> np.ndarray:
    """Added to the scores, this rules out the candidates that only fill a row."""
    return np.where(examples.inputs[:, :, examples.names.index("site size")] == 0, -99, 0).astype(np.float32)


def outcomes(network: Network, examples: Examples) -> dict[str, np.ndarray]:
    """For each question."""
    inputs = examples.inputs.reshape(-1, len(examples.names)).T.astype(np.float32)
    chances = softmax(network.log_odds(inputs).reshape(len(examples.kind), -1) + _padding(examples))[:, :-1]
    offered = np.array(
        [(row or [0]) + (row or [0])[:1] * (3 - len(row or [0])) for row in best(chances, examples.page, 3)]
    )
    is_page, is_place, chance = (
        np.take_along_axis(a, offered, 1) for a in (examples.is_page, examples.is_place, chances)
    )
    return {
        "kind": examples.kind,
        "page first": is_page[:, 0],
        "page in three": is_page.any(axis=1),
        "place first": is_place[:, 0],
        "place in three": is_place.any(axis=1),
        "shortlisted": examples.is_place.any(axis=1),
        "sure": chance[:, 0] >= SURE,
        "sure and right": (chance[:, 0] >= SURE) & is_place[:, 0],
        "sure, wrong page": (chance[:, 0] >= SURE) & ~is_page[:, 0],
        "no place, probably": np.sort(chances, axis=1)[:, -3:].sum(axis=1) < 0.5,
        "probability": chance[:, 0],
    }


def report(sites: Sequence[dict[str, np.ndarray]]) -> None:
    """Means over the sites with ten or more questions of a kind, and then the calibration over all questions."""
    figures = list(sites[0])[1:-1]
    print("kind", "sites", *figures, sep=" | ")
    for number, kind in enumerate(KINDS):
        rows = [
            [site[name][at].mean() for name in figures] for site in sites if (at := site["kind"] == number).sum() > 9
        ]
        print(kind, len(rows), *(f"{mean:.3f}" for mean in (np.mean(rows, axis=0) if rows else ())), sep=" | ")
    chance, is_right = (np.concatenate([site[name] for site in sites]) for name in ("probability", "place first"))
    for low, high in pairwise([0, 0.2, 0.4, 0.6, 0.8, 0.9, 1.01]):
        at = (chance >= low) & (chance < high)
        print(f"from {low}: {at.sum()} first choices, said {chance[at].mean():.2f}, right {is_right[at].mean():.2f}")
