"""All that is learnt from the pages of one edition, short of the ranker's weights."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from linkcbr.arrays import Array, Sparse, owners
from linkcbr.cbr.attributes import attributes
from linkcbr.cbr.casebase import CaseBase
from linkcbr.cbr.keywords import keywords, stop_terms
from linkcbr.cbr.link_cases import LinkCases
from linkcbr.config import Settings
from linkcbr.model import Page
from linkcbr.parallel import both, in_threads
from linkcbr.propose.candidates.candidates import Candidates, find_candidates
from linkcbr.propose.candidates.pairs import Pairs
from linkcbr.propose.candidates.precedents import Precedents
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.cues import Cues
from linkcbr.propose.index.editions import Edition, may_be_target
from linkcbr.propose.index.graph import Accepted, LinkGraph
from linkcbr.propose.index.lexicon import Lexicon, shipped_lexicon
from linkcbr.propose.index.mentions import Mentions
from linkcbr.propose.index.name_sources import NameForms, NameTexts
from linkcbr.propose.index.names import Names
from linkcbr.propose.index.targets import Targets
from linkcbr.propose.index.topics import Topics, path_words, term_counts
from linkcbr.read.template import Template
from linkcbr.site import Site
from linkcbr.text.corpus import Corpus, corpora_of
from linkcbr.text.tokens import Vocabulary, tokenize

BLANK = Page("", "")  # learnt with the others, and stands for any page that is new since


@dataclass(frozen=True)
class IndexedBatch:
    """A batch with all that scoring it needs."""

    batch: Batch
    mentions: Mentions
    counts: Sparse  # of the terms that are in some title
    vectors: Sparse | None = None  # of TF-IDF; these two are None if they are as they were learnt
    symptoms: Sparse | None = None


class SiteIndex:
    """Learning is the steps in `__init__`. Those that are given to `both` need nothing of each other."""

    def __init__(
        self, site: Site, pages: Sequence[Page], edition: Edition, settings: Settings, now: float,
        accepted: Iterable[Accepted] = (), lexicon: Lexicon | None = None,
    ) -> None:  # fmt: skip
        self._edition, self._settings, self._now = edition, settings, now
        self._strip_template(site, pages)
        texts, words = both(partial(self._read_links, site, accepted), self._read_words)
        corpora, counts = words
        self._describe_pages(corpora, counts)
        counts[:] = list(map(self.topics.of_titles, counts))  # the rest is not needed again
        batches = self._batches(corpora)
        both(partial(self._learn_names, texts, batches), partial(self._learn_cases, batches, lexicon))
        del texts  # before the step that needs most memory
        self._learn_precedents(batches, counts)

    def _strip_template(self, site: Site, pages: Sequence[Page]) -> None:
        self.template = Template(pages)
        self.pages = [*map(self.template.strip, pages), BLANK]
        self.vocabulary = Vocabulary(self._edition.language)
        site_name = self.template.site_name or (site.home.title if site.home else "")
        self._stop_terms = stop_terms(site_name, self._settings.cases, self.vocabulary)

    def _read_links(self, site: Site, accepted: Iterable[Accepted]) -> NameTexts:
        self.graph = LinkGraph(site, self.pages, accepted)
        return NameTexts(self.pages, self.graph)

    def _read_words(self) -> tuple[list[Corpus], list[Sparse]]:
        corpora = corpora_of(self.pages, self.vocabulary)
        self.vocabulary.number_terms([name for page in self.pages for name in self.attributes(page)])
        self.vocabulary.is_closed = True
        return corpora, [term_counts(corpus, len(self.vocabulary.terms)) for corpus in corpora]

    def _describe_pages(self, corpora: list[Corpus], counts: list[Sparse]) -> None:
        is_allowed = np.full(self.graph.shape[1], self._settings.outside_links)
        is_allowed[: len(self.pages)] = [page is not BLANK and may_be_target(page, self._now) for page in self.pages]
        self.topics = Topics(corpora, counts, tokenize(list(map(path_words, self.pages)), self.vocabulary))
        self.targets = Targets(self.pages, corpora, self.graph, is_allowed)

    def _batches(self, corpora: list[Corpus]) -> list[Batch]:
        bounds = np.cumsum([0, *(len(corpus.pages) for corpus in corpora)]).tolist()
        return [
            Batch(corpus, np.arange(start, end), self.graph.edges[start:end], self.graph)
            for corpus, (start, end) in zip(corpora, pairwise(bounds), strict=True)
        ]

    def _learn_names(self, texts: NameTexts, batches: list[Batch]) -> None:
        forms = NameForms(texts, self.topics.keywords(), self.vocabulary)
        in_code = np.concatenate([batch.links_in_code() for batch in batches])
        self.names = Names(forms, self.graph, self.topics.spread, in_code)

    def _learn_cases(self, batches: list[Batch], lexicon: Lexicon | None) -> None:
        term_count = len(self.vocabulary.terms)
        self.cues = Cues(batches, self.vocabulary, lexicon or shipped_lexicon())
        self.link_cases = LinkCases((batch.link_cases() for batch in batches), term_count)
        self.symptoms = Sparse.stacked([self.symptoms_of(batch.corpus) for batch in batches], term_count)
        links = self.graph.prose
        is_shared = (links.columns < len(self.pages)) | (links.column_counts[links.columns] > 1)
        self.cases = CaseBase(self.symptoms, links.where(is_shared))  # without the many outside links made only once

    def _learn_precedents(self, batches: list[Batch], counts: list[Sparse]) -> None:
        mentions = list(in_threads(lambda batch: Mentions(batch, self.names, self.cues), batches))
        self.precedents = Precedents(self.names, self.graph, list(zip(batches, mentions, strict=True)))
        self.batches = list(map(IndexedBatch, batches, mentions, counts))

    def batches_of(self, site: Site, pages: Sequence[Page]) -> list[IndexedBatch]:
        """For pages that are new, or have changed since they were learnt."""
        stripped = [self.template.strip(page) for page in pages]
        return [self._indexed(site, corpus) for corpus in corpora_of(stripped, self.vocabulary)]

    def _indexed(self, site: Site, corpus: Corpus) -> IndexedBatch:
        pages = corpus.pages
        numbers = np.array([self.graph.numbers.get(page.name, len(self.pages) - 1) for page in pages])
        batch = Batch(corpus, numbers, [self.graph.edges_of(site, page) for page in pages], self.graph)
        counts = term_counts(corpus, len(self.vocabulary.terms))
        words = self.topics.of_titles(counts), self.topics.vectors_of(counts)
        return IndexedBatch(batch, Mentions(batch, self.names, self.cues), *words, self.symptoms_of(corpus))

    def batch_of(self, page: int) -> tuple[IndexedBatch, int]:
        """The batch that holds a learnt page, and its row there."""
        indexed = next(each for each in self.batches if page <= each.batch.numbers[-1])
        return indexed, page - int(indexed.batch.numbers[0])

    def forms_on(self, page: int) -> set[int]:
        """The words that a learnt page has."""
        indexed, row = self.batch_of(page)
        return indexed.batch.corpus.forms_on(row, self.vocabulary)

    def candidates(self, indexed: IndexedBatch, rows: Array, as_drafts: bool = False) -> Candidates:
        """For the batch's pages in `rows`: the links they lack, or `as_drafts`, all as if they had none."""
        scores = self.cases.classify(indexed.batch.numbers[rows], indexed.symptoms and indexed.symptoms.take(rows))
        known = self.topics, self.targets, self.graph
        vectors = indexed.vectors or self.topics.vectors.take(indexed.batch.numbers)
        words = indexed.counts, vectors, indexed.mentions.invited
        pairs = Pairs(indexed.batch, rows, as_drafts, words, scores, *known)
        return find_candidates(indexed.mentions, pairs, self.names, self.precedents, self.topics, self.link_cases)

    def attributes(self, page: Page) -> dict[str, float]:
        """The symptoms of the page's case that are not keywords."""
        return attributes(page, self._now, self._settings.cases.author_order, self._edition.versions_behind)

    def symptoms_of(self, corpus: Corpus) -> Sparse:
        """The problem half of each page's case: its keywords and its attributes."""
        words = keywords(corpus, self._settings.cases, self._stop_terms, self.vocabulary)
        found = [self.attributes(page) for page in corpus.pages]
        rows = owners(found)
        terms = self.vocabulary.number_terms([name for each in found for name in each])
        values = np.array([value for each in found for value in each.values()])
        symptoms = words.plus(Sparse.summed(rows, terms, values, words.shape))
        return symptoms.where(symptoms.columns != 0)
