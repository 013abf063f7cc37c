"""What INFOS reads: articles, and a reader's ratings of them."""

from msgspec import Struct

from linkcbr.model import Verdict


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
