"""The question "where do these words lead?", and its answers."""

from typing import NamedTuple

from msgspec import Struct

from linkcbr.model import Position

LEAST_CHOICE = 0.1  # the probability below which only `linkcbr mend` shows a choice
CHOICES = 3  # that are listed for one link
ID_START = "9"  # of a choice's id. No proposal's id has this digit.


class Place(NamedTuple):
    target: str  # a page's name, a file's path or a URL
    fragment: str = ""


class Question(Struct, frozen=True):
    page: str
    words: str
    before: str = ""  # the text of the block on each side of the words
    after: str = ""
    heading: str = ""  # that the words stand under
    old: Place | None = None  # where the link leads now, in vain


class Answer(Struct, frozen=True):
    place: Place
    probability: float
    reasons: tuple[str, ...] = ()


class Choice(Struct, frozen=True):
    """One place that a link may have meant."""

    id: str
    target: str
    fragment: str | None
    href: str  # ready to paste in place of the link's address
    probability: float
    reasons: tuple[str, ...]
    title: str | None = None  # of the target
    section: str | None = None  # the heading or term that `fragment` leads to


class Mend(Struct, frozen=True):
    """One occurrence of a link that leads nowhere. Without `choices`, no place fits."""

    page: str
    href: str  # as written; empty for an empty link
    text: str
    source: Position | None  # where the address starts
    sure: bool  # whether `mend --write` takes the first choice
    choices: list[Choice]
    why: str  # the link is listed
    end: Position | None = None  # of the address
