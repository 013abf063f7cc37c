"""Counting, over many English sites, how each common word goes with links."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from linkcbr.arrays import Array
from linkcbr.model import Kind
from linkcbr.propose.index.batch import Batch
from linkcbr.propose.index.cues import neighbours
from linkcbr.propose.index.lexicon import GAP_NAMES, Lexicon, Trait, is_english
from linkcbr.propose.site_index import SiteIndex
from linkcbr.text.tokens import LOWER, SPACE

MIN_SITES = 12  # a word that fewer sites use is left out, so the lexicon holds nothing of any one site
SITE_VOICE = 10  # the most cases that one site adds for one word
SMOOTHING = 8  # cases that a word is taken to have had at the usual rate
ARTICLES = ("the", "a", "an", "your", "our", "its", "their")
_ODDS = slice(0, Trait.IN_SENTENCE + 1)

Counts = dict[str, Array]  # by word: a row of what was seen, and a row of what it is measured against


def counts_of(index: SiteIndex) -> Counts:
    """What one site says of its words."""
    if not is_english(index.vocabulary):
        return {}
    words = [*index.vocabulary.forms, *GAP_NAMES]
    seen, uses = np.sum([_count(index, each.batch, len(words)) for each in index.batches], axis=0)
    uses[_ODDS] *= (seen[_ODDS].sum(axis=1) / (uses[_ODDS].sum(axis=1) + 1))[:, None]  # as expected by chance
    voice = 1 / (1 + np.maximum(seen, uses) / SITE_VOICE)
    seen, uses = seen * voice, uses * voice
    seen[Trait.SITES : Trait.SITES_PLAIN + 1] = seen[Trait.SITES : Trait.SITES_PLAIN + 1] > 0
    counts = np.array([seen.T, uses.T], np.float32)
    is_used = (seen[Trait.SITES] > 0) | (uses[Trait.BEFORE] > 0)
    return {words[at]: counts[:, at] for at in np.flatnonzero(is_used).tolist() if words[at]}


def _count(index: SiteIndex, batch: Batch, size: int) -> Array:
    corpus, tokens, vocabulary = batch.corpus, batch.corpus.tokens, index.vocabulary
    form, seen, uses = vocabulary.form_of[tokens.word], *np.zeros((2, len(Trait), size))
    links = batch.link_is_prose & (corpus.link_last > corpus.link_first)
    is_inside = links & (batch.link_target >= 0) & (batch.link_target < index.graph.page_count)
    prose = np.flatnonzero(corpus.kind == Kind.PROSE)

    def tally(words: Array) -> Array:
        return np.bincount(form[words], minlength=size)

    for counts, words in ((seen, (corpus.link_first[links], corpus.link_last[links])), (uses, (prose, prose + 1))):
        found = neighbours(tokens, *words, vocabulary.form_of, len(vocabulary.forms))
        counts[: Trait.INSIDE] = [np.bincount(each, minlength=size) for each in found]
    uses[Trait.INSIDE :] = tally(prose)
    seen[Trait.INSIDE] = tally(corpus.marks(corpus.link_first, corpus.link_last, is_inside) >= 0)
    is_beside = np.isin(tokens.sentences_of(prose), tokens.sentences_of(corpus.link_first[is_inside]))
    seen[Trait.IN_SENTENCE] = tally(prose[is_beside & ~corpus.in_link[prose]])
    seen[Trait.SITES] = tally(prose)
    seen[Trait.SITES_PLAIN] = tally(prose[(tokens.shape[prose] == LOWER) & ~corpus.in_code[prose]])
    is_article = np.append(np.isin(form, [vocabulary.forms.get(word, -1) for word in ARTICLES]), False)
    seen[Trait.NOUN] = tally(prose[is_article[prose - 1] & (tokens.gap[prose] == SPACE)])
    seen[Trait.VERB] = tally(prose[is_article[prose + 1] & (tokens.gap[prose + 1] == SPACE)])
    return np.array([seen, uses])


class Totals:
    """The counts of all sites, for the words that enough of them use."""

    def __init__(self, sites: Iterable[Counts]) -> None:
        sites = [counts for counts in sites if counts]
        users = Counter(word for counts in sites for word in counts)
        sums: Counts = defaultdict(lambda: np.zeros((2, len(Trait))))
        for counts in sites:
            for word, found in counts.items():
                if users[word] >= MIN_SITES:
                    sums[word] += found
        self._words, self._site_count = sorted(sums), len(sites)
        self._sums = np.array([sums[word] for word in self._words]).reshape(-1, 2, len(Trait))

    def lexicon(self, without: Counts | None = None) -> Lexicon:
        """A site that the ranker learns from is left out, or its words would seem to foretell its links."""
        own, nothing = without or {}, np.zeros((2, len(Trait)))
        sums = self._sums - np.array([own.get(word, nothing) for word in self._words]).reshape(self._sums.shape)
        seen, uses = sums.clip(min=0).transpose(1, 2, 0)
        traits = seen / (uses + SMOOTHING)
        traits[_ODDS] = np.log((seen[_ODDS] + SMOOTHING) / (uses[_ODDS] + SMOOTHING))
        for trait in (Trait.SITES, Trait.SITES_PLAIN):
            traits[trait] = seen[trait] / max(self._site_count - bool(own), 1)
        return Lexicon(self._words, traits.T)
