"""The text that a source file shows, in which a quote is looked for."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from linkcbr.model import Quote

SEAM = "\0"  # between two pieces of text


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

    def piece_at(self, index: int) -> tuple[int, int]:
        """The number of the piece that holds `text[index]`, and how many of its characters come before."""
        piece = bisect_right(self._starts, index) - 1
        return piece, index - self._starts[piece]


def skip_visible(text: str, count: int) -> int:
    """The offset in `text` of the character that follows `count` others, white space not counted."""
    done, missing = 0, count + 1
    while missing:
        start, done = done, done + missing
        if done > len(text):
            return len(text)
        missing -= len(squeezed(text[start:done]))
    return done - 1
