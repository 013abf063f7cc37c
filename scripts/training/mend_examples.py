"""Questions about broken and empty links, with their candidates and their right answers."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from linkcbr.config import Settings
from linkcbr.mend.features import SHORTLIST
from linkcbr.mend.index import PlaceIndex
from linkcbr.mend.ranker import network_inputs, shortlists
from linkcbr.model import Page
from linkcbr.propose.engine import Engine
from linkcbr.propose.index.editions import Editions
from linkcbr.site import Site
from training.broken_links import KINDS, Breaker
from training.former_links import Former

MOST_CHARACTERS = 2_000_000  # of one copy of a site
ROUNDS = (None, None, 25, 10, 6, 4, 4, 3)  # pages in each copy: small sites are learnt too
# The most questions of each kind from one copy. They set how often the network expects each.
MOST = {
    "empty": 130, "outside": 6, "outdated": 70, "moved": 16, "renamed": 12, "reorganised": 14, "mistyped": 12,
    "gone": 16, "removed": 4,
}  # fmt: skip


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


def one_round(whole: Site, size: int | None, former: Former, rng: random.Random) -> Iterator[Examples]:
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


def examples_of(site: Site, former: Former) -> list[Examples]:
    rng = random.Random(0)
    return [each for size in ROUNDS for each in one_round(site, size, former, rng)]


def joined(parts: Sequence[Examples]) -> Examples:
    return Examples(parts[0].names, *map(np.concatenate, list(zip(*parts, strict=True))[1:]))
