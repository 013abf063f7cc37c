"""How a page and a target stand to each other, whatever phrase might link them."""

import numpy as np

from linkcbr.arrays import Array, Features
from linkcbr.propose.candidates.groups import Group
from linkcbr.propose.candidates.pairs import Pairs
from linkcbr.propose.index.dates import SERIAL, SERIES, YEAR
from linkcbr.propose.index.targets import FILE_PREFIX, FOLDER, OWN_PATH, TOP_FOLDER, link_density

_GROUPS = {
    "case score": Group.PAGE_CASES,
    **dict.fromkeys(["cosine", "title in page", "title invited", "path in page"], Group.TOPICS),
    **dict.fromkeys(["vote", "linked beside", "linked by fellows"], Group.GRAPH),
}


def pair_features(pairs: Pairs, row: Array, target: Array) -> Features:
    """For each of the pairs that a `row` of `pairs` and a `target` make."""
    return (
        _of_scores(pairs, row, target)
        | Group.ROUGH.of({"sqrt pair score": np.sqrt(pairs.rough_score[row, target].clip(min=0))})
        | Group.TOPICS.of(_as_target_sees(pairs, row, target))
        | Group.GRAPH.of(_of_links(pairs, pairs.numbers[row], target))
        | Group.FOLDERS.of(_of_folders(pairs, row, target))
        | Group.DATES.of(_of_dates(pairs, row, target))
        | Group.SIZES.of(_of_sizes(pairs, row, target))
    )


def _of_scores(pairs: Pairs, row: Array, target: Array) -> Features:
    features: Features = {}
    for name, scores in pairs.scores.items():
        is_scored = target < scores.shape[1]  # some scores are for the site's own pages only
        found = scores[row, target * is_scored].clip(min=0) * is_scored
        to_best = found / (pairs.largest[name][row] + 0.01)
        features |= _GROUPS[name].of({f"sqrt {name}": np.sqrt(found), f"{name} to best": to_best})
    return features


def _as_target_sees(pairs: Pairs, row: Array, target: Array) -> Features:
    """How near the page is to the target, against the target's other neighbours."""
    is_page = target < pairs.graph.page_count
    cosine, rivals = pairs.scores["cosine"][row, target * is_page] * is_page, pairs.nearest_of_targets[target * is_page]
    nearer = np.count_nonzero(rivals >= cosine[:, None] * 1.001, axis=1)
    return {
        "cosine to target's best": (cosine / (rivals[:, 0] + 0.01)).clip(max=1.5),
        "log1p nearer to target": np.log1p(nearer),
    }


def _of_links(pairs: Pairs, page: Array, target: Array) -> Features:
    graph = pairs.graph
    inside, inbound = np.where(target < graph.page_count, target, page), graph.prose.others(page, target)
    return {
        "log1p inbound": np.log1p(inbound),
        "log inbound share": np.log((inbound + 1) / graph.page_count),
        "log1p inbound listed": np.log1p(graph.listed.others(page, target)),
        "links back": graph.prose.transposed.at(page, inside),
        "lists back": graph.listed.transposed.at(page, inside),
    }


def _of_folders(pairs: Pairs, row: Array, target: Array) -> Features:
    ours, theirs = pairs.paths[row].T, pairs.targets.paths[target].T
    is_page, links = target < pairs.graph.page_count, pairs.targets.folder_links
    to_page, to_folder = links.rates(pairs.numbers[row], target * is_page)
    beside = links.beside(pairs.mine.where(pairs.mine.columns < pairs.graph.page_count), row, target * is_page)
    return {
        "outside": ~is_page,
        "outside home": pairs.targets.is_outside_home[target],
        "same folder": ours[FOLDER] == theirs[FOLDER],
        "same top folder": ours[TOP_FOLDER] == theirs[TOP_FOLDER],
        "same file prefix": ours[FILE_PREFIX] == theirs[FILE_PREFIX],
        "child": ours[OWN_PATH] == theirs[FOLDER],
        "parent": ours[FOLDER] == theirs[OWN_PATH],
        "target is index": pairs.targets.is_index[target],
        "log folder's rate": np.log(to_page) * is_page,
        "log folder's rate to folder": np.log(to_folder) * is_page,
        "log1p links beside target": np.log1p(beside) * is_page,
    }


def _of_dates(pairs: Pairs, row: Array, target: Array) -> Features:
    ours, theirs = pairs.times[row].T, pairs.targets.times[target].T
    in_series = ours[SERIES] == theirs[SERIES]
    places = pairs.targets.timeline.places(pairs.times)[:, row]
    by_date, by_number = (places - pairs.targets.places_in_time[:, target]).clip(min=1)
    return {
        "page is history": pairs.targets.is_history[pairs.numbers[row]],
        "target is history": pairs.targets.is_history[target],
        "page is dated": ~np.isnan(ours[YEAR]),
        "target is dated": ~np.isnan(theirs[YEAR]),
        "target is later": theirs[YEAR] > ours[YEAR],
        "log1p months apart": np.log1p(12 * np.nan_to_num(np.abs(theirs[YEAR] - ours[YEAR]))),
        "just before in time": (theirs[YEAR] < ours[YEAR]) / np.sqrt(by_date),
        "page is numbered": ~np.isnan(ours[SERIES]),
        "target is numbered": ~np.isnan(theirs[SERIES]),
        "earlier in series": in_series & (theirs[SERIAL] < ours[SERIAL]),
        "just before in series": (in_series & (theirs[SERIAL] < ours[SERIAL])) / by_number,
        "later in series": in_series & (theirs[SERIAL] > ours[SERIAL]),
    }


def _of_sizes(pairs: Pairs, row: Array, target: Array) -> Features:
    """How long and how well linked the page, the target and the site are."""
    targets, corpus, pages = pairs.targets, pairs.batch.corpus, pairs.graph.page_count
    own_links = np.bincount(pairs.mine.rows, pairs.mine.columns < pages, len(pairs.rows))
    prose_size, is_page = corpus.prose_sizes[pairs.rows], target < pages
    site_density = link_density(len(targets.inside_links.rows), targets.prose_size.sum())
    return {
        "log1p target size": np.log1p(targets.size[target]),
        "target prose": targets.prose_size[target] / (targets.size[target] + 1),
        "log1p target link density": targets.link_density[target * is_page] * is_page,
        "log1p page size": np.log1p(prose_size)[row],
        "page prose": (prose_size / (corpus.sizes[pairs.rows] + 1))[row],
        "page has links": (own_links > 0)[row],
        "log1p page link density": link_density(own_links, prose_size)[row],
        "log1p neighbours' link density": pairs.near_density[row],
        "nearness": pairs.nearness[row],
        "log site size": np.full(len(row), np.log(pages)),
        "log1p site link density": np.full(len(row), site_density),
    }
