"""The site's dictionary: each name that could be link text, and its senses, the targets that it could mean."""

import numpy as np

from linkcbr.arrays import Array, Sparse, Tally, distinct, largest_by, scrambled, sums_before
from linkcbr.propose.index.graph import NOWHERE, LinkGraph
from linkcbr.propose.index.name_sources import NameForms
from linkcbr.propose.index.page_names import Origin
from linkcbr.propose.index.trie import Trie
from linkcbr.text.tokens import MARK, UNKNOWN_TERM, Tokens

MAX_SENSES = 12
MAX_OWNERS = 8  # a heading or term on more pages than this, such as "Examples", names none of them
COMMON_SHARE = 0.15  # a lone word on more of the pages than this is no name, unless it is a title, file or link


class Names:
    """The arrays `name`, `target`, `origins` and `own_name_share` have an entry for each sense.

    `spread` is the share of the pages on which each term stands, and `in_code` says of each link if it is code.
    """

    def __init__(self, forms: NameForms, graph: LinkGraph, spread: Array, in_code: Array) -> None:
        self.forms, self._page_count = forms, graph.page_count
        forms.keep(_may_be_name(forms, spread, graph.page_count))
        self.trie = Trie(forms.tokens.term, forms.first, forms.last, len(spread))
        name = self._without_stock_names(self.trie.numbers)

        sense = self._number_senses(name, graph.shape[1])
        spelt = spelling(forms.tokens, forms.first, forms.last)
        self._note_own_names(sense, spelt)
        self._note_links(name, sense, spelt, np.append(in_code, np.zeros(len(graph.accepted) + 1, bool)))
        self._note_users(name)
        self.is_punctuated = np.bincount(name, forms.tokens.is_punctuated(forms.first, forms.last), self.trie.size) > 0
        self.senses = self._strongest_senses()
        self._by_sense = Sparse.marking(sense, np.arange(len(sense)), (len(self.name), len(sense)))

    def _without_stock_names(self, name: Array) -> Array:
        """Drop the own names that many pages have, and return the name of each form that is left."""
        forms = self.forms
        is_own = forms.origin < Origin.LINK
        self.defined = Sparse.marking(forms.page[is_own], name[is_own], (self._page_count, self.trie.size))
        kept = (self.defined.column_counts[name] <= MAX_OWNERS) | ~is_own | (forms.origin == Origin.TITLE)
        forms.keep(kept)
        return name[kept]

    def _number_senses(self, name: Array, target_count: int) -> Array:
        """The sense of each form. Each section of an outside page is a sense of its own, as it cannot be read."""
        forms, fragments = self.forms, {"": 0}
        section, outside = np.zeros(len(name), np.int64), np.flatnonzero(forms.target >= self._page_count)
        places = forms.place[outside].tolist()
        section[outside] = [fragments.setdefault(forms.fragments[place], len(fragments)) for place in places]
        keys, sense = np.unique((name * target_count + forms.target) * len(fragments) + section, return_inverse=True)
        self.name, self.target = np.divmod(keys // len(fragments), target_count)
        return sense

    def _note_own_names(self, sense: Array, spelt: Array) -> None:
        """In which ways the target gives itself the name, and with which spellings."""
        forms = self.forms
        is_own = forms.origin < Origin.LINK
        self.origins = np.zeros(len(self.name), np.int64)  # a bit for each `Origin`
        np.bitwise_or.at(self.origins, sense[is_own], 1 << forms.origin[is_own])
        self.own_name_share = largest_by(sense[is_own], forms.share[is_own], len(self.name))
        self.own_spellings = np.sort(spelt[is_own] + sense[is_own])
        self.own_endings = distinct(ending(forms.endings(), sense)[is_own])
        is_section = np.isin(forms.origin, (Origin.HEADING, Origin.TERM, Origin.LEAD))
        self.section_count = np.bincount(sense[is_section], minlength=len(self.name))

    def _note_links(self, name: Array, sense: Array, spelt: Array, in_code: Array) -> None:
        """Which pages link each sense, name and spelling."""
        forms = self.forms

        def pages_by(ids: Array, width: int, origin: Origin) -> Sparse:
            chosen = forms.origin == origin
            return Sparse.marking(forms.page[chosen], ids[chosen], (self._page_count, width))

        self.links = pages_by(sense, len(self.name), Origin.LINK)
        self.link_parts = pages_by(sense, len(self.name), Origin.LINK_PART)
        self.listings = pages_by(sense, len(self.name), Origin.LISTED)
        self.name_links = pages_by(name, self.trie.size, Origin.LINK)
        at = np.flatnonzero(forms.origin == Origin.LINK)
        keys = keyed(spelt[at], in_code[forms.place[at]], sense[at])
        self.spelt_links = Tally([Tally.cells(forms.page[at], keys)])

    def _note_users(self, name: Array) -> None:
        """A name that only one page's links use does not exist for that page."""
        everyone = self._page_count
        user = np.where(self.forms.origin < Origin.LINK, everyone, self.forms.page)
        users = Sparse.marking(name, user, (self.trie.size, everyone + 1))
        self.only_user = np.full(self.trie.size, NOWHERE)
        self.only_user[users.rows] = np.where(users.row_counts[users.rows] == 1, users.columns, NOWHERE)
        self.has_senses = users.row_counts > 0

    def _strongest_senses(self) -> Sparse:
        """A row for each name."""
        strength = self.links.column_counts + 0.3 * self.link_parts.column_counts + 0.2 * self.listings.column_counts
        strength += 0.5 * (self.origins != 0) + 2 * (self.origins & 1 << Origin.TITLE)
        count = len(self.name)
        return Sparse(self.name, np.arange(count), strength, (self.trie.size, count)).top(MAX_SENSES)

    def comes_from(self, senses: Array, origin: Origin) -> Array:
        """Whether each sense is such an own name of its target."""
        return self.origins[senses] & 1 << origin != 0

    def texts(self, sense: int) -> list[str]:
        """The name as it is written in each of `uses`."""
        at, forms, tokens = self._by_sense.row(sense)[0], self.forms, self.forms.tokens
        owner = tokens.owner[forms.first[at]]
        bounds = np.array([tokens.start[forms.first[at]], tokens.end[forms.last[at] - 1]]) - tokens.offsets[owner]
        return [
            tokens.texts[text][start:end] for text, start, end in zip(owner.tolist(), *bounds.tolist(), strict=True)
        ]

    def uses(self, sense: int) -> list[tuple[Origin, int, int]]:
        """Each origin of a sense, with the page that it stands on and its place there."""
        at, forms = self._by_sense.row(sense)[0], self.forms
        return list(zip(forms.origin[at].tolist(), forms.page[at].tolist(), forms.place[at].tolist(), strict=True))


def _may_be_name(forms: NameForms, spread: Array, page_count: int) -> Array:
    """Not a word that is common on the site, nor anything with a word that no page has."""
    terms = forms.tokens.term
    is_common = ~np.isin(forms.origin, (Origin.TITLE, Origin.FILE, Origin.LINK)) & (forms.last - forms.first == 1)
    is_common &= spread[terms[forms.first]] > COMMON_SHARE + 10 / page_count
    unknown = sums_before(terms == UNKNOWN_TERM)
    return ~is_common & (unknown[forms.last] == unknown[forms.first])


def ending(form: Array, sense: Array) -> Array:
    """A key for the last word of a name, by which "queried" differs from "query" though the stem is the same."""
    return sense << 24 | form


def keyed(hashes: Array, in_code: Array, target: Array | int = NOWHERE) -> Array:
    """A key for a tally: some words, in code or not, and perhaps the target or sense that they are linked in."""
    return scrambled(hashes + 2 * target + in_code) >> 24


def spelling(tokens: Tokens, first: Array, last: Array) -> Array:
    """A hash of each range of words as it is spelt, with the punctuation inside it."""
    marks = (tokens.gap[:-1] & MARK).astype(np.int64) * 0x51ED270B5D3
    sums = sums_before(scrambled(tokens.word) + marks)
    return sums[last] - sums[first] - marks[first]
