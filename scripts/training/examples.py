"""Examples from one site: copies of it with some links turned back into text, and the candidates that they get."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from linkcbr.config import Settings
from linkcbr.evaluate.hiding import without_links
from linkcbr.model import Kind, Page
from linkcbr.propose.candidates.candidates import Candidates
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.editions import Editions
from linkcbr.propose.index.lexicon import Lexicon
from linkcbr.propose.index.page_names import title_block
from linkcbr.propose.rank.training import label
from linkcbr.propose.site_index import SiteIndex
from linkcbr.site import Reach, Site

DRAFT_SHARE, ORPHAN_SHARE, GAP_SHARE = 0.3, 0.12, 0.2
NEW_SHARE, NEW_WEIGHT = 0.15, 2  # of the drafts
UNLINKED_WEIGHT = 0.1  # a page that never had a link says little about what its author would link
WORDS_PER_ROUND = 200_000
SITE_LINKS = 2000  # a site with more links than this counts for more, and one with fewer for less, but not by much
# The share of the remaining links that each round keeps, and how many pages: young and tiny sites are learnt too.
ROUNDS = [(1.0, None)] * 3 + [(0.15, None), (1.0, 30), (0.3, 15), (1.0, 8), (0.0, 6), (0.0, 30)]


@dataclass
class Examples:
    candidates: Candidates
    pair_labels: np.ndarray
    pair_weights: np.ndarray
    phrase_labels: np.ndarray


def index_of(site: Site, lexicon: Lexicon) -> SiteIndex:
    """Of the site's largest edition."""
    edition, pages = max(Editions(site, None).pages.items(), key=lambda item: len(item[1]))
    return SiteIndex(site, pages, edition, Settings(), now=0, lexicon=lexicon)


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


def one_round(site: Site, keep: float, lexicon: Lexicon, rng: random.Random) -> Iterator[Examples]:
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
    index = index_of(hidden, lexicon)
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
        yield Examples(halved(found), labels.pair, weights.astype(np.float32), labels.phrase)


def examples_of(site: Site, lexicon: Lexicon) -> list[Examples]:
    rng, examples = random.Random(0), []
    for keep, size in ROUNDS:
        examples += one_round(excerpt(site, size, rng) if size else site, keep, lexicon, rng)
    links = sum(float(each.pair_weights @ each.pair_labels) for each in examples)
    for each in examples:
        each.pair_weights *= (SITE_LINKS / (links + SITE_LINKS / 4)) ** 0.6
    return examples


def halved(found: Candidates) -> Candidates:
    """In half the precision, as the candidates of all sites are kept at once."""
    for features in (found.pair_features, found.phrase_features):
        features.update({name: values.astype(np.float16) for name, values in features.items() if values.itemsize > 2})
    return found
