"""What INFOS reads: articles, and a reader's ratings of them."""

import re
import unicodedata

from msgspec import Struct

from linkcbr.model import Verdict
from linkcbr.text.languages import fold
from linkcbr.text.scripts import UNSPACED_RANGES, is_unspaced

_SEPARATORS = bytes(code if code > 127 or chr(code).isalnum() else ord(" ") for code in range(256)).lower()
_UNSPACED = re.compile("([" + "".join(f"{chr(low)}-{chr(high)}" for low, high in UNSPACED_RANGES) + "]{1,2})")


class Article(Struct, frozen=True, gc=False, cache_hash=True):
    """Anything with a subject and a text. Ratings of one `key` are ratings of the same thing."""

    key: str
    subject: str = ""
    text: str = ""  # a line break ends a sentence
    authors: tuple[str, ...] = ()
    language: str = "en"


class Rating(Struct, frozen=True, gc=False):
    article: Article
    accepted: bool
    reviewer: str = ""


def verdict_of(score: float, margin: float) -> Verdict:
    """Eq. 2, for a score that is Accepted less Rejected. Rounding keeps a sum that equals the margin from deciding."""
    if round(abs(score), 9) <= margin:
        return Verdict.UNKNOWN
    return Verdict.SUGGESTED if score > 0 else Verdict.NOT_SUGGESTED


def words(text: str) -> list[str]:
    """The folded words of `text`. In a script without spaces, every two characters are one."""
    if not text.isascii():
        text = fold(text)
        for sign in set(text):
            if not sign.isascii() and unicodedata.category(sign)[0] not in "LMN":
                text = text.replace(sign, " ")
        if is_unspaced(max(text, default="")):
            text = _UNSPACED.sub(r" \1 ", text)
    # Translating bytes is several times as fast as any regular expression, and this reads every candidate.
    return text.encode(errors="replace").translate(_SEPARATORS).decode().split()
