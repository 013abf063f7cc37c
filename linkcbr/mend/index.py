"""What each place is called and is about, and what other links to it say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from linkcbr.arrays import Array, Sparse, integers, ranges, rank_within
from linkcbr.mend import bags
from linkcbr.mend.bags import Weighting, marks, plain
from linkcbr.mend.model import Place
from linkcbr.mend.paths import Paths
from linkcbr.mend.places import OTHER_LEVEL, Places
from linkcbr.model import Kind, Page
from linkcbr.names import bare_path, is_index
from linkcbr.propose.index.graph import Role
from linkcbr.propose.site_index import SiteIndex
from linkcbr.text.corpus import Corpus
from linkcbr.text.languages import function_words

CONTEXT_WORDS = 14  # on each side of a link
LEAD_WORDS = 40
CASES_PER_NAME = 12  # links with the same words and place; more add nothing
TERMS_PER_PAGE = 80

_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/](\d\d)(?:[-/](\d\d))?(?!\d)")


class Cases(NamedTuple):
    """Each working link as a case: its words and its sentence are the problem, and its place is the solution."""

    page: Array
    place: Array
    name: Array  # the number of its words in `texts`
    is_prose: Array
    texts: list[str]


class PlaceIndex:
    """Each of `fields` has a row for each key, and a column for each place, page, link text or case.

    `dead` has the old address and the words of each broken link on the site.
    """

    def __init__(self, index: SiteIndex, dead: Iterable[tuple[Place, str]] = ()) -> None:
        self.site, self.pages, self.vocabulary = index, index.pages, index.vocabulary
        self.places = Places(index.pages, index.graph)
        self.fields: dict[str, Sparse] = {}
        self._corpora = [indexed.batch.corpus for indexed in index.batches]
        self._width = len(self.vocabulary.terms)
        self._read_sections()
        self._read_names()
        self._read_links()
        self._read_pages()
        self.fields = {name: field.transposed for name, field in self.fields.items()}
        self.dead_words: dict[Place, dict[str, None]] = defaultdict(dict)
        self.dead_fragments: dict[str, dict[str, None]] = defaultdict(dict)
        for old, words in dead:
            self.dead_words[old][words] = self.dead_fragments[old.target][old.fragment] = None

    def _read_sections(self) -> None:
        places, shape = self.places, (len(self.places), self._width)
        place, term, depth, is_marked = map(np.concatenate, zip(*self._words_of_places(), strict=True))
        sections = bags.counted(place, term, shape)
        self.terms = terms = Weighting(sections)
        self.size = np.bincount(place, minlength=len(places))
        texts = bags.regrouped(sections, places.page, len(self.pages))
        self.topics = terms.unit(texts).top(TERMS_PER_PAGE)
        self.fields |= {
            "section": terms.unit(sections),
            "section marks": marks(sections),
            "lead": terms.unit(bags.counted(place[depth < LEAD_WORDS], term[depth < LEAD_WORDS], shape)),
            "marked": terms.unit(bags.counted(place[is_marked], term[is_marked], shape)),
            "text": terms.unit(texts),
            "topics": self.topics,
        }

    def _words_of_places(self) -> Iterator[tuple[Array, Array, Array, Array]]:
        """For each word: its place, its stem, how far into the place it is, and whether it is code or emphasised."""
        places = self.places
        first_block = np.cumsum([0, *(len(page.blocks) for page in self.pages)])
        starts = first_block[places.page] + places.block.clip(0)
        sections, others = np.flatnonzero(places.level < OTHER_LEVEL), np.flatnonzero(places.level == OTHER_LEVEL)
        done = 0
        for corpus in self._corpora:
            block = corpus.block + first_block[done]
            done += len(corpus.pages)
            section = sections[np.searchsorted(starts[sections], block, side="right") - 1]
            depth = np.arange(len(block)) - np.searchsorted(section, section)
            own = np.full(first_block[-1] + 1, -1)
            own[starts[others]] = others
            is_marked = (corpus.in_code | corpus.in_emphasis | (corpus.kind == Kind.TERM)) & ~corpus.in_link
            is_counted = (corpus.topic != 0) & (corpus.kind != Kind.TEMPLATE)
            for place, at in ((section, is_counted), (own[block], is_counted & (own[block] >= 0))):
                yield place[at], corpus.topic[at], depth[at], is_marked[at]

    def _read_names(self) -> None:
        places, terms, tops = self.places, self.terms, self.places.tops
        names, slugs = bags.letters(places.names), bags.letters(places.slugs)
        self.letters = letters = Weighting(names)
        labels = bags.stems(places.labels, self.vocabulary)
        paths = bags.stems([plain(bare_path(page.address)[-100:]) for page in self.pages], self.vocabulary)
        above = [labels.take(rows) for rows in (places.parent, places.parent[places.parent], tops[places.page])]
        numbers = bags.keys([bags.numbers(f"{n} {s}") for n, s in zip(places.names, places.slugs, strict=True)])
        skipped = function_words(self.vocabulary.language)
        initials = [["".join(word[0] for word in name.split() if word not in skipped)] for name in places.names]
        roots = bags.roots(places.slugs, self.vocabulary.language)
        name_roots = bags.roots(places.names, self.vocabulary.language)
        self.roots = Weighting(name_roots)
        self.has_numbers = numbers.row_counts > 0
        self.label_mass = terms.mass(labels)
        self.fields |= {
            "name": letters.unit(names),
            "name shares": letters.shares(names),
            "name marks": names,
            "slug": letters.unit(slugs),
            "slug root shares": self.roots.shares(roots),
            "root marks": marks(roots.plus(name_roots)),
            "label": terms.unit(labels),
            "label shares": terms.shares(labels),
            "trail marks": marks(bags.together([labels, *above, paths.take(places.page)])),
            "numbers": numbers,
            "initials": bags.keys(initials),
            "path": terms.unit(paths),
            "path shares": terms.shares(paths),
        }

    def _read_links(self) -> None:
        places, graph, terms = self.places, self.site.graph, self.terms
        names: dict[str, int] = {}
        rows = []
        for number, edges in enumerate(graph.edges):
            for edge in edges:
                is_case = 0 <= edge.target < len(self.pages) and edge.role is not Role.NAVIGATION
                found = places.number(edge.target, edge.fragment) if is_case else -1
                rows.append((number, found, names.setdefault(edge.text, len(names)) if is_case else 0, not edge.role))
        page, place, name, is_prose = np.array(rows, np.int64).reshape(-1, 4).T
        inbound = Sparse.marking(page[place >= 0], place[place >= 0], (len(self.pages), len(places)))
        at = (place >= 0) & (is_prose > 0)
        self.links = inbound  # a row for each page
        self.prose_links = Sparse.marking(page[at], place[at], inbound.shape)
        kept = np.flatnonzero(place >= 0)
        kinds = np.unique(place[kept] * len(names) + name[kept], return_inverse=True)[1]
        kept = kept[rank_within(kinds, is_prose[kept]) < CASES_PER_NAME]
        self.cases = cases = Cases(page[kept], place[kept], name[kept], is_prose[kept] > 0, list(names))
        sentences = Sparse.stacked([self._around_links(corpus) for corpus in self._corpora], self._width).take(kept)
        words = bags.stems(cases.texts, self.vocabulary).take(cases.name)
        self.cases_by_name = Sparse.marking(cases.name, np.arange(len(kept)), (len(names), len(kept)))
        self.fields |= {
            "link names": self.letters.unit(bags.letters(list(map(plain, cases.texts)))),
            "link sentences": terms.unit(sentences),
            "link words": terms.unit(bags.regrouped(words, cases.place, len(places))),
            "page link words": terms.unit(bags.regrouped(words, places.page[cases.place], len(self.pages))),
            "page link sentences": terms.unit(bags.regrouped(sentences, places.page[cases.place], len(self.pages))),
        }

    def _around_links(self, corpus: Corpus) -> Sparse:
        """A row for each link, with its own words and those near it in its block."""
        first, last = corpus.link_first, corpus.link_last
        starts = (first - CONTEXT_WORDS).clip(0)
        link, word = ranges(starts, (last + CONTEXT_WORDS).clip(max=len(corpus.topic)) - starts)
        at = (corpus.block[word] == corpus.block.take(first[link], mode="clip")) & (corpus.topic[word] != 0)
        return bags.counted(link[at], corpus.topic[word[at]], (len(first), self._width))

    def _read_pages(self) -> None:
        places, count = self.places, len(self.pages)
        self.page_links = marks(bags.regrouped(self.links.transposed, places.page, count)).transposed
        self.page_prose_links = marks(bags.regrouped(self.prose_links.transposed, places.page, count)).transposed
        self.page_size = np.bincount(places.page, self.size)
        self.names = Paths.of([page.name for page in self.pages])
        self.addresses = Paths.of([page.address for page in self.pages])
        self.folders = Counter(self.addresses.folder.tolist())
        self.is_index = np.array([is_index(page.name) for page in self.pages])
        self.file_slugs = np.array([bags.slug_of(page.name) for page in self.pages], object)
        self.slug_sizes = integers(map(len, places.slugs))
        self.days = np.array([day_of(page) for page in self.pages])


def day_of(page: Page) -> float:
    """When the page was written, in days since 1970, or NaN."""
    return page.meta.created / 86_400 if page.meta.created else day_in(f"{page.name} {page.address}")


def day_in(path: str) -> float:
    """As `day_of`, to within two days."""
    found = _DATE.search(path)
    return (int(found[1]) - 1970) * 365.25 + (int(found[2]) - 1) * 30.3 + int(found[3] or 15) - 1 if found else np.nan
