"""For each question, a shortlist of places with the features that the network weighs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkcbr.arrays import Array, Features, Sparse
from linkcbr.mend.bags import plain
from linkcbr.mend.index import PlaceIndex, day_of
from linkcbr.mend.model import Place, Question
from linkcbr.mend.old_addresses import old_address_features
from linkcbr.mend.paths import Paths, shared
from linkcbr.mend.places import OTHER_LEVEL, TERM_LEVEL
from linkcbr.mend.signals import Signals
from linkcbr.model import Page

SHORTLIST = 32

# These weights only decide which places the network gets to see.
_ROUGH_PLACES = {
    "words like name": 1.5, "words like slug": 1.0, "words in trail": 1.0, "words like section": 1.5,
    "words like link words": 1.0, "likest link": 1.0, "share of like links": 1.0, "likest sentence": 1.0,
    "sentence like section": 2.0, "label in sentence": 0.4, "numbers in name": 0.5, "words are initials": 0.7,
    "old slug like slug": 2.0, "old slug in trail": 0.7, "old fragment like slug": 2.5, "old end like section": 1.5,
}  # fmt: skip
_ROUGH_PAGES = {
    "words like page": 2.0, "words like page's link words": 0.7, "sentence like page": 2.0, "pages alike": 1.0,
    "case base": 1.0, "old path like path": 2.0,
}  # fmt: skip
_OF_TOPS = (
    "words like name", "words like slug", "name in words", "words like link words", "label in near words",
    "label in sentence", "likest link", "numbers in name", "old slug like slug", "old slug like name",
    "old slug in name", "slug in old path", "slug in words", "near numbers in name", "own title like name",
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
    features |= _of_questions(index, signals, questions, old_page)
    features |= old_address_features(index, [question.old or Place("") for question in questions], place)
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
    mine, its = Paths.of([asking.name for asking in pages]).as_column(), index.names.take(page)
    common = shared(mine.first_parts, its.first_parts)
    days = np.array([day_of(asking) for asking in pages])[:, None] - index.days[page]
    return {
        "same folder": mine.folder == its.folder,
        "shared folders": common.clip(max=3) / 2,
        "folders apart": (mine.depth + its.depth - 2 * common).clip(max=8) / 4,
        "is above": (common == its.depth) & (its.depth < mine.depth),
        "is below": (common == mine.depth) & (mine.depth < its.depth),
        "is index": index.is_index[page],
        "shared start": shared(mine.letters, its.letters) / 10,
        "is own page": page == own,
        "is own top": place == index.places.tops[own],
        "linked already": _cells(index.links, own, place),
        "page linked already": _cells(index.page_links, own, page),
        "links back": _cells(index.page_links, page, own),
        "near in order": 1 / (1 + np.abs(page - own)),
        "is before": page < own,
        "is later": days < -1,
        "is recent": np.where(days > 0, 1 / (1 + np.abs(np.nan_to_num(days)) / 60), 0),
        "is earlier": days > 0,
    }


def _cells(matrix: Sparse, rows: Array, columns: Array) -> Array:
    return matrix.at(rows.ravel(), columns.ravel()).reshape(rows.shape)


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
        "old page exists": old_page >= 0,
        "old address has numbers": signals.parts["old numbers"].row_counts > 0,
        "site size": np.full(len(questions), np.log(len(index.pages)) / 5),
    }
    return {name: values[:, None] for name, values in found.items()}
