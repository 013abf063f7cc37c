"""Learn the ranker's shipped weights from folders of HTML.

    python scripts/train_ranker.py SITE_FOLDER...

Each site is copied several times with some of its links turned back into text, and the two networks learn to tell
those links from all other candidates. docs/ranking.md names the sites that the shipped weights come from.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from linkcbr.config import Settings
from linkcbr.evaluate.hiding import without_links
from linkcbr.generators.html import HtmlFolder
from linkcbr.model import Kind, Page
from linkcbr.parallel import in_processes
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.editions import Editions
from linkcbr.propose.index.page_names import title_block
from linkcbr.propose.rank.inputs import pair_inputs, phrase_inputs
from linkcbr.propose.rank.network import Network, logistic
from linkcbr.propose.rank.ranker import WEIGHTS_FILE, Ranker
from linkcbr.propose.rank.training import label
from linkcbr.propose.site_index import SiteIndex
from linkcbr.read.folder import FolderReader
from linkcbr.site import Reach, Site
from linkcbr.sources import Sources
from linkcbr.store.cache import Cache

DRAFT_SHARE, ORPHAN_SHARE, GAP_SHARE = 0.3, 0.1, 0.2
NEW_SHARE, NEW_WEIGHT = 0.2, 3  # of the drafts
UNLINKED_WEIGHT = 0.2  # a page that never had a link says little about what its author would link
WORDS_PER_ROUND = 300_000
# The share of the remaining links that each round keeps, and how many pages: young and tiny sites are learnt too.
ROUNDS = [(1.0, None)] * 5 + [(0.5, None), (0.1, None), (1.0, 30), (0.3, 15), (1.0, 8), (0.0, 8), (0.0, 5), (0.0, 40)]
MADE = 0.92  # of the links that an author would want, the share that they did make
HIDDEN_UNITS = (80, 32)
EPOCHS, STEP_SIZE, BATCH_SIZE, DECAY, NOISE = 12, 0.004, 1024, 0.05, 0.45


@dataclass
class Examples:
    candidates: Candidates
    pair_labels: np.ndarray
    pair_weights: np.ndarray
    phrase_labels: np.ndarray


def read(folder: Path) -> Site:
    reader = FolderReader(HtmlFolder(folder, Sources()), Settings(), Cache(None))
    reader.scan()
    return reader.read()


def excerpt(site: Site, size: int, rng: random.Random) -> Site:
    """A small site: some pages that link to one another, and some that merely stand beside them."""
    names = [name for name, page in site.pages.items() if len(page.text) > 500]
    chosen = {rng.choice(names): None}
    for _ in range(20 * size):
        page = site.pages[rng.choice(list(chosen))]
        linked = [site.resolve(page, link.href).target for link in page.links]
        beside = sorted(names, key=lambda name: name >= page.name)[-3:] if rng.random() < 0.3 else []
        chosen[rng.choice([name for name in linked + beside if name in site.pages] or names)] = None
        if len(chosen) == size:
            break
    return Site({name: site.pages[name] for name in chosen}, base_url=site.base_url)


def begun(page: Page, rng: random.Random) -> Page:
    """The page as if its author had only just started: its heading and first few paragraphs."""
    prose = [index for index, block in enumerate(page.blocks) if block.kind is Kind.PROSE]
    kept = set(prose[: rng.choice([1, 2, 3, 5, 8])])
    if not kept:
        return page
    kept.add(title_block(page))
    blocks = [block if i in kept else replace(block, kind=Kind.TEMPLATE) for i, block in enumerate(page.blocks)]
    links = [link for link in page.links if link.block in kept]
    return replace(page, blocks=tuple(blocks), links=tuple(links), anchors=(), navigation=())


def one_round(site: Site, keep: float, rng: random.Random) -> Iterator[Examples]:
    drafts = {name for name in site.pages if rng.random() < DRAFT_SHARE}
    orphans = {name for name in site.pages if rng.random() < ORPHAN_SHARE}
    new = {name for name in sorted(drafts) if rng.random() < NEW_SHARE}
    site = without_links(site, lambda _, found: found.target in new)
    site.pages.update({name: begun(site.pages[name], rng) for name in sorted(new)})
    bare = {name for name in sorted(drafts) if rng.random() < 0.5}  # these lose their outside links too
    chance_hidden = 1 - keep * (1 - GAP_SHARE)
    luck: dict[tuple[str, str], float] = {}

    def is_hidden(page, found):
        if found.target == page.name or found.reach not in (Reach.PAGE, Reach.OUTSIDE):
            return False
        if page.name in (drafts if found.reach is Reach.PAGE else bare) or found.target in orphans:
            return True
        return luck.setdefault((page.name, found.target), rng.random()) < chance_hidden

    hidden = without_links(site, is_hidden)
    edition, pages = max(Editions(hidden, None).pages.items(), key=lambda item: len(item[1]))
    index = SiteIndex(hidden, pages, edition, Settings(), now=0)
    graph = index.graph
    is_orphan = np.array([name in orphans for name in graph.names])
    share = WORDS_PER_ROUND / (index.targets.prose_size.sum() + 1)
    for indexed in index.batches:
        corpus = indexed.batch.corpus
        whole = [index.template.strip(site.pages.get(page.name, page)) for page in corpus.pages]
        truth = Batch(corpus, indexed.batch.numbers, [graph.edges_of(site, page) for page in whole], graph)
        is_draft = np.array([page.name in drafts for page in whole])
        rows = np.flatnonzero(
            [page.name and rng.random() < share * (2 if page.name in drafts else 0.6) for page in whole]
        )
        if not len(rows):
            continue
        found = index.candidates(indexed, rows)
        labels = label(found, indexed.mentions, truth, corpus.place([page.links for page in whole]))
        # A link that was hidden only by luck stands for those that were not, so that odds are those of a new page.
        is_bare = np.array([page.name in bare for page in whole])
        surely = np.where(found.target < graph.page_count, is_draft[found.page], is_bare[found.page])
        weights = np.where((labels.pair > 0) & ~surely & ~is_orphan[found.target], 1 / chance_hidden, 1.0)
        weights *= np.where(is_draft[found.page], 1, 0.5) * labels.is_known
        inside = truth.prose.where(truth.prose.columns < graph.page_count)
        weights *= np.where(inside.row_counts[found.page] > 0, 1, UNLINKED_WEIGHT)
        weights *= np.where(np.array([page.name in new for page in whole])[found.page], NEW_WEIGHT, 1)
        yield Examples(found, labels.pair, weights.astype(np.float32), labels.phrase)


def examples_of(folder: Path) -> list[Examples]:
    site, rng, examples = read(folder), random.Random(0), []
    for keep, size in ROUNDS:
        for _ in range(3 if size else 1):
            examples += one_round(excerpt(site, size, rng) if size else site, keep, rng)
    links = sum(float(each.pair_weights @ each.pair_labels) for each in examples)
    for each in examples:
        each.pair_weights *= (3000 / links) ** 0.7  # a large site counts for more, but not by much
        for features in (each.candidates.pair_features, each.candidates.phrase_features):
            features.update({name: values.astype(np.float16) for name, values in features.items()})
    print(f"{folder}: {sum(len(each.phrase_labels) for each in examples):,} phrases, {links:,.0f} links", flush=True)
    return examples


def train(parts: Iterator[tuple[dict, np.ndarray, np.ndarray, np.ndarray]], seed: int = 0) -> Network:
    """From inputs, labels, weights and the chance of keeping each example, by Adam with weight decay."""
    rng = np.random.default_rng(seed)
    kept = []
    for features, labels, weights, chance in parts:
        inputs = np.array(list(features.values()), np.float32)
        chance = np.where(labels > 0, 1, chance)
        at = (rng.random(len(labels)) < chance) & (weights > 0)
        kept.append((inputs[:, at].T, labels[at], (weights / chance)[at]))
    inputs, labels, weights = (np.concatenate(column).astype(np.float32) for column in zip(*kept, strict=True))
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.05
    inputs -= mean
    inputs /= spread
    weights /= weights.mean()
    sizes = [inputs.shape[1], *HIDDEN_UNITS, 1]
    layers = [np.vstack([rng.normal(0, a**-0.5, (a, b)), np.zeros(b)]).astype(np.float32) for a, b in pairwise(sizes)]
    layers[-1][-1] = -4
    speeds, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    noise = rng.normal(0, NOISE, (2 * BATCH_SIZE, inputs.shape[1])).astype(np.float32)
    steps = EPOCHS * len(labels) // BATCH_SIZE
    for step in range(1, steps + 1):
        at = rng.integers(len(labels), size=BATCH_SIZE)
        seen = [inputs[at] + noise[rng.integers(BATCH_SIZE) :][:BATCH_SIZE]]
        for layer in layers[:-1]:
            seen.append(np.maximum(seen[-1] @ layer[:-1] + layer[-1], 0))
        chance, is_link = logistic(seen[-1] @ layers[-1][:-1] + layers[-1][-1]), labels[at, None]
        # The slope of the log loss of MADE * chance: a likely link that is not there may simply be missing.
        error = (1 - chance) * ((1 - is_link) * MADE * chance / (1 - MADE * chance + 1e-6) - is_link)
        error *= weights[at, None] / BATCH_SIZE
        rate = STEP_SIZE * min(step / 200, 1 - step / steps)
        for layer, below, speed, square in reversed(list(zip(layers, seen, speeds, squares, strict=True))):
            slope = np.vstack([below.T @ error, error.sum(axis=0)])
            error = (error @ layer[:-1].T) * (below > 0) if below is not seen[0] else error
            speed += 0.1 * (slope - speed)
            square += 0.01 * (slope**2 - square)
            layer[:-1] *= 1 - rate * DECAY
            layer -= rate * speed / (np.sqrt(square) + 1e-7)
    first = layers[0][:-1] / spread[:, None]
    layers[0] = np.vstack([first, layers[0][-1] - mean @ first])
    return Network(tuple(features), layers[:-1], layers[-1][:, 0])


def learn(examples: list[Examples]) -> Ranker:
    def phrase_examples():
        for each in examples:
            found = each.candidates
            # A phrase of a linked pair keeps that pair's weight only if it is the link.
            weights = each.pair_weights[found.pair]
            chance = np.clip(np.exp(found.phrase_features["log rough score"].astype(np.float32) / 2), 0.05, 1)
            yield phrase_inputs(found), each.phrase_labels, weights, np.where(each.pair_labels[found.pair], 0.5, chance)

    def pair_examples():
        for each in examples:
            chances = phrases.chances(phrase_inputs(each.candidates))
            best = np.bincount(each.candidates.pair, chances, len(each.pair_labels))
            chance = np.clip(
                10 * best + each.candidates.pair_features["sqrt rough pair score"].astype(np.float32) ** 2, 0.1, 1
            )
            yield pair_inputs(each.candidates, chances), each.pair_labels, each.pair_weights, chance

    phrases = train(phrase_examples())
    return Ranker(phrases, train(pair_examples()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    arguments = parser.parse_args()
    learn([each for found in in_processes(examples_of, arguments.folders) for each in found]).save(arguments.out)


if __name__ == "__main__":
    main()
