"""All that is learnt from the pages of one edition, short of the ranker's weights."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from linkcbr.arrays import Array, Sparse
from linkcbr.cbr.attributes import attributes
from linkcbr.cbr.casebase import CaseBase
from linkcbr.cbr.keywords import keywords, stop_terms
from linkcbr.config import Settings
from linkcbr.model import Page
from linkcbr.parallel import in_threads
from linkcbr.propose.batch import Batch
from linkcbr.propose.candidates import Candidates, find_candidates
from linkcbr.propose.cues import Cues
from linkcbr.propose.editions import Edition, may_be_target
from linkcbr.propose.graph import Accepted, LinkGraph
from linkcbr.propose.mentions import Mentions
from linkcbr.propose.names import Entries, Names
from linkcbr.propose.pairs import Pairs, Targets, Topics, term_counts
from linkcbr.propose.precedents import Precedents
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
    counts: Sparse
    symptoms: Sparse | None  # None: as they were learnt


class Knowledge:
    def __init__(
        self, site: Site, pages: Sequence[Page], edition: Edition, settings: Settings, now: float,
        accepted: Iterable[Accepted] = (),
    ) -> None:  # fmt: skip
        self._edition, self._settings, self._now = edition, settings, now
        self.template = Template(pages)
        self.pages = [*map(self.template.strip, pages), BLANK]
        self.graph = graph = LinkGraph(site, self.pages, accepted)
        self.is_target = np.full(graph.shape[1], settings.outside_links)
        self.is_target[: len(self.pages)] = [
            page is not BLANK and may_be_target(site, page, now) for page in self.pages
        ]

        self.vocabulary = vocabulary = Vocabulary(edition.language)
        corpora = corpora_of(self.pages, vocabulary)
        numbers = np.split(np.arange(len(self.pages)), np.cumsum([len(corpus.pages) for corpus in corpora])[:-1])
        learnt = [Batch(c, n, graph.edges[n[0] : n[-1] + 1], graph) for c, n in zip(corpora, numbers, strict=True)]
        self._stop_terms = stop_terms(self.template.site_name, settings.cases, vocabulary)
        vocabulary.number_terms([name for page in self.pages for name in self.attributes(page)])
        vocabulary.is_closed = True

        self.symptoms = Sparse.stacked(list(in_threads(self.symptoms_of, corpora)), len(vocabulary.terms))
        self.cases = CaseBase(
            self.symptoms,
            graph.prose.where(
                graph.prose.column_counts[graph.prose.columns] > 1 - (graph.prose.columns < len(self.pages))
            ),
        )
        counts = list(in_threads(lambda corpus: term_counts(corpus, len(vocabulary.terms)), corpora))
        self.topics = Topics(corpora, counts)
        self.targets = Targets(self.pages, corpora, graph)
        entries = Entries(self.pages, graph, self.topics.keywords(), vocabulary)
        self.names = Names(entries, graph, self.topics.spread, np.concatenate([b.links_in_code() for b in learnt]))
        self.cues = Cues(learnt, vocabulary)
        mentions = list(in_threads(lambda batch: Mentions(batch, self.names, self.cues), learnt))
        self.precedents = Precedents(self.names, graph, list(zip(learnt, mentions, strict=True)))
        self.subjects = [Subject(*parts, None) for parts in zip(learnt, mentions, counts, strict=True)]

    def subjects_of(self, site: Site, pages: Sequence[Page]) -> list[Subject]:
        """For pages that are new, or have changed since they were learnt."""
        stripped = [self.template.strip(page) for page in pages]
        return [self._subject(site, corpus) for corpus in corpora_of(stripped, self.vocabulary)]

    def _subject(self, site: Site, corpus: Corpus) -> Subject:
        pages = corpus.pages
        numbers = np.array([self.graph.numbers.get(page.name, len(self.pages) - 1) for page in pages])
        batch = Batch(corpus, numbers, [self.graph.edges_of(site, page) for page in pages], self.graph)
        counts = term_counts(corpus, len(self.vocabulary.terms))
        return Subject(batch, Mentions(batch, self.names, self.cues), counts, self.symptoms_of(corpus))

    def candidates(self, subject: Subject, rows: Array, as_drafts: bool = False) -> Candidates:
        """For the subject's pages in `rows`: the links they lack, or `as_drafts`, all as if they had none."""
        batch, numbers = subject.batch, subject.batch.numbers[rows]
        scores = self.cases.classify(numbers, subject.symptoms and subject.symptoms.take(rows))
        pairs = Pairs(batch, rows, subject.counts, scores, self.topics, self.targets, self.graph, as_drafts)
        is_open = np.tile(self.is_target, (len(rows), 1))
        is_open[np.arange(len(rows)), numbers] = False
        if not as_drafts:
            linked = batch.linked.take(rows)
            is_open[linked.rows, linked.columns] = False
        return find_candidates(
            batch.corpus, rows, subject.mentions, pairs, is_open, as_drafts, self.names, self.precedents, self.topics
        )

    def attributes(self, page: Page) -> dict[str, float]:
        return attributes(page, self._now, self._settings.cases.author_order, self._edition.versions_behind)

    def symptoms_of(self, corpus: Corpus) -> Sparse:
        """The problem half of each page's case: its keywords and its attributes."""
        words = keywords(corpus, self._settings.cases, self._stop_terms, self.vocabulary)
        found = [self.attributes(page) for page in corpus.pages]
        rows = np.repeat(np.arange(len(found)), [len(each) for each in found])
        terms = self.vocabulary.number_terms([name for each in found for name in each])
        values = np.array([value for each in found for value in each.values()])
        cells = np.append(words.rows, rows), np.append(words.columns, terms), np.append(words.values, values)
        symptoms = Sparse.summed(*cells, words.shape)
        return symptoms.where(symptoms.columns != 0)
