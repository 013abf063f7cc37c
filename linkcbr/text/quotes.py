"""Quoting a part of a page's text, so that it can be found again in the page's source."""

import re
from functools import lru_cache

from msgspec.structs import replace

from linkcbr.model import BLOCK_END, Quote

CONTEXT_CHARACTERS = 60

_SPACES = re.compile(r"\s+")


def quote_at(text: str, start: int, end: int) -> Quote:
    """The words from `start` to `end` of a `Page.text`, among their neighbours in the same block."""
    reach = 4 * CONTEXT_CHARACTERS  # white space as written may be most of it
    before = text[max(start - reach, 0) : start].rpartition(BLOCK_END)[2]
    after = text[end : end + reach].partition(BLOCK_END)[0]
    quote = Quote(
        _SPACES.sub(" ", before).lstrip()[-CONTEXT_CHARACTERS:],
        " ".join(text[start:end].split()),
        _SPACES.sub(" ", after).rstrip()[:CONTEXT_CHARACTERS],
    )
    whole = (quote.before + quote.phrase + quote.after).strip()
    longest = sorted(whole.split(), key=len)[-4:]  # one that stands only once saves going over the page's spaces
    if any(text.count(word) == 1 for word in longest) or _spaced(text).count(whole) == 1:
        return quote
    earlier = " ".join(text[:end].split()) + quote.after
    return replace(quote, repeat=len(re.findall(f"(?={re.escape(whole)})", earlier)) - 1)


@lru_cache(maxsize=1)
def _spaced(text: str) -> str:
    return " ".join(text.split())
