"""What the site's authors did when they mentioned a name. Every count leaves out the page that asks."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, Features, Sparse, look_up
from linkcbr.propose.batch import Batch
from linkcbr.propose.graph import NOWHERE, LinkGraph
from linkcbr.propose.labels import Origin
from linkcbr.propose.mentions import Mentions
from linkcbr.propose.names import Names

_STRONG_LABELS = sum(1 << origin for origin in (Origin.TITLE, Origin.HEADING, Origin.TERM, Origin.ID))


class Precedents:
    def __init__(self, names: Names, graph: LinkGraph, found: Sequence[tuple[Batch, Mentions]]) -> None:
        self._names, self._graph = names, graph
        pages, targets = graph.shape
        self.page_count, self.site_links = pages, len(graph.prose.rows)
        self.mentioned = Sparse.stacked([self._counts(batch, mentions) for batch, mentions in found], names.trie.size)
        spelt = [
            Sparse.marking(m.page, names.slot(m.spelt, m.in_code), (len(batch.numbers), names.spelling_slots))
            for batch, m in found
        ]
        self._spelt = Sparse.stacked(spelt, names.spelling_slots)
        self._settings = Sparse.stacked([self._in_settings(*each, False) for each in found], names.spelling_slots)
        self._linked_settings = Sparse.stacked([self._in_settings(*each, True) for each in found], names.spelling_slots)
        self._most_mentions = np.zeros(names.trie.size, np.float32)
        np.maximum.at(self._most_mentions, self.mentioned.columns, self.mentioned.values)
        is_page = names.target < pages
        self._target_mentions = self.mentioned.at(np.where(is_page, names.target, 0), names.name) * is_page

        senses = names.senses.take(self.mentioned.columns)
        page, sense = self.mentioned.rows[senses.rows], senses.columns
        target = names.target[sense]
        is_linked = graph.prose.at(page, target) != 0
        links_there = np.flatnonzero(is_linked)
        self._together = Sparse.marking(page[links_there], sense[links_there], names.links.shape)
        passes = np.flatnonzero((graph.prose.row_counts[page] > 0) & (page != target) & ~is_linked)
        self._passes = Sparse.marking(page[passes], sense[passes], names.links.shape)
        is_label = (names.origins[sense] & _STRONG_LABELS != 0) & (page != target)
        self._label_mentioned = Sparse.marking(page[is_label], target[is_label], (pages, targets))
        labelled = links_there[is_label[links_there]]
        self._label_linked = Sparse.marking(page[labelled], target[labelled], (pages, targets))

    def _counts(self, batch: Batch, mentions: Mentions) -> Sparse:
        at, shape = mentions.starts, (len(batch.numbers), self._names.trie.size)
        return Sparse(mentions.page[at].astype(np.int64), mentions.name[at], mentions.sizes.astype(np.float32), shape)

    def _in_settings(self, batch: Batch, mentions: Mentions, only_linked: bool) -> Sparse:
        at = np.flatnonzero(mentions.link >= 0) if only_linked else slice(None)
        target = batch.link_target[mentions.link[at]] if only_linked else NOWHERE
        slots = self._names.slot(mentions.setting[at], mentions.in_code[at], target)
        return Sparse.marking(mentions.page[at], slots, (len(batch.numbers), self._names.spelling_slots))

    def evidence(self, page: Array, sense: Array) -> tuple[Array, Array, Array]:
        """How many other pages link the name there: as it is, within longer link text, and in lists."""
        names = self._names
        return names.links.others(page, sense), names.link_parts.others(page, sense), names.listings.others(page, sense)

    def passed_over(self, page: Array, sense: Array) -> Array:
        return self._passes.others(page, sense)

    def name_features(self, page: Array, mentions: Mentions, chosen: Array) -> Features:
        names, name = self._names, mentions.name[chosen]
        spread, linked = self.mentioned.others(page, name), names.name_links.others(page, name)
        return {
            "name spread": np.log1p(spread),
            "name spread share": np.log((spread + 1) / (self._graph.page_count + 1)),
            "name links": np.log1p(linked),
            "name link rate": _rate(linked, spread),
            "defined here": names.defined.at(page, name),
            "owners": np.log1p(names.defined.others(page, name)),
        }

    def sense_features(self, page: Array, sense: Array, mentions: Mentions, chosen: Array) -> Features:
        names = self._names
        name, target, spelt, in_code = (
            names.name[sense],
            names.target[sense],
            mentions.spelt[chosen],
            mentions.in_code[chosen],
        )
        spread = self.mentioned.others(page, name)
        links, parts, listings = self.evidence(page, sense)
        together = self._together.others(page, sense)
        spelt_links = names.spelt_links.others(page, names.slot(spelt, in_code, target))
        spelt_spread = self._spelt.others(page, names.slot(spelt, in_code))
        setting = mentions.setting[chosen]
        setting_links = self._linked_settings.others(page, names.slot(setting, in_code, target))
        setting_spread = self._settings.others(page, names.slot(setting, in_code))
        inbound = self._graph.prose.others(page, target)
        is_spelt_so = look_up(names.label_spellings, np.ones(len(names.label_spellings), bool), spelt + sense)
        return {
            **{f"from {o.name.lower()}": names.origins[sense] >> o & 1 for o in Origin if o < Origin.LINK},
            "share of label": names.label_share[sense],
            "spelt as label": is_spelt_so,
            "links": np.log1p(links),
            "link rate": _rate(links, spread),
            "share of name's links": links / (names.name_links.others(page, name) + 0.5),
            "share of target's links": (links + parts) / (inbound + 1),
            "links in part": np.log1p(parts),
            "part rate": _rate(links + parts, spread),
            "listings": np.log1p(listings),
            "linked together": _rate(together, spread),
            "share linked together": together / (inbound + 1),
            "spelt links": np.log1p(spelt_links),
            "spelt spread": np.log1p(spelt_spread),
            "spelt rate": _rate(spelt_links, spelt_spread),
            "setting links": np.log1p(setting_links),
            "setting spread": np.log1p(setting_spread),
            "setting rate": setting_links / (np.maximum(setting_spread, setting_links) + 0.5),
            "target's label rate": _rate(
                self._label_linked.others(page, target), self._label_mentioned.others(page, target)
            ),
            "target mentions it": np.log1p(self._target_mentions[sense]),
            "target mentions it most": self._target_mentions[sense] / np.maximum(self._most_mentions[name], 1),
        }


def _rate(hits: Array, chances: Array) -> Array:
    return np.asarray(np.log((hits + 0.1) / (np.maximum(chances, hits) + 1)))
