"""Simpler ways of choosing a page's targets, to measure linkcbr against."""

from collections.abc import Iterator

import numpy as np

from linkcbr.arrays import largest_by
from linkcbr.propose.index.page_names import Origin
from linkcbr.propose.site_index import SiteIndex

DEPTH = 50


def baselines(index: SiteIndex, name: str) -> Iterator[tuple[str, dict[str, float]]]:
    """Each method with its scores for the pages that `name` does not link to yet, from the best down."""
    graph, names, mentioned = index.graph, index.names, index.precedents.mentioned
    page, pages = np.array([graph.number_of(name)]), graph.page_count
    senses = names.senses.take(mentioned.take(page).columns).columns
    targets, spread = names.target[senses], mentioned.column_counts[names.name[senses]]
    is_title = names.comes_from(senses, Origin.TITLE)
    scores = {
        "case base alone": index.cases.classify(page)[0],
        "other pages' link texts": largest_by(targets, names.links.column_counts[senses] / spread, graph.shape[1]),
        "similar pages (TF-IDF)": index.topics.cosines(index.topics.vectors.take(page), page)[0],
        "mentions of titles": largest_by(targets, is_title / spread, graph.shape[1]),
        "most linked pages": graph.prose.column_counts,
    }
    is_open = index.targets.is_allowed.copy()
    is_open[np.concatenate([page, graph.prose.take(page).columns, graph.listed.take(page).columns])] = False
    for method, score in scores.items():
        score = score[:pages] * is_open[:pages]
        best = np.argsort(-score, kind="stable")[:DEPTH].tolist()
        yield method, {graph.names[target]: float(score[target]) for target in best if score[target] > 0}
