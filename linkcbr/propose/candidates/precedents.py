"""What the site's authors did when they mentioned a name. Every count leaves out the page that asks."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, Features, Sparse, Tally, contains, largest_by
from linkcbr.parallel import in_threads
from linkcbr.propose.candidates.groups import Group
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.graph import LinkGraph
from linkcbr.propose.index.mentions import Mentions
from linkcbr.propose.index.names import Names, ending, keyed
from linkcbr.propose.index.page_names import Origin

_STRONG_ORIGINS = sum(1 << origin for origin in (Origin.TITLE, Origin.HEADING, Origin.TERM, Origin.ID))


class Precedents:
    def __init__(self, names: Names, graph: LinkGraph, found: Sequence[tuple[Batch, Mentions]]) -> None:
        self._names, self._graph = names, graph
        self.page_count, self.site_links = graph.page_count, len(graph.prose.rows)
        self.mentioned = Sparse.stacked([mentions.counts(names) for _, mentions in found], names.trie.size)
        parts = list(in_threads(lambda each: self._cells(*each), found))
        self._pages = {what: Tally([part.pop(what) for part in parts]) for what in list(parts[0])}
        self._most_mentions = largest_by(self.mentioned.columns, self.mentioned.values, names.trie.size)
        titled = names.name[names.origins & 1 << Origin.TITLE != 0]
        self._is_title = np.bincount(titled, minlength=names.trie.size) > 0
        is_page = names.target < graph.page_count
        self._target_mentions = self.mentioned.at(np.where(is_page, names.target, 0), names.name) * is_page

    def _cells(self, batch: Batch, mentions: Mentions) -> dict[str, Array]:
        """For each thing that a page may do, the pages of the batch that do it, and to what."""
        names, prose = self._names, self._graph.prose
        on, in_link = batch.numbers[mentions.page], np.flatnonzero(mentions.link >= 0)
        linked_to = batch.link_target[mentions.link[in_link]]
        senses = names.senses.take(mentions.name[mentions.starts])
        page, sense = on[mentions.starts][senses.rows], senses.columns
        target = names.target[sense]
        is_linked = prose.take(batch.numbers).dense()[page - batch.numbers[0], target] != 0
        is_own_name = (names.origins[sense] & _STRONG_ORIGINS != 0) & (page != target)
        # Only where it could matter, as this would be by far the largest tally.
        is_passed = ~is_linked & (prose.row_counts[page] > 0) & (page != target)
        is_passed &= (names.links.column_counts[sense] > 0) | names.comes_from(sense, Origin.TITLE)
        return {
            "spell so": Tally.cells(on, keyed(mentions.spelt, mentions.in_code)),
            "set so": Tally.cells(on, keyed(mentions.setting, mentions.in_code)),
            "set so and link": Tally.cells(
                on[in_link], keyed(mentions.setting[in_link], mentions.in_code[in_link], linked_to)
            ),
            "mention and link": Tally.cells(page[is_linked], sense[is_linked]),
            "mention and pass over": Tally.cells(page[is_passed], sense[is_passed]),
            "mention an own name": Tally.cells(page[is_own_name], target[is_own_name]),
            "mention an own name and link": Tally.cells(page[is_own_name & is_linked], target[is_own_name & is_linked]),
        }

    def evidence(self, page: Array, sense: Array) -> tuple[Array, Array, Array]:
        """How many other pages link the name there: as it is, within longer link text, and in lists."""
        names = self._names
        return names.links.others(page, sense), names.link_parts.others(page, sense), names.listings.others(page, sense)

    def name_links(self, page: Array, sense: Array) -> Array:
        """How many other pages link the name, to whatever target."""
        return self._names.name_links.others(page, self._names.name[sense])

    def passed_over(self, page: Array, sense: Array) -> Array:
        """How many other pages mention a title or a linked name, and have links, but none to its target."""
        return self._pages["mention and pass over"].others(page, sense)

    def features(self, page: Array, sense: Array, mentions: Mentions, chosen: Array) -> Features:
        """What the target calls itself, and what other pages did with the name."""
        linked = self._of_sense(page, sense) | self._of_spelling(page, sense, mentions, chosen)
        own = self._of_own_name(page, sense, mentions, chosen)
        return Group.OWN_NAMES.of(own) | Group.PRECEDENTS.of(linked)

    def link_rates(self, page: Array, name: Array) -> Array:
        """Of the other pages that mention each name, the share that link it. Being a title counts as one link."""
        links = self._names.name_links.others(page, name) + self._is_title[name]
        return links / (np.maximum(self.mentioned.others(page, name), links) + 1)

    def _of_own_name(self, page: Array, sense: Array, mentions: Mentions, chosen: Array) -> Features:
        names, tokens = self._names, mentions.corpus.tokens
        name, origins, spelt = names.name[sense], names.origins[sense], mentions.spelt[chosen]
        last_word = mentions.cues.forms(tokens, mentions.last[chosen] - 1)
        return {
            **{f"from {origin.name.lower()}": origins & 1 << origin != 0 for origin in Origin if origin < Origin.LINK},
            "share of own name": names.own_name_share[sense],
            "spelt as own name": contains(names.own_spellings, spelt + sense),
            "ends as own name": contains(names.own_endings, ending(last_word, sense)),
            "log1p sections": np.log1p(names.section_count[sense]),
            "defined here": names.defined.at(page, name),
            "log1p owners": np.log1p(names.defined.others(page, name)),
            "log1p target mentions it": np.log1p(self._target_mentions[sense]),
            "target mentions it most": self._target_mentions[sense] / np.maximum(self._most_mentions[name], 1),
            "target spells it so": self._pages["spell so"].has(
                names.target[sense], keyed(spelt, mentions.in_code[chosen])
            ),
        }

    def _of_sense(self, page: Array, sense: Array) -> Features:
        names, pages = self._names, self._pages
        name, target = names.name[sense], names.target[sense]
        spread, name_links = self.mentioned.others(page, name), names.name_links.others(page, name)
        links, parts, listings = self.evidence(page, sense)
        together, inbound = pages["mention and link"].others(page, sense), self._graph.prose.others(page, target)
        by_own_name = [
            pages[what].others(page, target) for what in ("mention an own name and link", "mention an own name")
        ]
        return {
            "log1p name spread": np.log1p(spread),
            "log name spread share": np.log((spread + 1) / (self.page_count + 1)),
            "log1p name links": np.log1p(name_links),
            "log name link rate": _rate(name_links, spread),
            "log1p links": np.log1p(links),
            "log link rate": _rate(links, spread),
            "share of name's links": links / (name_links + 0.5),
            "share of target's links": (links + parts) / (inbound + 1),
            "log1p links in part": np.log1p(parts),
            "log part rate": _rate(links + parts, spread),
            "log1p listings": np.log1p(listings),
            "log linked together": _rate(together, spread),
            "share linked together": together / (inbound + 1),
            "log target's own name rate": _rate(*by_own_name),
            "log1p target's own name spread": np.log1p(by_own_name[1]),
        }

    def _of_spelling(self, page: Array, sense: Array, mentions: Mentions, chosen: Array) -> Features:
        """The same for the very spelling of the mention, and for its setting between two words."""
        names, pages = self._names, self._pages
        spelt, setting, in_code = mentions.spelt[chosen], mentions.setting[chosen], mentions.in_code[chosen]
        spelt_links = names.spelt_links.others(page, keyed(spelt, in_code, sense))
        spelt_spread = pages["spell so"].others(page, keyed(spelt, in_code))
        setting_links = pages["set so and link"].others(page, keyed(setting, in_code, names.target[sense]))
        setting_spread = pages["set so"].others(page, keyed(setting, in_code))
        return {
            "log1p spelt links": np.log1p(spelt_links),
            "log1p spelt spread": np.log1p(spelt_spread),
            "log spelt rate": _rate(spelt_links, spelt_spread),
            "log1p setting links": np.log1p(setting_links),
            "log1p setting spread": np.log1p(setting_spread),
            "setting rate": setting_links / (np.maximum(setting_spread, setting_links) + 0.5),
        }


def _rate(hits: Array, chances: Array) -> Array:
    return np.log((hits + 0.1) / (np.maximum(chances, hits) + 1))
