"""For each question, a shortlist of places with the features that the network weighs."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from linkcbr.arrays import Array, Features, Sparse
from linkcbr.mend.bags import plain
from linkcbr.mend.index import PlaceIndex, day_of
from linkcbr.mend.model import Place, Question
from linkcbr.mend.places import OTHER_LEVEL, TERM_LEVEL
from linkcbr.mend.signals import Signals, old_slug
from linkcbr.model import Page
from linkcbr.names import bare_path, is_index

SHORTLIST = 32

# These weights only decide which places the network gets to see.
_ROUGH_PLACES = {
    "words like name": 1.5, "words like slug": 1.0, "words in trail": 1.0, "words like section": 1.5,
    "words like link words": 1.0, "likest link": 1.0, "share of like links": 1.0, "likest sentence": 1.0,
    "sentence like section": 2.0, "label in sentence": 0.4, "numbers in name": 0.5, "words are initials": 0.7,
    "old slug like slug": 2.0, "old fragment like slug": 2.5, "old end like section": 1.5,
}  # fmt: skip
_ROUGH_PAGES = {
    "words like page": 2.0, "words like page's link words": 0.7, "sentence like page": 2.0, "pages alike": 1.0,
    "case base": 1.0, "old path like path": 1.0,
}  # fmt: skip
_OF_TOPS = (
    "words like name", "words like slug", "name in words", "words like link words", "label in near words",
    "label in sentence", "likest link", "numbers in name", "old slug like slug", "old slug like name",
    "old slug in name", "slug in old path", "slug in words",
)  # fmt: skip
_BEST_IN_PAGE = ("words like name", "likest link", "likest sentence", "sentence like section", "old fragment like slug")


class Shortlist(NamedTuple):
    """`places` and each feature have a row for each question and a column for each of its candidates."""

    places: Array
    features: Features
    same_links: Array  # how many working links with the same words lead to each


def shortlist(index: PlaceIndex, questions: Sequence[Question], pages: Sequence[Page], size: int) -> Shortlist:
    signals, places = Signals(index, questions, pages), index.places
    numbers = index.site.graph.numbers
    old_page = np.array([numbers.get(q.old.target, -1) if q.old else -1 for q in questions])
    place = _likeliest(index, signals, old_page, size)
    row, page = np.arange(len(questions))[:, None], places.page[place]
    top = places.tops[page]
    features = {name: signal[row, place] for name, signal in signals.of_places.items()}
    features |= {name: signal[row, page] for name, signal in signals.of_pages.items()}
    features |= {f"top: {name}": signals.of_places[name][row, top] for name in _OF_TOPS}
    is_beside = page[:, :, None] == page[:, None, :]
    features |= {f"best in page: {name}": (is_beside * features[name][:, None]).max(axis=2) for name in _BEST_IN_PAGE}
    features["page's share of like links"] = (is_beside * features["share of like links"][:, None]).sum(axis=2)
    features |= _of_places(index, place) | _of_pairs(index, signals.own, pages, place)
    features |= _of_questions(index, signals, questions, old_page) | _of_old_addresses(index, questions, place)
    features["is the old page"] = page == old_page[:, None]
    whole = {name: np.broadcast_to(values, place.shape).astype(np.float32) for name, values in features.items()}
    return Shortlist(place, whole, signals.same_links[row, place])


def _likeliest(index: PlaceIndex, signals: Signals, old_page: Array, size: int) -> Array:
    """A page's top counts as nearly as good as its best section, since a link often leads there instead."""
    places = index.places
    of_pages = sum(weight * signals.of_pages[name] for name, weight in _ROUGH_PAGES.items())
    of_pages = of_pages + signals.of_places["old slug like slug"][:, places.tops]
    of_pages += 1.5 * (np.arange(len(index.pages)) == old_page[:, None])
    rough = of_pages[:, places.page] + 0.15 * np.log1p(index.links.column_counts, dtype=np.float32)
    for name, weight in _ROUGH_PLACES.items():
        rough += weight * signals.of_places[name]
    best = np.maximum.reduceat(rough, places.tops, axis=1)
    rough[:, places.tops] = np.maximum(rough[:, places.tops] + 0.3, best - 0.5)
    size = min(size, len(places) - 1)
    return np.argpartition(-rough[:, :-1], size - 1, axis=1)[:, :size]  # the last is the blank page


def _of_places(index: PlaceIndex, place: Array) -> Features:
    places = index.places
    page, level = places.page[place], places.level[place]
    inbound, to_page = index.links.column_counts, index.page_links.column_counts[page]
    return {
        "is top": level == 0,
        "is subsection": (level > 2) & (level < TERM_LEVEL),
        "is term": level == TERM_LEVEL,
        "is other block": level == OTHER_LEVEL,
        "is first section": place == places.tops[page] + 1,
        "size": np.log1p(index.size[place]) / 5,
        "page size": np.log1p(index.page_size[page]) / 5,
        "sections in page": np.log1p(places.id_count[page]) / 3,
        "label says much": np.log1p(index.label_mass[place]) / 2,
        "has numbers": index.has_numbers[place],
        "inbound": np.log1p(inbound[place]) / 2,
        "inbound in prose": np.log1p(index.prose_links.column_counts[place]) / 2,
        "inbound to page": np.log1p(to_page) / 2,
        "inbound to page in prose": np.log1p(index.page_prose_links.column_counts[page]) / 2,
        "share of page's inbound": inbound[place] / (to_page + 1),
        "site links to tops": np.array(inbound[places.tops].sum() / (inbound.sum() + 1)),
    }


def _of_pairs(index: PlaceIndex, own: Array, pages: Sequence[Page], place: Array) -> Features:
    page = index.places.page[place]
    own = np.broadcast_to(own[:, None], page.shape)
    paths = [
        [_relation(asking.name, index.pages[number].name) for number in row]
        for asking, row in zip(pages, page.tolist(), strict=True)
    ]
    days = np.array([day_of(asking) for asking in pages])[:, None] - index.days[page]
    names = ("same folder", "shared folders", "folders apart", "is above", "is below", "is index", "shared start")
    return dict(zip(names, np.moveaxis(np.array(paths), 2, 0), strict=True)) | {
        "is own page": page == own,
        "is own top": place == index.places.tops[own],
        "linked already": _cells(index.links, own, place),
        "page linked already": _cells(index.page_links, own, page),
        "links back": _cells(index.page_links, page, own),
        "near in order": 1 / (1 + np.abs(page - own)),
        "is later": days < -1,
        "is recent": np.where(days > 0, 1 / (1 + np.abs(np.nan_to_num(days)) / 60), 0),
        "is earlier": days > 0,
    }


def _cells(matrix: Sparse, rows: Array, columns: Array) -> Array:
    return matrix.at(rows.ravel(), columns.ravel()).reshape(rows.shape)


@lru_cache(maxsize=4096)
def _relation(own: str, other: str) -> tuple[float, ...]:
    """How two pages' paths stand to each other."""
    mine, its = _parts(own), _parts(other)
    shared = _shared(mine, its)
    start = _shared(mine[-1], its[-1])
    apart = min(len(mine) + len(its) - 2 * shared, 8) / 4
    is_above, is_below = shared == len(its) < len(mine), shared == len(mine) < len(its)
    return mine[:-1] == its[:-1], min(shared, 3) / 2, apart, is_above, is_below, is_index(other), min(start, 10) / 10


@lru_cache(maxsize=1 << 15)
def _parts(path: str) -> tuple[str, ...]:
    return tuple(bare_path(path).lower().strip("/").split("/"))


def _of_questions(index: PlaceIndex, signals: Signals, questions: Sequence[Question], old_page: Array) -> Features:
    olds = [question.old or Place("") for question in questions]
    found = {
        "words say much": np.log1p(index.terms.mass(signals.parts["words"])) / 2,
        "word count": np.log1p([len(question.words.split()) for question in questions]),
        "words have numbers": signals.parts["numbers"].row_counts > 0,
        "words are capitalised": np.array([question.words[:1].isupper() for question in questions]),
        "words are a name in code": np.array([plain(q.words) != q.words.lower() for q in questions]),
        "has old address": np.array([question.old is not None for question in questions]),
        "has old fragment": np.array([bool(old.fragment) for old in olds]),
        "other dead ids": np.log1p([len(index.dead_fragments.get(old.target, ())) for old in olds]) / 2,
        "pages in old folder": np.log1p([index.folders["/".join(_parts(old.target)[:-1])] for old in olds]) / 3,
        "old page exists": old_page >= 0,
        "old address has numbers": signals.parts["old numbers"].row_counts > 0,
        "site size": np.full(len(questions), np.log(len(index.pages)) / 5),
    }
    return {name: values[:, None] for name, values in found.items()}


_OF_OLD = (
    "same slug", "slug has a slip", "old path's ending", "old folder", "is above old page", "is below old page",
    "same id", "id has a slip", "page has old id", "page has other dead ids", "one path ends the other",
)  # fmt: skip


def _of_old_addresses(index: PlaceIndex, questions: Sequence[Question], place: Array) -> Features:
    found, places = np.zeros((*place.shape, len(_OF_OLD)), np.float32), index.places
    for row, question in enumerate(questions):
        if (old := question.old) is None:
            continue
        slug, fragment, path = old_slug(old), plain(old.fragment), _parts(old.target)
        others = [each for each in index.dead_fragments.get(old.target, ()) if each and each != old.fragment][:20]
        for column, (number, page) in enumerate(
            zip(place[row].tolist(), places.page[place[row]].tolist(), strict=True)
        ):
            own_slug, own_id = places.slugs[places.tops[page]], places.fragments[number] and places.slugs[number]
            paths = _parts(index.pages[page].name), _parts(index.pages[page].address)
            with_id = places.by_id.get((page, old.fragment))
            found[row, column] = (
                slug == own_slug or path[-1] == paths[0][-1],
                _is_slip(slug, own_slug),
                max(min(_shared(path[::-1], its[::-1]), 3) for its in paths) / 2,
                any(its[:-1] == path[:-1] for its in paths),
                path[:-1] in paths,
                any(its[:-1] == path for its in paths),
                with_id == number or (bool(fragment) and fragment == own_id),
                _is_slip(fragment, own_id),
                with_id is not None,
                sum((page, each) in places.by_id for each in others) / (len(others) + 0.5),
                any(path[-len(its) :] == its or its[-len(path) :] == path for its in paths),
            )
    return dict(zip(_OF_OLD, np.moveaxis(found, 2, 0), strict=True))


def _is_slip(one: str, other: str) -> bool:
    """Whether one letter was added, dropped, changed or swapped with the next. Numbers that differ are no slip."""
    if one == other or abs(len(one) - len(other)) > 1 or min(len(one), len(other)) < 3:
        return False
    start = _shared(one, other)
    one, other = one[start:], other[start:]
    end = _shared(one[::-1], other[::-1])
    one, other = one[: len(one) - end], other[: len(other) - end]
    is_small = max(len(one), len(other)) == 1 or (len(one) == 2 and one == other[::-1])
    return is_small and not any(map(str.isdigit, one + other))


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    """How many items both begin with."""
    for count, (mine, its) in enumerate(zip(one, other, strict=False)):
        if mine != its:
            return count
    return min(len(one), len(other))
