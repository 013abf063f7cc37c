"""Gathering every occurrence of a name on a site: pages' own names, the text of links, keywords, and parts of these."""

from array import array
from collections.abc import Sequence
from itertools import chain

import numpy as np

from linkcbr.arrays import Array, Sparse, ranges, sums_before
from linkcbr.model import Page
from linkcbr.propose.index.graph import NOWHERE, LinkGraph, Role
from linkcbr.propose.index.page_names import MAX_NAME_CHARACTERS, WHOLE_PAGE, Origin, own_names
from linkcbr.text.languages import VAGUE_WORDS
from linkcbr.text.tokens import FULL_STOP, NUMBER, SPACE, UPPER, Tokens, Vocabulary, tokenize

MAX_WORDS = 20
MAX_PART_WORDS = 6

_HAS_PARTS = (Origin.TITLE, Origin.HEADING, Origin.LINK)


class NameTexts:
    """Each page's own names and each link's text: the text, its origin, its page, its target, and its place."""

    def __init__(self, pages: Sequence[Page], graph: LinkGraph) -> None:
        self.numbers: dict[str, int] = {}  # of the distinct texts
        self._rows = array("i")  # end to end, since a tuple for each would take ten times the memory
        self.fragments: list[str] = []
        for number, page in enumerate(pages):
            for text, origin, block in own_names(page):
                self.add(text, origin, number, number, block)
        edges = ((number, edge) for number, found in enumerate(graph.edges) for edge in found)
        for number, edge in chain(edges, graph.accepted):
            if edge.target != NOWHERE and edge.role is not Role.NAVIGATION:
                origin = Origin.LINK if edge.role is Role.PROSE else Origin.LISTED
                origin = Origin.OWN_LINK if edge.target == number else origin
                self.add(edge.text[:MAX_NAME_CHARACTERS], origin, number, edge.target, len(self.fragments))
            self.fragments.append(edge.fragment)

    def add(self, text: str, origin: Origin, page: int, target: int, place: int) -> None:
        self._rows.fromlist([self.numbers.setdefault(text, len(self.numbers)), origin, page, target, place])

    def columns(self) -> Array:
        """One for each argument of `add`, with the texts as their numbers."""
        return np.array(self._rows, np.int64).reshape(-1, 5).T


class NameForms:
    """The texts and each page's keywords as words, with their parts. The arrays have an entry for each."""

    def __init__(self, texts: NameTexts, keywords: Sparse, vocabulary: Vocabulary) -> None:
        self.fragments, self._vocabulary = texts.fragments, vocabulary
        for page, term in zip(keywords.rows.tolist(), keywords.columns.tolist(), strict=True):
            texts.add(vocabulary.word_for(term), Origin.KEYWORD, page, page, WHOLE_PAGE)
        numbers, (text, origin, page_number, target, place) = texts.numbers, texts.columns()
        self.tokens = tokens = tokenize(list(numbers), vocabulary)

        has_parts, is_title = np.isin(origin, _HAS_PARTS), origin == Origin.TITLE
        is_vague = vocabulary.marking(VAGUE_WORDS)[tokens.term]
        is_vague &= (np.bincount(text[is_title], minlength=len(numbers)) == 0)[tokens.owner]
        owner, first, last, is_part = _with_parts(tokens, np.bincount(text, has_parts, len(numbers)) > 0, is_vague)
        forms = Sparse.marking(owner, np.arange(len(owner)), (len(numbers), len(owner))).take(text)
        forms = forms.where(has_parts[forms.rows] | ~is_part[forms.columns])
        which, form = forms.rows, forms.columns

        self.first, self.last = first[form], last[form]
        self.origin = origin[which] + is_part[form]
        self.page, self.target = page_number[which], target[which]
        self.place = place[which]  # for an own name its block, and for a link its place in `fragments`
        self.share = (self.last - self.first) / np.diff(tokens.bounds)[text[which]]  # of the whole name's words

    def endings(self) -> Array:
        """The last word of each, in lower case."""
        return self._vocabulary.form_of[self.tokens.word[self.last - 1]]

    def keep(self, kept: Array) -> None:
        """Drop the other forms."""
        for name in ("first", "last", "origin", "page", "target", "place", "share"):
            setattr(self, name, getattr(self, name)[kept])


def _with_parts(tokens: Tokens, has_parts: Array, is_vague: Array) -> tuple[Array, Array, Array, Array]:
    """Each whole name, then each part of one: which name it is from, its range of words, and whether it is a part."""
    is_glued = tokens.gap & (FULL_STOP | SPACE) == FULL_STOP  # "go.dev" and "1.22" are names, and their halves are not
    is_telling = (~tokens.is_function | (tokens.shape == UPPER)) & (tokens.shape != NUMBER)
    is_telling[:-1] |= (tokens.shape[:-1] == NUMBER) & (tokens.shape[1:] == NUMBER) & is_glued[1:-1]
    told = sums_before(is_telling & ~is_vague)
    bounds = tokens.bounds
    lengths = np.diff(bounds)
    whole = np.flatnonzero((told[bounds[1:]] > told[bounds[:-1]]) & (lengths <= MAX_WORDS))

    starts = np.flatnonzero(has_parts[tokens.owner] & is_telling)
    room = np.minimum(bounds[1:][tokens.owner[starts]] - starts, MAX_PART_WORDS)
    owner, last = ranges(starts + 1, room)
    first = starts[owner]
    which = tokens.owner[first]
    least = np.where(tokens.is_unspaced[first], 2, 1)
    is_part = ~tokens.is_function[last - 1] & (last - first < lengths[which]) & (last - first >= least)
    is_part &= told[last] > told[first]
    is_part &= ~is_glued[last] & ~(is_glued[first] & (tokens.shape[first] == NUMBER))
    return (
        np.append(whole, which[is_part]),
        np.append(bounds[:-1][whole], first[is_part]),
        np.append(bounds[1:][whole], last[is_part]),
        np.arange(len(whole) + is_part.sum()) >= len(whole),
    )
