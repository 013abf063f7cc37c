"""All that is learnt from the pages of one edition, short of the ranker's weights."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from linkcbr.arrays import Array, Sparse, owners
from linkcbr.cbr.attributes import attributes
from linkcbr.cbr.casebase import CaseBase
from linkcbr.cbr.keywords import keywords, stop_terms
from linkcbr.config import Settings
from linkcbr.model import Page
from linkcbr.parallel import both, in_threads
from linkcbr.propose.candidates.candidates import Candidates, find_candidates
from linkcbr.propose.candidates.pair_features import Pairs
from linkcbr.propose.candidates.precedents import Precedents
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.cues import Cues
from linkcbr.propose.index.editions import Edition, may_be_target
from linkcbr.propose.index.graph import Accepted, LinkGraph
from linkcbr.propose.index.mentions import Mentions
from linkcbr.propose.index.name_sources import Entries, Sightings
from linkcbr.propose.index.names import Names
from linkcbr.propose.index.targets import Targets
from linkcbr.propose.index.topics import Topics, term_counts
from linkcbr.read.template import Template
from linkcbr.site import Site
from linkcbr.text.corpus import Corpus, corpora_of
from linkcbr.text.tokens import Vocabulary

BLANK = Page("", "")  # learnt with the others, and stands for any page that is new since


@dataclass(frozen=True)
class Subject:
    """A batch with all that scoring it needs."""

    batch: Batch
    mentions: Mentions
    words: tuple[Sparse, Sparse]  # counts of the terms that are in some title, and TF-IDF vectors
    symptoms: Sparse | None  # None: as they were learnt


class Knowledge:
    def __init__(
        self, site: Site, pages: Sequence[Page], edition: Edition, settings: Settings, now: float,
        accepted: Iterable[Accepted] = (),
    ) -> None:  # fmt: skip
        self._edition, self._settings, self._now = edition, settings, now
        self.template = Template(pages)
        self.pages = [*map(self.template.strip, pages), BLANK]
        self.vocabulary = Vocabulary(edition.language)
        site_name = self.template.site_name or (site.home.title if site.home else "")
        self._stop_terms = stop_terms(site_name, settings.cases, self.vocabulary)

        def read_links() -> tuple[LinkGraph, Sightings]:
            graph = LinkGraph(site, self.pages, accepted)
            return graph, Sightings(self.pages, graph)

        (self.graph, sightings), (corpora, counts) = both(read_links, self._read_words)
        is_allowed = np.full(self.graph.shape[1], settings.outside_links)
        is_allowed[: len(self.pages)] = [page is not BLANK and may_be_target(page, now) for page in self.pages]
        self.topics = Topics(corpora, counts)
        self.targets = Targets(self.pages, corpora, self.graph, is_allowed)

        numbers = np.split(np.arange(len(self.pages)), np.cumsum([len(corpus.pages) for corpus in corpora])[:-1])
        learnt = [
            Batch(c, n, self.graph.edges[n[0] : n[-1] + 1], self.graph) for c, n in zip(corpora, numbers, strict=True)
        ]
        both(partial(self._learn_names, sightings, learnt), lambda: self._learn_cases(corpora))
        del sightings
        mentions = list(in_threads(lambda batch: Mentions(batch, self.names, self.cues), learnt))
        self.precedents = Precedents(self.names, self.graph, list(zip(learnt, mentions, strict=True)))
        self.subjects = [
            Subject(batch, found, (self.topics.of_titles(terms), self.topics.vectors.take(batch.numbers)), None)
            for batch, found, terms in zip(learnt, mentions, counts, strict=True)
        ]

    def _read_words(self) -> tuple[list[Corpus], list[Sparse]]:
        corpora = corpora_of(self.pages, self.vocabulary)
        self.vocabulary.number_terms([name for page in self.pages for name in self.attributes(page)])
        self.vocabulary.is_closed = True
        return corpora, [term_counts(corpus, len(self.vocabulary.terms)) for corpus in corpora]

    def _learn_names(self, sightings: Sightings, learnt: list[Batch]) -> None:
        entries = Entries(sightings, self.topics.keywords(), self.vocabulary)
        in_code = np.concatenate([batch.links_in_code() for batch in learnt])
        self.names = Names(entries, self.graph, self.topics.spread, in_code)
        self.cues = Cues(learnt, self.vocabulary)

    def _learn_cases(self, corpora: list[Corpus]) -> None:
        self.symptoms = Sparse.stacked([self.symptoms_of(corpus) for corpus in corpora], len(self.vocabulary.terms))
        links = self.graph.prose
        is_shared = (links.columns < len(self.pages)) | (links.column_counts[links.columns] > 1)
        self.cases = CaseBase(self.symptoms, links.where(is_shared))  # without the many outside links made only once

    def subjects_of(self, site: Site, pages: Sequence[Page]) -> list[Subject]:
        """For pages that are new, or have changed since they were learnt."""
        stripped = [self.template.strip(page) for page in pages]
        return [self._subject(site, corpus) for corpus in corpora_of(stripped, self.vocabulary)]

    def _subject(self, site: Site, corpus: Corpus) -> Subject:
        pages = corpus.pages
        numbers = np.array([self.graph.numbers.get(page.name, len(self.pages) - 1) for page in pages])
        batch = Batch(corpus, numbers, [self.graph.edges_of(site, page) for page in pages], self.graph)
        counts = term_counts(corpus, len(self.vocabulary.terms))
        words = self.topics.of_titles(counts), self.topics.vectors_of(counts)
        return Subject(batch, Mentions(batch, self.names, self.cues), words, self.symptoms_of(corpus))

    def candidates(self, subject: Subject, rows: Array, as_drafts: bool = False) -> Candidates:
        """For the subject's pages in `rows`: the links they lack, or `as_drafts`, all as if they had none."""
        scores = self.cases.classify(subject.batch.numbers[rows], subject.symptoms and subject.symptoms.take(rows))
        pairs = Pairs(subject.batch, rows, as_drafts, subject.words, scores, self.topics, self.targets, self.graph)
        return find_candidates(subject.mentions, pairs, self.names, self.precedents, self.topics)

    def attributes(self, page: Page) -> dict[str, float]:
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
