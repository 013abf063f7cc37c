"""The text that a source file shows, in which a quote is looked for."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate

from linkcbr.model import Quote

MIN_LOOSE_LETTERS = 16  # of a quote that the source has only in part

SEAM = "\0"  # between two pieces of text
EDGE = "\x01"  # of a block
GAP = "\ufffc"  # stands for whatever only the generator can know

_LOOSE = re.compile(rf"[^\W_]+|{GAP}")

Place = tuple[int, int]  # the number of a piece, and how many of its characters come before, white space not counted


def squeezed(text: str) -> str:
    """Without white space, on which a source and its page never agree."""
    return "".join(text.split())


def occurrences(text: str, wanted: str) -> Iterator[int]:
    at = text.find(wanted) if wanted else -1
    while at >= 0:
        yield at
        at = text.find(wanted, at + 1)


class VisibleText:
    """Pieces of text as one squeezed string, which remembers the piece that each character came from."""

    def __init__(self, pieces_with_seams: str) -> None:
        pieces = squeezed(pieces_with_seams).split(SEAM)
        self.text = "".join(pieces)
        self._starts = list(accumulate(map(len, pieces), initial=0))

    def find(self, quote: Quote) -> list[range]:
        """Where the phrase stands among exactly these neighbours."""
        before, phrase = squeezed(quote.before), squeezed(quote.phrase)
        found = occurrences(self.text, before + phrase + squeezed(quote.after)) if phrase else ()
        return [range(at + len(before), at + len(before) + len(phrase)) for at in found]

    def piece_at(self, index: int) -> Place:
        """Of `text[index]`."""
        piece = bisect_right(self._starts, index) - 1
        return piece, index - self._starts[piece]


class ShownText:
    """What a source shows before its generator has filled the gaps and refined the punctuation."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._with_gaps = SEAM.join(piece.replace(SEAM, "\ufffd") for piece in pieces)
        self._visible = VisibleText(self._with_gaps.replace(GAP, ""))

    def find(self, quote: Quote) -> tuple[Place, Place] | None:
        """The first and the last character of the phrase."""
        matches = self._visible.find(quote) or self._find_loosely(quote)
        if len(matches) <= quote.repeat:
            return None
        return self._visible.piece_at(matches[quote.repeat][0]), self._visible.piece_at(matches[quote.repeat][-1])

    def _find_loosely(self, quote: Quote) -> list[range]:
        """By letters and digits alone, and only as far as a macro: generators change quotes, dashes and emoji."""
        letters, places = self._letters
        before, phrase, after = ("".join(_LOOSE.findall(part)) for part in (quote.before, quote.phrase, quote.after))
        found = []
        for at in occurrences(letters, phrase):
            end = at + len(phrase)
            left = letters[max(at - len(before), 0) : at]
            right = letters[end : end + len(after)]
            is_cut = GAP in left or GAP in right
            near_left, near_right = left.rpartition(GAP)[2], right.partition(GAP)[0]
            fits_left = before.endswith(near_left) if GAP in left else left == before
            fits_right = after.startswith(near_right) if GAP in right else right == after
            if fits_left and fits_right and (not is_cut or len(near_left + phrase + near_right) >= MIN_LOOSE_LETTERS):
                found.append((places[at], places[end - 1] + 1))
        if len(found) != 1:
            return []
        (start, end), written = found[0], squeezed(quote.phrase)
        if any(self._visible.text.count(mark, start, end) > written.count(mark) for mark in "*_"):
            return []  # emphasis to the generator, but not to CommonMark
        head, *_, tail = re.split(r"[^\W_]+", written)
        start -= len(head) if self._visible.text.endswith(head, 0, start) else 0
        end += len(tail) if self._visible.text.startswith(tail, end) else 0
        return [range(start, end)]

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        """The letters, digits and gaps of the text, with the place of each in `_visible`."""
        letters, gaps = [], 0
        places: list[int] = []
        for word in _LOOSE.finditer(squeezed(self._with_gaps).replace(SEAM, "")):
            letters.append(word[0])
            places += range(word.start() - gaps, word.end() - gaps)
            gaps += word[0] == GAP
        return "".join(letters), places


def skip_visible(text: str, count: int) -> int:
    """The offset in `text` of the character that follows `count` others, white space not counted."""
    done, missing = 0, count + 1
    while missing:
        start, done = done, done + missing
        if done > len(text):
            return len(text)
        missing -= len(squeezed(text[start:done]))
    return done - 1
