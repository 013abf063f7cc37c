"""Keyword extraction: Haffner et al., section 4.1."""

import re
from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, Sparse, largest_by, owners
from linkcbr.config import CaseSettings
from linkcbr.model import Kind
from linkcbr.text.corpus import Corpus
from linkcbr.text.tokens import LOWER, NUMBER, Tokens, Vocabulary

WEB_STOP_WORDS = ("homepage", "http", "https", "www")
_DEFINED_ACRONYM = re.compile(r"\w\s+\(([A-Z]{2,8})\)")


def stop_terms(site_name: str, settings: CaseSettings, vocabulary: Vocabulary) -> Array:
    """Beside function words, the paper drops words such as "homepage" and the company's name."""
    words = [*WEB_STOP_WORDS, *re.findall(r"\w+", " ".join(settings.stop_words))]
    name = re.findall(r"\w+", site_name)
    return vocabulary.terms_of(words + name if len(name) == 1 else words)


def keywords(corpus: Corpus, settings: CaseSettings, stop: Array, vocabulary: Vocabulary) -> Sparse:
    """A row for each page, with the weight of each of its keywords, of which the largest is 1."""
    tags = settings.weights
    by_level = np.array([tags.body, tags.h1, tags.h2, tags.h3, tags.h4, tags.body, tags.body], np.float32)
    body = np.where(corpus.in_link, np.float32(tags.link), by_level[corpus.block_levels][corpus.block]) * (
        corpus.kind != Kind.TEMPLATE
    )
    parts = [
        (corpus.tokens, corpus.topic, body),
        (corpus.titles, corpus.title_topic, np.full(len(corpus.titles), tags.title)),
        (corpus.descriptions, corpus.description_topic, np.full(len(corpus.descriptions), tags.description)),
    ]
    shape = (len(corpus.pages), len(vocabulary.terms))
    cells = []
    for tokens, topic, weight in parts:
        counted = np.flatnonzero((topic != 0) & (weight > 0) & (tokens.shape != NUMBER))
        cells.append((tokens.owner[counted], topic[counted], weight[counted]))
    page, term, weight = map(np.concatenate, zip(*cells, strict=True))
    weights = Sparse.summed(page, term, weight, shape)

    wanted = ~np.isin(weights.columns, stop)
    if vocabulary.language == "de":
        wanted &= _nouns([corpus.tokens, corpus.titles], shape).at(weights.rows, weights.columns) != 0
    if settings.drop_acronyms:
        wanted &= _acronyms(corpus, vocabulary, shape).at(weights.rows, weights.columns) == 0
    weights = weights.where(wanted)

    threshold = np.maximum(1, corpus.sizes / settings.words_per_threshold)[weights.rows]
    is_heavy = weights.values > threshold
    has_enough = np.bincount(weights.rows[is_heavy], minlength=shape[0]) >= settings.min_keywords
    light = weights.where(~has_enough[weights.rows]).top(min(settings.min_keywords, settings.max_keywords))
    heavy = weights.where(is_heavy & has_enough[weights.rows]).top(settings.max_keywords)
    weights = light.plus(heavy)
    return weights.with_values(weights.values / largest_by(weights.rows, weights.values, shape[0])[weights.rows])


def _nouns(texts: Sequence[Tokens], shape: tuple[int, int]) -> Sparse:
    """Footnote 4: in German only nouns count, known by a capital letter that does not begin a sentence.

    A title is no sentence, so its first word counts too.
    """
    body, titles = texts
    in_body, in_title = (body.shape != LOWER) & ~body.starts_sentence[:-1], titles.shape != LOWER
    page = np.append(body.owner[in_body], titles.owner[in_title])
    return Sparse.marking(page, np.append(body.term[in_body], titles.term[in_title]), shape)


def _acronyms(corpus: Corpus, vocabulary: Vocabulary, shape: tuple[int, int]) -> Sparse:
    """Those that a page defines itself, as in "case-based reasoning (CBR)"."""
    found = [_DEFINED_ACRONYM.findall(page.text) for page in corpus.pages]
    page = owners(found)
    return Sparse.marking(page, vocabulary.terms_of([word for words in found for word in words]), shape)
