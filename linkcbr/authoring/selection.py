"""From words that are selected in a source to the same words as the page shows them."""

import re
from html import unescape
from itertools import islice

from linkcbr.authoring.ranges import Range
from linkcbr.authoring.session import Document
from linkcbr.model import Quote
from linkcbr.text.quotes import quote_at

MAX_CHARACTERS = 200
MAX_REPEATS = 500  # of the words on the page

_MARKUP = re.compile(r"<[^<>]*>|\]\([^()]*\)|[*`\[\]\\]|(?<![^\W_])_+|_+(?![^\W_])|^[ \t>]+", re.MULTILINE)


def without_markup(source: str) -> str:
    """Roughly as it is shown, with single spaces."""
    return " ".join(unescape(_MARKUP.sub("", source)).split())


def quote_of(document: Document, selected: Range) -> Quote | None:
    """None unless they are whole words, where a link may stand."""
    start, end = map(document.lines.offset, selected)
    words = without_markup(document.file.text[start:end]) if end - start <= MAX_CHARACTERS else ""
    if not re.search(r"\w", words):
        return None
    spaced = r"[^\S\x1e]+".join(map(re.escape, words.split()))  # within one block
    for found in islice(re.finditer(rf"(?<![a-zA-Z0-9]){spaced}(?![a-zA-Z0-9])", document.page.text), MAX_REPEATS):
        quote = quote_at(document.page.text, *found.span())
        if (phrase := document.file.source.find(quote)) and phrase.start < end and start < phrase.end:
            return quote
    return None
