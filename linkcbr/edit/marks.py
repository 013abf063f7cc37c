"""Finding what linkcbr wrote in a text that its author has edited since.

Offsets do not last, and a diff loses a paragraph that was moved. So a mark is looked for by its own text, and is told
from its like by the words around it.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from linkcbr.edits import TextEdit, edited

CONTEXT_WORDS, CONTEXT_CHARACTERS = 8, 200
MAX_WORDS_CHARACTERS = 400  # of a link whose words the author has changed
MAX_COMPARED = 20  # places that look like one mark
LEAST_SHARED, SURELY_ADJACENT = 3, 3  # words of context

_WORD = re.compile(r"\w+")


class Mark(NamedTuple):
    """What was written at one place: `opening` and `closing` around a link's words, or `opening` in place of `old`."""

    start: int  # in the text as it was written
    opening: str
    words: str = ""
    closing: str = ""
    old: str = ""

    @property
    def text(self) -> str:
        return self.opening + self.words + self.closing


def marks_of(before: str, edits: Mapping[str, Sequence[TextEdit]]) -> tuple[str, dict[str, list[Mark]]]:
    """The text as it was written, and each id's marks in it. A new link's own mark comes before its definition's."""
    numbered = [(edit, key, number) for key, own in edits.items() for number, edit in enumerate(own)]
    written = edited(before, (edit for edit, _, _ in numbered))
    starts, shift = {}, 0
    for edit, key, number in sorted(numbered, key=lambda item: item[0][:2]):
        starts[key, number] = edit.start + shift
        shift += len(edit.text) - (edit.end - edit.start)
    marks = {}
    for key, own in edits.items():
        marks[key] = [Mark(starts[key, n], edit.text, old=before[edit.start : edit.end]) for n, edit in enumerate(own)]
        if len(own) > 1 and all(edit.start == edit.end for edit in own):
            first, second = marks[key][:2]
            words = written[first.start + len(first.opening) : second.start]
            marks[key][:2] = [Mark(first.start, first.opening, words, second.opening)]
    return written, marks


class _Likeness(NamedTuple):
    shared: int  # an adjacent word counts twice
    adjacent: int  # words that are the same without a break, from the place outwards


class _Context:
    """The words on either side of a place, the nearest first."""

    def __init__(self, text: str, start: int, end: int) -> None:
        before, after = text[max(start - CONTEXT_CHARACTERS, 0) : start], text[end : end + CONTEXT_CHARACTERS]
        self.sides = _WORD.findall(before)[::-1][:CONTEXT_WORDS], _WORD.findall(after)[:CONTEXT_WORDS]

    def likeness(self, other: "_Context") -> _Likeness:
        pairs = list(zip(self.sides, other.sides, strict=True))
        adjacent = sum(len(list(takewhile(bool, map(str.__eq__, *pair)))) for pair in pairs)
        return _Likeness(adjacent + sum(len({*one} & {*two}) for one, two in pairs), adjacent)


def likeliest_place(words: str, text: str, like: re.Match[str]) -> int | None:
    """Where `words` stand in `text` among the neighbours that are most like those of the match `like`."""
    own, places = _context(like), re.finditer(re.escape(words), text)
    best = max(places, key=lambda place: own.likeness(_context(place)), default=None)
    return best and best.start()


class MarkFinder:
    """Finds the marks of the text `written` in `text`. No place is given out twice."""

    def __init__(self, written: str, text: str) -> None:
        self._written, self._text = written, text
        self._taken: set[int] = set()

    def reversal(self, mark: Mark) -> list[TextEdit]:
        """The edits that take `mark` out of the text. Empty if it is gone, or was changed into something else."""
        own = _Context(self._written, mark.start, mark.start + len(mark.text))
        if not mark.closing:
            found = self._best(self._alone(mark), mark, own, needs_context=True)
            return [] if found is None else [TextEdit(*self._take(found).span(), mark.old)]
        found = self._best(_around(mark, _spaced(mark.words)), mark, own, needs_context=False)
        if found is None and _WORD.search(mark.opening + mark.closing):  # plain brackets could be any link's
            found = self._best(_around(mark, _any_words(mark)), mark, own, needs_context=True)
        if found is None or self._was_taken_out(mark, own, found):
            return []
        self._take(found)
        return [TextEdit(*found.span(group), "") for group in ("opening", "closing")]

    def _take(self, found: re.Match[str]) -> re.Match[str]:
        self._taken.add(found.start())
        return found

    def _alone(self, mark: Mark) -> re.Pattern[str]:
        """With the same characters beside it, or `b.md` would be found in `a/b.md`."""
        end = mark.start + len(mark.opening)
        before, after = self._written[max(mark.start - 1, 0) : mark.start].strip(), self._written[end : end + 1].strip()
        head = f"(?<={re.escape(before)})" if before else r"(?<!\S)"
        return re.compile(head + re.escape(mark.opening) + (f"(?={re.escape(after)})" if after else r"(?!\S)"))

    def _best(self, pattern: re.Pattern[str], mark: Mark, own: _Context, needs_context: bool) -> re.Match[str] | None:
        """The match that is most like the mark's place, unless it is more like another place that matched then."""
        then, now = list(pattern.finditer(self._written)), list(pattern.finditer(self._text))
        rivals = [_context(match) for match in then if match.start() != mark.start]
        index = sum(match.start() < mark.start for match in then)
        likenesses = [own.likeness(_context(match)) for match in now]
        order = sorted(range(len(now)), key=lambda at: (-likenesses[at].shared, abs(at - index)))
        least = min(LEAST_SHARED, own.likeness(own).shared)
        for at in [at for at in order if now[at].start() not in self._taken][:MAX_COMPARED]:
            likeness, context = likenesses[at], _context(now[at])
            if needs_context and least and (likeness.shared < least or not likeness.adjacent):
                continue
            claim = max((rival.likeness(context).shared for rival in rivals), default=-1)
            if claim < likeness.shared or (claim == likeness.shared and len(now) >= len(then)):
                return now[at]
        return None

    def _was_taken_out(self, mark: Mark, own: _Context, found: re.Match[str]) -> bool:
        """Whether the words stand unlinked where the link was, so that the link `found` is the author's own."""
        plain, to_beat = re.compile(_spaced(mark.words)), own.likeness(_context(found)).shared

        def in_place(text: str, linked: Iterable[int]) -> int:
            places = (match for match in plain.finditer(text) if match.start() not in linked)
            likenesses = (own.likeness(_context(match)) for match in places)
            return sum(each.shared > to_beat and each.adjacent >= SURELY_ADJACENT for each in likenesses)

        own_words = mark.start + len(mark.opening)
        return in_place(self._text, [found.end("opening")]) > in_place(self._written, [own_words])


def _context(match: re.Match[str]) -> _Context:
    return _Context(match.string, *match.span())


def _around(mark: Mark, words: str) -> re.Pattern[str]:
    return re.compile(f"(?P<opening>{_spaced(mark.opening)}){words}(?P<closing>{_spaced(mark.closing)})", re.DOTALL)


def _spaced(text: str) -> str:
    """A pattern for `text` however its lines are wrapped, also in a quotation."""
    return r"\s[\s>]*".join(map(re.escape, re.split(r"\s[\s>]*", text)))


def _any_words(mark: Mark) -> str:
    return rf"(?:(?!{_spaced(mark.opening)}|{_spaced(mark.closing)})[^\[\]]){{1,{MAX_WORDS_CHARACTERS}}}"
