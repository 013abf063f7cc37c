"""Learn the weights by which `linkcbr mend` ranks places, or measure them on sites that were left out.

    python scripts/train_mender.py SITES_FOLDER --repositories CLONES [--leave-out]

SITES_FOLDER has the sites of scripts/training_sites.toml, and CLONES a git clone of each repository as owner+name.
Links are emptied and broken on each site, and the network learns to find their places again. docs/mend.md has more.
"""

import argparse
import random
import tomllib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from break_links import KINDS, Breaker
from former_links import former_links

import linkcbr
from linkcbr.config import Settings
from linkcbr.mend.features import SHORTLIST
from linkcbr.mend.index import PlaceIndex
from linkcbr.mend.mender import SURE
from linkcbr.mend.ranker import NAME, WEIGHTS, best, network_inputs, shortlists, softmax
from linkcbr.model import Page
from linkcbr.parallel import in_processes
from linkcbr.propose.engine import Engine
from linkcbr.propose.index.editions import Editions
from linkcbr.propose.rank.network import Network
from linkcbr.site import Site

MOST_CHARACTERS = 2_000_000  # of one copy of a site
ROUNDS = (None, None, 25, 10, 5)  # pages in each copy: small sites are learnt too
# The most questions of each kind from one copy. They set how often the network expects each.
MOST = {"empty": 130, "outside": 6, "outdated": 70, "moved": 14, "renamed": 12, "mistyped": 14, "gone": 24}
HIDDEN_UNITS = (64, 32)
EPOCHS, STEP_SIZE, BATCH_SIZE, DECAY, NOISE = 10, 0.004, 64, 0.1, 0.25


class Examples(NamedTuple):
    """Each array has a row for each question, and `inputs` and the rest a column for each candidate."""

    names: tuple[str, ...]
    kind: np.ndarray
    inputs: np.ndarray
    page: np.ndarray
    is_place: np.ndarray
    is_page: np.ndarray


def excerpt(site: Site, size: int | None, rng: random.Random) -> dict[str, Page]:
    """Neighbouring pages of the largest edition."""
    pages = max(Editions(site, None).pages.values(), key=len)
    start, kept, room = rng.randrange(len(pages)), {}, MOST_CHARACTERS
    for page in (pages[start:] + pages[:start])[:size]:
        if (room := room - len(page.text)) < 0 and len(kept) > 20:
            break
        kept[page.name] = page
    return kept


def one_round(whole: Site, size: int | None, former: dict[str, list[str]], rng: random.Random) -> Iterator[Examples]:
    breaker = Breaker(whole, excerpt(whole, size, rng), former, rng)
    broken = list(breaker.asked())
    broken = [each for kind in KINDS for each in [each for each in broken if each.kind == kind][: MOST[kind]]]
    engine = Engine(breaker.site, Settings(), now=0)
    if not broken or not engine.editions.pages:
        return
    edition = max(engine.editions.pages, key=lambda each: len(engine.editions.pages[each]))
    dead = [(each.question.old, each.question.words) for each in breaker.broken if each.question.old]
    index = PlaceIndex(engine.index(edition), dead)
    numbers, left = index.site.graph.numbers, iter(broken)
    for asked, found in shortlists(index, [each.question for each in broken], breaker.site.pages):
        own = [next(left) for _ in asked]
        page = np.array([numbers.get(each.right.target, -1) if each.right else -1 for each in own])
        place = [
            index.places.number(n, each.right.fragment) if n >= 0 else -1 for n, each in zip(page, own, strict=True)
        ]
        inputs, pages = network_inputs(found.features), index.places.page[found.places]
        stacked = np.stack(list(inputs.values()), axis=2).astype(np.float16)
        is_place, is_page = found.places == np.array(place)[:, None], pages == page[:, None]
        kinds = np.array([KINDS.index(each.kind) for each in own])
        yield Examples(tuple(inputs), kinds, *map(_padded, (stacked, pages, is_place, is_page), (1, 0, 0, 0)))


def _padded(columns: np.ndarray, last: int) -> np.ndarray:
    """A tiny site has too few candidates. Zeros are put in before the `last` columns."""
    end = columns.shape[1] - last
    gap = np.zeros((len(columns), SHORTLIST - end, *columns.shape[2:]), columns.dtype)
    return np.concatenate([columns[:, :end], gap, columns[:, end:]], axis=1)


def examples_of(site: Site, former: dict[str, list[str]]) -> list[Examples]:
    rng = random.Random(0)
    return [each for size in ROUNDS for each in one_round(site, size, former, rng)]


def joined(parts: Sequence[Examples]) -> Examples:
    return Examples(parts[0].names, *map(np.concatenate, list(zip(*parts, strict=True))[1:]))


def train(examples: Examples, seed: int = 0) -> Network:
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
    for step in range(1, steps + 1):
        at = rng.integers(len(inputs), size=BATCH_SIZE)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sites", type=Path)
    parser.add_argument("--repositories", type=Path, required=True)
    parser.add_argument("--leave-out", action="store_true", help="measure on every third site, and save nothing")
    arguments = parser.parse_args()
    listed = tomllib.loads(Path(__file__).with_name("training_sites.toml").read_text("utf-8"))

    def of_site(name: str) -> list[Examples]:
        entry, former = listed[name], {}
        site = linkcbr.Assistant(
            arguments.sites / name / entry.get("project", ""), settings=Settings(), cache=False
        ).site
        if "repository" in entry and not entry.get("built"):
            clone = arguments.repositories / entry["repository"].replace("/", "+")
            former = former_links(clone, entry["commit"], {Path(page).stem for page in site.pages})
        return examples_of(site, former)

    sites = [joined(parts) for parts in in_processes(of_site, list(listed)) if parts]
    if arguments.leave_out:
        network = train(joined([site for number, site in enumerate(sites) if number % 3]))
        report([outcomes(network, site) for site in sites[::3]])
    else:
        np.savez_compressed(Path(linkcbr.__file__).parent / WEIGHTS, **train(joined(sites)).arrays(NAME))


if __name__ == "__main__":
    main()
