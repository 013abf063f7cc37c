"""How well some questions match every place of a site, by each of several measures."""

from collections.abc import Sequence

import numpy as np

from linkcbr.arrays import Array, Features, Sparse, ranges
from linkcbr.mend import bags
from linkcbr.mend.bags import marks, plain, slug_of
from linkcbr.mend.index import CONTEXT_WORDS, TERMS_PER_PAGE, PlaceIndex
from linkcbr.mend.model import Place, Question
from linkcbr.model import Page
from linkcbr.names import bare_path

NEAR_WORDS = 4
ALIKE, SAME = 0.4, 0.97  # cosines of two links' words
POOLED = 8  # other links with the same dead address

# Each signal is a part of the question times a field of the index.
OF_PLACES = {
    "words like name": ("letters", "name"),
    "words like slug": ("letters", "slug"),
    "words in name": ("letter shares", "name marks"),
    "name in words": ("letter marks", "name shares"),
    "words like label": ("words", "label"),
    "words in trail": ("word shares", "trail marks"),
    "words in section": ("word shares", "section marks"),
    "words like section": ("words", "section"),
    "words like lead": ("words", "lead"),
    "words like marked": ("words", "marked"),
    "words like link words": ("words", "link words"),
    "numbers in name": ("numbers", "numbers"),
    "near numbers in name": ("near numbers", "numbers"),
    "own title like name": ("own title", "name"),
    "words are initials": ("capitals", "initials"),
    "label in near words": ("near marks", "label shares"),
    "label in sentence": ("sentence marks", "label shares"),
    "near words in trail": ("near shares", "trail marks"),
    "sentence like section": ("sentence", "section"),
    "sentence like lead": ("sentence", "lead"),
    "heading like label": ("heading", "label"),
    "heading like section": ("heading", "section"),
    "old slug like slug": ("old slug", "slug"),
    "old slug like name": ("old slug", "name"),
    "old slug in name": ("old slug root shares", "root marks"),
    "slug in old path": ("old path root marks", "slug root shares"),
    "old fragment in name": ("old fragment root shares", "root marks"),
    "slug in old fragment": ("old fragment root marks", "slug root shares"),
    "roots of words in name": ("root shares", "root marks"),
    "slug in words": ("root marks", "slug root shares"),
    "old slug in trail": ("old slug shares", "trail marks"),
    "old fragment like slug": ("old fragment", "slug"),
    "old fragment like name": ("old fragment", "name"),
    "old fragment in trail": ("old fragment shares", "trail marks"),
    "old end like section": ("old end", "section"),
    "old numbers in name": ("old numbers", "numbers"),
    "pooled words like label": ("pooled", "label"),
    "pooled words like link words": ("pooled", "link words"),
}
OF_PAGES = {
    "words like page": ("words", "text"),
    "words like path": ("words", "path"),
    "words like page's link words": ("words", "page link words"),
    "sentence like page": ("sentence", "text"),
    "sentence like page's link sentences": ("sentence", "page link sentences"),
    "path in sentence": ("sentence marks", "path shares"),
    "old path like path": ("old path", "path"),
    "old path like page": ("old path", "text"),
}


class Signals:
    """Each has a row for each question, and a column for each place or for each page.

    `pages` are those that the questions stand on, as they are now.
    """

    def __init__(self, index: PlaceIndex, questions: Sequence[Question], pages: Sequence[Page]) -> None:
        self._index = index
        numbers, blank = index.site.graph.numbers, len(index.pages) - 1
        self.own = np.array([numbers.get(page.name, blank) for page in pages])
        self.parts = parts = _parts(index, questions)
        titles = [index.pages[own].title or page.title for own, page in zip(self.own, pages, strict=True)]
        parts["own title"] = index.letters.unit(bags.letters(list(map(plain, titles))))
        self.of_places = self._products(OF_PLACES)
        self.of_pages = self._products(OF_PAGES) | self._of_own_pages(pages)
        self._add_cases(parts["letters"].times(index.fields["link names"]))

    def _products(self, table: dict[str, tuple[str, str]]) -> Features:
        return {name: self.parts[part].times(self._index.fields[field]) for name, (part, field) in table.items()}

    def _of_own_pages(self, pages: Sequence[Page]) -> Features:
        index, blank = self._index, len(self._index.pages) - 1
        own, which = np.unique(self.own, return_inverse=True)
        likeness = index.topics.take(own).times(index.fields["topics"])[which]
        if len(new := np.flatnonzero(self.own == blank)):
            texts = bags.stems([pages[row].text[:10_000] for row in new.tolist()], index.vocabulary)
            likeness[new] = index.terms.unit(texts).top(TERMS_PER_PAGE).times(index.fields["topics"])
        cases = index.site.cases.classify(own)[which, : len(index.pages)]
        return {"pages alike": likeness, "case base": cases.clip(-0.2, 1.5)}

    def _add_cases(self, by_name: Array) -> None:
        """Links with like words, or in like sentences, vote for their places."""
        index, cases = self._index, self._index.cases
        by_sentence = self.parts["sentence"].times(index.fields["link sentences"])
        row, name = np.nonzero(by_name > ALIKE)
        owner, cells = ranges(index.cases_by_name.bounds[name], index.cases_by_name.row_counts[name])
        row, case, alike = row[owner], index.cases_by_name.columns[cells], by_name[row, name][owner]
        place, is_same = cases.place[case], alike > SAME
        is_own = cases.page[case] == self.own[row]
        neighbourly = np.where(is_own, 0, self.of_pages["pages alike"][row, cases.page[case]])
        self.same_links = self._gathered(np.add, row, place, is_same)
        votes = self._gathered(np.add, row, place, alike**4 * np.where(cases.is_prose[case], 1, 0.5))
        self.of_places |= {
            "same links": np.log1p(self.same_links),
            "share of same links": self.same_links / (self.same_links.sum(axis=1, keepdims=True) + 1),
            "share of like links": votes / (votes.sum(axis=1, keepdims=True) + 0.5),
            "likest link": self._gathered(np.maximum, row, place, alike),
            "likest link on own page": self._gathered(np.maximum, row, place, alike * is_own),
            "likest link on like page": self._gathered(np.maximum, row, place, alike**2 * neighbourly),
            "likest link and sentence": self._gathered(np.maximum, row, place, alike**2 * by_sentence[row, case]),
        }
        row, case = np.nonzero(by_sentence > 0.1)
        self.of_places["likest sentence"] = self._gathered(np.maximum, row, cases.place[case], by_sentence[row, case])

    def _gathered(self, how: np.ufunc, row: Array, place: Array, values: Array) -> Array:
        width = len(self._index.places)
        gathered = np.zeros(len(self.own) * width, np.float32)
        how.at(gathered, row * width + place, values.astype(np.float32))
        return gathered.reshape(-1, width)


def _parts(index: PlaceIndex, questions: Sequence[Question]) -> dict[str, Sparse]:
    """The parts of each question, as bags."""
    terms, letters, count = index.terms, index.letters, len(questions)
    olds = [question.old or Place("") for question in questions]
    slugs, fragments = [slug_of(old.target) for old in olds], [plain(old.fragment) for old in olds]
    ends = [fragment or slug for slug, fragment in zip(slugs, fragments, strict=True)]
    texts = [
        *(question.words for question in questions),
        *(_around(question, NEAR_WORDS) for question in questions),
        *(_around(question, CONTEXT_WORDS) for question in questions),
        *(question.heading for question in questions),
        *(" . ".join(list(index.dead_words.get(old, ()))[:POOLED]) for old in olds),
        *(plain(bare_path(old.target)[-100:]) for old in olds),
        *slugs, *fragments, *ends,
    ]  # fmt: skip
    words, near, sentence, heading, pooled, path, slug, fragment, end = _cut(bags.stems(texts, index.vocabulary), 9)
    spelt, spelt_slug, spelt_fragment = _cut(
        bags.letters([*(plain(q.words) for q in questions), *slugs, *fragments]), 3
    )
    numbers, near_numbers, old_numbers, capitals = _cut(
        bags.keys([
            *(bags.numbers(text) for text in [*texts[: 2 * count], *ends]),
            *([word.lower() for word in text.split() if word.isupper() and len(word) > 1] for text in texts[:count]),
        ]),
        4,
    )  # fmt: skip
    paths = texts[5 * count : 6 * count]
    roots, slug_roots, fragment_roots, path_roots = _cut(
        bags.roots([*map(plain, texts[:count]), *slugs, *fragments, *paths], index.vocabulary.language), 4
    )
    return {
        "root shares": index.roots.shares(roots),
        "root marks": roots,
        "old slug root shares": index.roots.shares(slug_roots),
        "old path root marks": path_roots,
        "old fragment root shares": index.roots.shares(fragment_roots),
        "old fragment root marks": fragment_roots,
        "letters": letters.unit(spelt),
        "letter shares": letters.shares(spelt),
        "letter marks": spelt,
        "words": terms.unit(words),
        "word shares": terms.shares(words),
        "numbers": numbers.normalised(power=1),
        "near numbers": near_numbers.normalised(power=1),
        "capitals": capitals,
        "near marks": marks(near),
        "near shares": terms.shares(near),
        "sentence": terms.unit(sentence),
        "sentence marks": marks(sentence),
        "heading": terms.unit(heading),
        "pooled": terms.unit(pooled),
        "old path": terms.unit(path),
        "old slug": letters.unit(spelt_slug),
        "old slug shares": terms.shares(slug),
        "old fragment": letters.unit(spelt_fragment),
        "old fragment shares": terms.shares(fragment),
        "old end": terms.unit(end),
        "old numbers": old_numbers.normalised(power=1),
    }


def _around(question: Question, count: int) -> str:
    """The link's words with `count` more on each side. The limit in characters is for scripts without spaces."""
    before, after = question.before[-10 * count :].split()[-count:], question.after[: 10 * count].split()[:count]
    return " ".join([*before, question.words, *after])


def _cut(stacked: Sparse, parts: int) -> list[Sparse]:
    return [stacked.take(rows) for rows in np.arange(stacked.shape[0]).reshape(parts, -1)]
