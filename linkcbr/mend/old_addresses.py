"""The features that compare a link's dead address with its candidates' addresses."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, Features, integers
from linkcbr.mend.bags import plain, slug_of
from linkcbr.mend.index import PlaceIndex, day_in
from linkcbr.mend.model import Place
from linkcbr.mend.paths import Paths, shared

MAX_DEAD_IDS = 20
SAME_DAYS = 3


def old_address_features(index: PlaceIndex, olds: Sequence[Place], place: Array) -> Features:
    """`place` has a row of candidates for each of `olds`. An empty link's row is all zeros."""
    page = index.places.page[place]
    features = _of_paths(index, olds, page) | _of_slugs(index, olds, place) | _of_ids(index, olds, place)
    days = np.abs(np.array([day_in(old.target) for old in olds])[:, None] - index.days[page])
    features |= {"old date": days < SAME_DAYS, "other date": days >= SAME_DAYS}
    has_address = np.array([old != Place("") for old in olds])[:, None]
    return {name: values * has_address for name, values in features.items()}


def _of_paths(index: PlaceIndex, olds: Sequence[Place], page: Array) -> Features:
    """A link may name a page by its file or by its address, so the better match counts."""
    old, found = Paths.of([each.target for each in olds]).as_column(), []
    for paths in (index.names.take(page), index.addresses.take(page)):
        ending = shared(old.last_parts, paths.last_parts)
        found.append(
            {
                "old path's ending": ending.clip(max=3) / 2,
                "one path ends the other": ending == np.minimum(old.depth, paths.depth),
                "old folder": old.folder == paths.folder,
                "is above old page": old.folder == paths.whole,
                "is below old page": old.whole == paths.folder,
            }
        )
    neighbours = [index.folders[folder] for folder in old.folder.ravel().tolist()]
    best = {name: np.maximum(values, found[1][name]) for name, values in found[0].items()}
    return best | {"pages in old folder": np.log1p(neighbours)[:, None] / 3}


def _of_slugs(index: PlaceIndex, olds: Sequence[Place], place: Array) -> Features:
    places = index.places
    page, slugs = places.page[place], [slug_of(old.target) for old in olds]
    same, slip = _compared(slugs, places.slugs, index.slug_sizes, places.tops[page])
    by_file = np.array(slugs, object)[:, None] == index.file_slugs[page]
    return {"same slug": same | by_file, "slug has a slip": slip}


def _of_ids(index: PlaceIndex, olds: Sequence[Place], place: Array) -> Features:
    places = index.places
    page, is_section = places.page[place], places.level[place] > 0
    same, slip = _compared([plain(old.fragment) for old in olds], places.slugs, index.slug_sizes, place)
    with_id, others, counts = np.full(place.shape, -1), np.zeros(place.shape), np.zeros((len(olds), 1))
    for row, old in enumerate(olds):
        dead = index.dead_fragments.get(old.target, {})
        counts[row] = len(dead)
        if old.fragment:
            with_id[row] = [places.by_id.get((number, old.fragment), -1) for number in page[row].tolist()]
        if keys := [key for key in dead if key and key != old.fragment][:MAX_DEAD_IDS]:
            found = [sum((number, key) in places.by_id for key in keys) for number in page[row].tolist()]
            others[row] = np.array(found) / (len(keys) + 0.5)
    return {
        "same id": (with_id == place) | (same & is_section),
        "id has a slip": slip & is_section,
        "page has old id": with_id >= 0,
        "page has other dead ids": others,
        "other dead ids": np.log1p(counts) / 2,
    }


def _compared(olds: list[str], names: list[str], sizes: Array, chosen: Array) -> tuple[Array, Array]:
    """For each of `olds` and its `chosen` names: whether they are the same, and whether they differ by a slip."""
    same, slip = np.zeros((2, *chosen.shape), bool)
    own = integers(map(len, olds))[:, None]
    for row, column in np.argwhere((np.abs(sizes[chosen] - own) <= 1) & (own > 0)).tolist():
        old, name = olds[row], names[chosen[row, column]]
        same[row, column], slip[row, column] = old == name, is_slip(old, name)
    return same, slip


def is_slip(one: str, other: str) -> bool:
    """Whether one letter was added, dropped, changed or swapped with the next. Numbers that differ are no slip."""
    at = next((at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)
    at = min(len(one), len(other)) if at is None else at
    mine, its = one[at:], other[at:]
    if one == other or min(len(one), len(other)) < 3 or mine[:1].isdigit() or its[:1].isdigit():
        return False
    return its in (mine[1:], mine[1:2] + mine[:1] + mine[2:]) or its[1:] in (mine, mine[1:])
